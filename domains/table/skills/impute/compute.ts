import type { AnswerRule, Component, Json } from 'heddle';
import { cellAt, isMissingAt } from '../../frame/cells.ts';
import { groupBy } from '../../frame/groups.ts';
import { isCategory, profileColumn } from '../../frame/profile.ts';
import type { Column, Table } from '../../frame/table.ts';
import { counted } from '../../frame/wording.ts';
import { columnsNamed, extend, namesOf } from '../../verbs/layout.ts';
import { enforce, predictFrom, shapeOf } from '../../verbs/outline.ts';
import { citeCount, quoted, withinEach } from '../../verbs/phrases.ts';
import { byKeys, rowsByGroup, rowsWhere, sortKeyOf, subset } from '../../verbs/rows.ts';
import { fill } from './fill.ts';
import { outline, targetsOf, type Params } from './outline.ts';

interface Tally {
  missing: number;
  filled: number;
  value?: Json;
}

interface Imputed {
  n_rows: number;
  n_filled: number;
  columns: Record<string, Tally>;
  dropped_rows: number;
  warnings: string[];
}

const impute: Component<'impute'> = ({ params, inputs: { data } }) => {
  enforce(outline, params, data);
  const targets = columnsNamed(data, namesOf(targetsOf(params, shapeOf(data))));
  return params.method === 'drop' ? dropRows(data, targets) : fillColumns(data, targets, params);
};
export default impute;

function missingIn(column: Column): number {
  return profileColumn(column).missing!;
}

function dropRows(data: Table, targets: readonly Column[]): { result: Imputed; data: Table } {
  const gappy = targets.filter(missingIn);
  const rows = rowsWhere(data.rowCount, (row) => !gappy.some((column) => isMissingAt(column, row)));
  const result = {
    n_rows: rows.length,
    n_filled: 0,
    columns: Object.fromEntries(
      targets.map((column) => [column.name, { missing: missingIn(column), filled: 0 }]),
    ),
    dropped_rows: data.rowCount - rows.length,
    warnings: rows.length === 0 ? ['No row is complete.'] : [],
  };
  return { result, data: subset(data, rows) };
}

async function fillColumns(
  data: Table,
  targets: readonly Column[],
  params: Params,
): Promise<{ result: Imputed; data: Table }> {
  const groups = await orderedGroups(data, params);
  const tallies = new Map<string, Tally>(targets.map(({ name }) => [name, { missing: 0, filled: 0 }]));
  const warnings: string[] = [];
  const changed = targets.filter(missingIn).map((before) => {
    const { column, tied } = fill(before, groups, data.rowCount, params);
    const [missing, left] = [missingIn(before), missingIn(column)];
    tallies.set(column.name, { missing, filled: missing - left, ...valueUsed(before, column, params) });
    if (missing > left)
      warnings.push(
        `Filled ${counted(missing - left, 'missing value')} of ${quoted(column.name)} (${params.method}).`,
      );
    if (left > 0)
      warnings.push(
        `${quoted(column.name)} still lacks ${counted(left, 'value')}, with nothing to fill from.`,
      );
    if (tied)
      warnings.push(
        `${quoted(column.name)} has several equally common values; the first in sorted order was used.`,
      );
    return column;
  });
  const filled = [...tallies.values()].reduce((total, tally) => total + tally.filled, 0);
  return {
    result: {
      n_rows: data.rowCount,
      n_filled: filled,
      columns: Object.fromEntries(tallies),
      dropped_rows: 0,
      warnings,
    },
    data: { rowCount: data.rowCount, ...extend(data, changed) },
  };
}

/** A row with no place in the order neither gives nor takes a value. */
async function orderedGroups(data: Table, { by, order_by }: Params): Promise<Int32Array[]> {
  const groups = [...rowsByGroup(groupBy(columnsNamed(data, by), data.rowCount))];
  if (!order_by) return groups;
  const keys = columnsNamed(data, order_by).map(sortKeyOf);
  return groups.map((rows) =>
    rows.filter((row) => !keys.some((key) => Number.isNaN(key[row]))).sort(byKeys(keys)),
  );
}

/** The one value that filled every gap, unless it is somebody's free text. */
function valueUsed(before: Column, after: Column, { method, by }: Params): Pick<Tally, 'value'> {
  const isPrivate = method === 'mode' && before.type === 'text' && !isCategory(before);
  if (method === 'forward' || by.length > 0 || isPrivate) return {};
  const gap = before.type === 'text' ? before.codes.indexOf(-1) : before.values.findIndex(Number.isNaN);
  return { value: cellAt(after, gap) };
}

export const predict = predictFrom(outline);

const SOURCES = {
  mean: 'the mean',
  median: 'the median',
  mode: 'the commonest value',
  constant: 'a constant',
  forward: 'the last known value',
};

export const answer: AnswerRule<'impute', Imputed> = (call) => {
  const { params, result, cite, text } = call;
  if (params.method === 'drop')
    return `Dropping ${citeCount(call, 'dropped_rows', 'row')} with missing values leaves ${citeCount(call, 'n_rows', 'row')}.`;
  const lines = Object.entries(result.columns)
    .filter(([, { missing }]) => missing > 0)
    .map(([name, { value }]) => {
      const field = (key: keyof Tally): string => cite(['result', 'columns', name, key]);
      return `- ${text(name)}: ${field('filled')} of ${field('missing')}${value == null ? '' : `, with ${field('value')}`}`;
    });
  if (lines.length === 0) return 'There are no missing values to fill.';
  const lead = `Filled ${citeCount(call, 'n_filled', 'missing value')} with ${SOURCES[params.method]}${withinEach(params.by, text)}:`;
  return [lead, '', ...lines].join('\n');
};
