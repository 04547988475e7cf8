import type { ColumnProfile, Component, JsonObject } from 'heddle';
import { extentOf } from '../../frame/extent.ts';
import { groupBy, leadingRows, type Groups } from '../../frame/groups.ts';
import { sum } from '../../frame/moments.ts';
import { withUnknownRows } from '../../frame/pending.ts';
import { takeRows } from '../../frame/rows.ts';
import type { Column, Table, ValueColumn } from '../../frame/table.ts';
import { checkColumns, numeric } from '../../verbs/checks.ts';
import { columnsNamed, extend, freeName, namesOf, pick, warnIfRenamed } from '../../verbs/layout.ts';
import { enforce, predictFrom, rowCountOf, type Outline, type Shape } from '../../verbs/outline.ts';
import { indices, rowsWhere, subset } from '../../verbs/rows.ts';
import { finiteOrNull } from '../../verbs/spread.ts';
import { screen, screenWarnings, thresholdOf, type Bounds, type Params, type Screen } from './screen.ts';

export { answer } from './answer.ts';

const FLAG = 'is_outlier';
const MEASURES: Record<string, (bounds: Bounds) => number> = {
  lower: ({ lower }) => lower,
  upper: ({ upper }) => upper,
  n_outliers: ({ low, high }) => low + high,
};

const outline: Outline<Params> = {
  check: ({ columns, by }, shape) => checkColumns(shape, { columns, by }, { columns: numeric }),
  outputs({ action, by }, shape) {
    const some = withUnknownRows(shape) as Shape;
    const flagged = extend(shape, [{ name: freeName(FLAG, shape.columns), type: 'boolean' }]);
    const keys = pick(some, by);
    const naming: ColumnProfile = { name: freeName('column', keys), type: 'text' };
    const measures = Object.keys(MEASURES).map((name): ColumnProfile => ({
      name: freeName(name, keys),
      type: 'number',
    }));
    return {
      data: action === 'flag' ? { ...rowCountOf(shape), ...flagged } : some,
      bounds: { columns: [...keys, naming, ...measures], keys: [...by, naming.name] },
    };
  },
  late: ['threshold'],
};

const outliers: Component<'outliers'> = ({ params, inputs: { data } }) => {
  enforce(outline, params, data);
  const keys = columnsNamed(data, params.by);
  const groups = groupBy(keys, data.rowCount);
  const screens = (columnsNamed(data, params.columns) as ValueColumn[]).map((column) =>
    screen(column, groups, params),
  );
  const flags = new Float64Array(data.rowCount).map((_, row) => flagAt(screens, row));
  const found = rowsWhere(data.rowCount, (row) => flags[row] === 1);
  const name = freeName(FLAG, data.columns);
  const output: Table =
    params.action === 'flag'
      ? { ...data, ...extend(data, [{ name, type: 'boolean', values: flags }]) }
      : subset(data, params.action === 'keep' ? found : rowsWhere(data.rowCount, (row) => flags[row] !== 1));
  return {
    result: {
      n_rows: output.rowCount,
      n_input_rows: data.rowCount,
      n_outliers: found.length,
      ...(keys.length > 0 && { n_groups_with_outliers: new Set(found.map(groups.groupOf)).size }),
      threshold: thresholdOf(params),
      columns: Object.fromEntries(screens.map((one) => [one.column.name, describe(one, params)])),
      dropped_rows: params.action === 'keep' ? flags.filter(Number.isNaN).length : 0,
      warnings: [
        ...screens.flatMap((one) => [...screenWarnings(one, params)]),
        ...(params.action === 'flag' ? warnIfRenamed(FLAG, name) : []),
      ],
    },
    data: output,
    bounds: boundsTable(screens, keys, groups),
  };
};
export default outliers;

/** Missing for a row that has no value to judge. */
function flagAt(screens: readonly Screen[], row: number): number {
  if (screens.every(({ column }) => Number.isNaN(column.values[row]))) return NaN;
  return Number(screens.some(({ isOutlier }) => isOutlier(row)));
}

function describe({ column, bounds, isOutlier }: Screen, { by }: Params): JsonObject {
  const total = (field: keyof Bounds): number => sum(bounds.map((group) => group[field]));
  const { min, max } = extentOf(column.values.filter((_, row) => isOutlier(row)));
  return {
    n: total('n'),
    n_outliers: total('low') + total('high'),
    n_low: total('low'),
    n_high: total('high'),
    ...(by.length === 0 && { lower: finiteOrNull(bounds[0]!.lower), upper: finiteOrNull(bounds[0]!.upper) }),
    min_outlier: finiteOrNull(min),
    max_outlier: finiteOrNull(max),
  };
}

/** A row for each column and group. */
function boundsTable(screens: readonly Screen[], keys: readonly Column[], groups: Groups): Table {
  const all = screens.flatMap(({ bounds }) => bounds);
  const leaders = leadingRows(groups);
  const rows = indices(all.length, (index) => leaders[index % groups.count]!);
  const naming: Column = {
    name: freeName('column', keys),
    type: 'text',
    codes: indices(all.length, (index) => Math.floor(index / groups.count)),
    dictionary: screens.map(({ column }) => column.name),
  };
  const measures = Object.entries(MEASURES).map(([name, measure]): Column => ({
    name: freeName(name, keys),
    type: 'number',
    values: Float64Array.from(all, (bounds) => finiteOrNull(measure(bounds)) ?? NaN),
  }));
  const identity = [...keys.map((key) => takeRows(key, rows)), naming];
  return { rowCount: all.length, columns: [...identity, ...measures], keys: namesOf(identity) };
}

export const predict = predictFrom(outline);
