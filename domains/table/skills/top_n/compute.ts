import type { ColumnProfile, Component, JsonObject, Skills } from 'heddle';
import { columnNamed } from '../../frame/columns.ts';
import { groupBy, type Groups } from '../../frame/groups.ts';
import { allRows } from '../../frame/order.ts';
import { sum } from '../../frame/moments.ts';
import { withUnknownRows } from '../../frame/pending.ts';
import type { Column } from '../../frame/table.ts';
import { counted } from '../../frame/wording.ts';
import { checkColumns, numeric, orderable } from '../../verbs/checks.ts';
import { columnsNamed, extend, freeName, warnIfRenamed } from '../../verbs/layout.ts';
import { enforce, predictFrom, type Outline, type Shape } from '../../verbs/outline.ts';
import { quoted } from '../../verbs/phrases.ts';
import { presentAt, rowsByGroup, rowsWhere, sortKeyOf, subset } from '../../verbs/rows.ts';
import { finiteOrNull } from '../../verbs/spread.ts';
import { rankRows } from './ranking.ts';

export { answer } from './answer.ts';

type Params = Skills['top_n']['params'];

const outline: Outline<Params> = {
  check: ({ column, by, share }, shape) =>
    checkColumns(shape, { column, by }, { column: share ? numeric : orderable }),
  outputs({ share }, shape) {
    const added = (share ? ['rank', 'share'] : ['rank']).map((name): ColumnProfile => ({
      name: freeName(name, shape.columns),
      type: 'number',
    }));
    return { data: extend(withUnknownRows(shape) as Shape, added) };
  },
  late: ['n', 'smallest', 'keep_ties'],
};

const topN: Component<'top_n'> = ({ params, inputs: { data } }) => {
  enforce(outline, params, data);
  const key = sortKeyOf(columnNamed(data, params.column));
  const groups = groupBy(columnsNamed(data, params.by), data.rowCount);
  const { rows, ranks, tied } = rankRows(key, groups, params);
  const shares = params.share ? sharesOf(key, groups, rows, params.column) : undefined;
  const warnings = [...cutWarnings(params, rows.length, tied), ...(shares?.warnings ?? [])];
  const added: Column[] = [];
  for (const [wanted, values] of Object.entries({ rank: ranks, ...(shares && { share: shares.values }) })) {
    const name = freeName(wanted, data.columns);
    added.push({ name, type: 'number', values });
    warnings.push(...warnIfRenamed(wanted, name));
  }
  const top = subset(data, rows);
  return {
    result: {
      n_rows: rows.length,
      n_input_rows: data.rowCount,
      n_tied: tied,
      ...shares?.totals,
      dropped_rows: rowsWhere(data.rowCount, (row) => Number.isNaN(key[row])).length,
      warnings,
    },
    data: { ...top, ...extend(top, added) },
  };
};
export default topN;

function sharesOf(
  amounts: Float64Array,
  groups: Groups,
  rows: Int32Array,
  name: string,
): { values: Float64Array; totals: JsonObject; warnings: string[] } {
  const totalAt = (members: Int32Array): number => sumOrNaN(presentAt(amounts, members));
  const groupTotals = Array.from(rowsByGroup(groups), totalAt);
  const values = Float64Array.from(
    rows,
    (row) => finiteOrNull(amounts[row]! / groupTotals[groups.groupOf(row)]!) ?? NaN,
  );
  const [total, topTotal] = [totalAt(allRows(amounts.length)), totalAt(rows)];
  const warnings = [
    ...(groupTotals.includes(0) ? [`A total of ${quoted(name)} is zero, so its shares are missing.`] : []),
    ...(amounts.some((amount) => amount < 0)
      ? [`${quoted(name)} has negative values, so shares of its total can mislead.`]
      : []),
  ];
  const totals = {
    total: finiteOrNull(total),
    top_total: finiteOrNull(topTotal),
    top_share: finiteOrNull(topTotal / total),
  };
  return { values, totals, warnings };
}

function sumOrNaN(values: Float64Array): number {
  return values.length > 0 ? sum(values) : NaN;
}

function cutWarnings({ column, n, by, keep_ties }: Params, kept: number, tied: number): string[] {
  if (kept === 0) return [`No row has a value of ${quoted(column)}.`];
  if (kept < n && by.length === 0)
    return [`There ${kept === 1 ? 'is' : 'are'} only ${counted(kept, 'row')} to rank.`];
  if (tied === 0) return [];
  const outcome = keep_ties
    ? `keeps ${counted(tied, 'more row')}`
    : `leaves out ${counted(tied, 'equal row')}, by the table's order`;
  return [`There is a tie for the last place, so the top ${n} ${outcome}.`];
}

export const predict = predictFrom(outline);
