import type { AnswerRule, JsonObject } from 'heddle';
import { markdownTable } from '../../verbs/answer-table.ts';

interface Drawn {
  measure?: string;
  fit?: JsonObject | null;
  box?: JsonObject;
  groups?: Record<string, JsonObject | null>;
}

type Call = Parameters<AnswerRule<'chart', Drawn>>[0];

export const answer: AnswerRule<'chart', Drawn> = (call) => {
  const { color, x } = call.params;
  const colored = color && color !== x ? `, coloured by ${call.text(color)}` : '';
  return [`Drew ${subject(call)}${colored}.`, findings(call)].filter(Boolean).join('\n\n');
};

function subject({ params, result, text }: Call): string {
  const [x, y] = [params.x, params.y].map((name) => name && text(name));
  const measure = result.measure === 'mean' ? `the mean ${y}` : (y ?? 'the number of rows');
  switch (params.kind) {
    case 'histogram':
      return `a histogram of ${x}`;
    case 'box':
      return `a box plot of ${y}${x ? ` by ${x}` : ''}`;
    case 'bar':
    case 'line':
      return `a ${params.kind} chart of ${measure} by ${x}`;
    case 'scatter':
      return `a scatter plot of ${y} against ${x}`;
    case 'forecast':
      return 'the series and its forecast';
  }
}

function findings(call: Call): string | undefined {
  const { params, result, cite } = call;
  const at = (...keys: string[]): string => cite(['result', ...keys]);
  if (params.kind === 'histogram')
    return `Values run from ${at('min')} to ${at('max')}, with a median of ${at('median')}.`;
  if (result.box)
    return `The median is ${at('box', 'median')}, and the quartiles are ${at('box', 'q1')} and ${at('box', 'q3')}.`;
  if (result.fit)
    return `The fitted line has a slope of ${at('fit', 'slope')}${perDay(call) || ` and an intercept of ${at('fit', 'intercept')}`}.`;
  if (params.kind === 'scatter')
    return groupTable(call, params.color, { slope: `Slope${perDay(call)}`, n: 'Rows' });
  if (params.kind === 'box' && (!params.color || params.color === params.x))
    return groupTable(call, params.x, {
      n: 'Rows',
      q1: 'Lower quartile',
      median: 'Median',
      q3: 'Upper quartile',
    });
  return undefined;
}

function perDay({ params, inputs }: Call): string {
  return inputs.data?.columns?.find(({ name }) => name === params.x)?.type === 'date' ? ' per day' : '';
}

function groupTable(
  call: Call,
  column: string | undefined,
  headings: Record<string, string>,
): string | undefined {
  const { result, cite, text } = call;
  const levels = Object.keys(result.groups ?? {}).filter((level) => result.groups![level]);
  if (!column || levels.length === 0) return undefined;
  const fields = Object.keys(headings);
  return markdownTable(
    [{ name: text(column) }, ...Object.values(headings).map((name) => ({ name, type: 'number' }))],
    levels.map((level) => [text(level), ...fields.map((field) => cite(['result', 'groups', level, field]))]),
  );
}
