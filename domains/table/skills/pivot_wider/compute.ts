import { FabricError, type AnswerRule, type Component, type Skills } from 'heddle';
import { refuseProblems } from '../../expressions/formula.ts';
import { columnNamed } from '../../frame/columns.ts';
import { groupBy, leadingRows, type Groups } from '../../frame/groups.ts';
import { withUnknownRows } from '../../frame/pending.ts';
import { takeRows } from '../../frame/rows.ts';
import type { Column } from '../../frame/table.ts';
import { checkColumns, checkNewNames, numeric, refuseHugeOutput } from '../../verbs/checks.ts';
import { columnsNamed, namesOf, omit, pick, type Layout } from '../../verbs/layout.ts';
import { levelsWithMissing, possibleLevels, refuseManyLevels, type Levels } from '../../verbs/levels.ts';
import { enforce, predictFrom, type Outline, type Shape } from '../../verbs/outline.ts';
import { quoted, quotedList, withTable } from '../../verbs/phrases.ts';

type Params = Skills['pivot_wider']['params'];

const outline: Outline<Params> = {
  check: ({ names_from, values_from, by, fill }, shape) =>
    checkColumns(shape, { names_from, values_from, by }, fill === undefined ? {} : { values_from: numeric }),
  outputs(params, shape) {
    const [names, values] = pick(shape, [params.names_from, params.values_from]);
    const keys = keysOf(params, shape);
    const added = possibleLevels(names!)?.map((name) => ({
      name,
      ...(values!.type && { type: values!.type }),
    }));
    return {
      data: added ? { columns: [...pick(withUnknownRows(shape) as Shape, keys), ...added], keys } : {},
    };
  },
  late: ['fill'],
};

const pivotWider: Component<'pivot_wider'> = ({ params, inputs: { data } }) => {
  enforce(outline, params, data);
  const keys = columnsNamed(data, keysOf(params, data));
  const names = levelsWithMissing(columnNamed(data, params.names_from));
  refuseManyLevels('names_from', params.names_from, names.levels.length);
  refuseProblems([
    ...checkNewNames(
      'names_from',
      names.levels,
      keys,
      'Rename that column, or change that level with derive.',
    ),
  ]);
  const groups = groupBy(keys, data.rowCount);
  const rowCount = Math.min(groups.count, data.rowCount);
  refuseHugeOutput('names_from', rowCount, keys.length + names.levels.length);

  const values = columnNamed(data, params.values_from);
  const added = placeRows(names, groups, [...namesOf(keys), params.names_from]).map((rows, level) =>
    filled({ ...takeRows(values, rows), name: names.levels[level]! }, rows, params.fill),
  );
  const leaders = leadingRows(groups).subarray(0, rowCount);
  const columns = [...keys.map((key) => takeRows(key, leaders)), ...added];
  return {
    result: {
      n_rows: rowCount,
      n_columns: columns.length,
      n_absent: rowCount * added.length - data.rowCount,
      warnings: [],
    },
    data: { rowCount, columns, keys: namesOf(keys) },
  };
};
export default pivotWider;

function keysOf({ by, names_from, values_from }: Params, input: Layout<{ name: string }>): string[] {
  return by ?? namesOf(omit(input, [names_from, values_from]));
}

/** For each level, the input row that each group's cell comes from, or -1. */
function placeRows({ levels, codes }: Levels, groups: Groups, identifiers: readonly string[]): Int32Array[] {
  const places = levels.map(() => new Int32Array(groups.count).fill(-1));
  codes.forEach((level, row) => {
    const earlier = places[level]![groups.groupOf(row)]!;
    if (earlier >= 0) throw sameCell(earlier, row, identifiers);
    places[level]![groups.groupOf(row)] = row;
  });
  return places;
}

function sameCell(earlier: number, row: number, identifiers: readonly string[]): FabricError {
  return FabricError.of('data', {
    loc: ['params', 'by'],
    type: 'duplicate_key',
    msg: `Rows ${earlier + 1} and ${row + 1} have the same ${quotedList(identifiers)}, so they would share a cell.`,
    hint: `Use aggregate with "by": [${identifiers.map(quoted).join(', ')}] first.`,
  });
}

/** Only cells that had no row are filled: a value that was missing stays so. */
function filled(column: Column, rows: Int32Array, fill: number | undefined): Column {
  if (fill === undefined || column.type !== 'number') return column;
  return { ...column, values: column.values.map((value, index) => (rows[index]! < 0 ? fill : value)) };
}

export const predict = predictFrom(outline);

export const answer: AnswerRule<'pivot_wider'> = (call) =>
  withTable(call, `${call.text(call.params.values_from)} for each ${call.text(call.params.names_from)}`);
