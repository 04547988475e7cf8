import type { AnswerRule, Component, Skills } from 'heddle';
import { groupBy } from '../../frame/groups.ts';
import { sum } from '../../frame/moments.ts';
import { withUnknownRows } from '../../frame/pending.ts';
import { counted } from '../../frame/wording.ts';
import { checkColumns, checkOneOf, refuseHugeOutput } from '../../verbs/checks.ts';
import { drawsFrom, fractionOf, shuffled } from '../../verbs/draws.ts';
import { columnsNamed } from '../../verbs/layout.ts';
import { enforce, predictFrom, type Outline } from '../../verbs/outline.ts';
import { citeCount, withinEach, withTable } from '../../verbs/phrases.ts';
import { indices, rowsByGroup, subset } from '../../verbs/rows.ts';

type Params = Skills['sample']['params'];

const outline: Outline<Params> = {
  check: (params, shape) => [
    ...checkOneOf(params, 'n', 'fraction'),
    ...checkColumns(shape, { by: params.by }),
  ],
  outputs: ({ replace }, shape) => ({ data: withUnknownRows(replace ? { columns: shape.columns } : shape) }),
  late: ['n', 'fraction', 'seed'],
};

const sample: Component<'sample'> = ({ params, inputs: { data } }) => {
  enforce(outline, params, data);
  const groups = [...rowsByGroup(groupBy(columnsNamed(data, params.by), data.rowCount))];
  const sizes = groups.map(({ length }) => sizeFrom(length, params));
  if (params.replace) refuseHugeOutput('n', sum(sizes), data.columns.length);
  const draw = drawsFrom(params.seed);
  const rows = new Int32Array(sum(sizes));
  let next = 0;
  for (const [group, members] of groups.entries()) {
    const size = sizes[group]!;
    const drawn = params.replace
      ? indices(size, () => members[draw(members.length - 1)]!)
      : shuffled(members, draw).subarray(0, size);
    rows.set(drawn, next);
    next += size;
  }
  return {
    result: { n_rows: rows.length, n_input_rows: data.rowCount, warnings: sizeWarnings(sizes, params) },
    // A row that is drawn twice repeats its key.
    data: subset(params.replace ? { rowCount: data.rowCount, columns: data.columns } : data, rows.sort()),
  };
};
export default sample;

function sizeFrom(count: number, { n, fraction, replace }: Params): number {
  const wanted = n ?? Math.round(fractionOf(count, fraction!));
  return replace && count > 0 ? wanted : Math.min(wanted, count);
}

function sizeWarnings(sizes: readonly number[], { n, by }: Params): string[] {
  if (sum(sizes) === 0) return ['The sample has no rows.'];
  const short = sizes.filter((size) => size < (n ?? 1)).length;
  if (short === 0) return [];
  if (n === undefined) return [`The fraction rounds to no rows in ${counted(short, 'group')}.`];
  return [
    `There are fewer than ${n} rows in ${by.length > 0 ? counted(short, 'group') : 'the table'}, so all of them are kept.`,
  ];
}

export const predict = predictFrom(outline);

export const answer: AnswerRule<'sample'> = (call) => {
  const { params, cite, text } = call;
  const how = `at random${withinEach(params.by, text)}${params.replace ? ', with replacement' : ''}`;
  return withTable(
    call,
    `${citeCount(call, 'n_rows', 'row')} of ${cite(['result', 'n_input_rows'])}, drawn ${how}`,
  );
};
