import { shortHash } from '../../adapters/store/hash.ts';
import { briefJson } from '../../audit/trace/brief-json.ts';
import { lineageAmong, type LineageStep } from '../../audit/why/lineage.ts';
import type { Explanation, Why } from '../../audit/why/why.ts';
import { groupSteps, subjectOf, type StepGroup } from '../../core/agents/step-lines.ts';
import type { InputRecord, ValueRecord } from '../../core/contracts/run.ts';
import { count } from '../../core/grounding/count.ts';
import { ancestorsOf, patternOf, plainPath } from '../../core/runtime/paths.ts';
import { rowCounts } from '../../core/runtime/step-facts.ts';
import { groupBy } from '../../core/values/group-by.ts';
import { firstDifference, leaves } from '../../core/values/json.ts';
import { renderMarkdown } from './markdown.ts';
import { describeParam, describeRows, oneLine } from './measures.ts';
import type { Style } from './style.ts';
import { definitions, wrapAfter } from './wrap.ts';

const MAX_VALUE_CHARS = 2000;
const MAX_RESULT_CHARS = 300;

/** Numbers that one step made share one account of their lineage. */
export function renderWhy({ run_id, query, matches }: Why, style: Style): string {
  const groups = groupBy(matches, (match) => `${match.run_id}/${match.path}`);
  const isCited = matches.every(({ text }) => text !== null);
  const opening = isCited
    ? `The answer shows ${oneLine(query)} in ${matches.length} places.`
    : `${oneLine(query)} fits ${matches.length} values.`;
  return [
    matches.length > 1 && opening,
    ...[...groups.values()].flatMap((group) => [
      ...group.map((match) => renderNumber(match, style)),
      ...renderLineage(group[0]!, style),
    ]),
    style.dim(`Run ${run_id}`),
  ]
    .filter(Boolean)
    .join('\n\n');
}

function renderNumber({ text, sentence, value, basis, origin, ref }: Explanation, style: Style): string {
  const inline = (markdown: string): string => renderMarkdown(markdown, { ...style, width: Infinity });
  const facts: [string, string][] = [
    ['Value', oneLine(briefJson(value, MAX_VALUE_CHARS))],
    ['In', sentence === null ? 'no sentence: the answer does not cite it' : inline(sentence)],
    ['Basis', `${basis}. ${oneLine(origin)}`],
  ];
  if (ref !== null && text !== null) facts.push(['From', oneLine(ref)]);
  return `${style.bold(oneLine(text?.replace(/^= /, '') ?? ref ?? ''))}\n${definitions(facts, style.width)}`;
}

function renderLineage({ steps, assumptions, inputs, payload }: Explanation, style: Style): string[] {
  const section = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? [[style.bold(title), ...lines].join('\n')] : [];
  const groups = groupSteps(steps);
  const numbers = new Map(groups.flatMap((group, index) => group.steps.map(({ path }) => [path, index + 1])));
  const holders = new Set(steps.flatMap(({ path }) => ancestorsOf(path)));
  const lineage = lineageAmong(steps);
  const numberOf = (path: string): string => (numbers.has(path) ? `step ${numbers.get(path)}` : path);
  const sourceOf = ({ from }: ValueRecord): string =>
    'input' in from
      ? (inputs.find(({ name }) => name === from.input)?.file ?? from.input)
      : numberOf(from.path);
  const renderStep = ({ steps: same }: StepGroup<LineageStep>, index: number): string => {
    const sources = same.flatMap((step) => [
      ...Object.values(step.inputs).map(sourceOf),
      ...step.uses
        .filter((used) => numbers.get(used) !== index + 1 && (numbers.has(used) || !holders.has(used)))
        .map(numberOf),
    ]);
    const wholes = new Set(same.flatMap((step) => lineage.groupsUsedBy(step)));
    const parts = [...wholes].flatMap((group) => lineage.inside(group));
    const named = new Set([
      ...sources,
      ...parts.filter((part) => numbers.get(part) !== index + 1).map(numberOf),
    ]);
    return wrapAfter(`  ${index + 1}. `, describeStep(same, [...named], style), style.width);
  };
  const given = payload === undefined ? [] : [`payload: ${oneLine(briefJson(payload, MAX_RESULT_CHARS))}`];
  return [
    ...section('Steps', groups.map(renderStep)),
    ...section(
      'Assumptions',
      assumptions.map(({ text }) => wrapAfter('  - ', oneLine(text), style.width)),
    ),
    ...section(
      'Inputs',
      [...given, ...inputs.map(describeInput)].map((input) => wrapAfter('  - ', input, style.width)),
    ),
  ];
}

/** Of a step that was repeated, the last time is shown. */
function describeStep(
  same: readonly LineageStep[],
  sources: readonly string[],
  { bold, dim }: Style,
): string {
  const step = same.at(-1)!;
  const { version, code, params, inputs, outputs, reads, result } = step;
  const path = plainPath(same.length > 1 ? patternOf(step.path) : step.path);
  const flow = [
    sources.length > 0 && `from ${oneLine(sources.join(' and '))}`,
    reads && `reads ${oneLine(reads.join(', '))}`,
    same.length > 1 && `${count(same.length, 'time')}, the last as follows`,
    describeRows(rowCounts(inputs), rowCounts(outputs)),
  ];
  const pack = code && [code.package, code.version].filter(Boolean).join(' ');
  return [
    `${bold(oneLine(path))}: ${oneLine([step.kind === 'value' && !reads ? 'a value' : subjectOf(step), version].filter(Boolean).join(' '))}`,
    flow.filter(Boolean).join(', '),
    ...Object.entries(params)
      .filter(([, value]) => [...leaves(value)].some(([, leaf]) => leaf !== null))
      .map(([name, value]) => `${oneLine(name)}: ${describeParam(value)}`),
    result !== undefined && `gave ${oneLine(briefJson(result, MAX_RESULT_CHARS))}`,
    code && dim(oneLine(`code ${shortHash(code.hash)}, in ${pack}`)),
  ]
    .filter(Boolean)
    .join('\n');
}

function describeInput({ name, file, hash, type, rows, columns, settings }: InputRecord): string {
  const size = columns === undefined ? type : `${count(rows ?? 0, 'row')}, ${count(columns, 'column')}`;
  const reading = firstDifference(settings, {}) ? [`read with ${describeParam(settings)}`] : [];
  return [oneLine(`${file ?? name}: ${size}`), ...reading, `SHA-256 ${oneLine(hash)}`].join('\n');
}
