import { suggest, type JsonObject } from 'heddle';
import type { Table } from '../../frame/table.ts';
import { invalidOption, refuseOptions } from '../options.ts';
import { listed, Remarks } from '../remarks.ts';
import type { CellOptions } from './cell-options.ts';
import type { Cells } from './cells.ts';
import { nameColumns, remarkOnNames } from './names.ts';

import type { Row } from './row.ts';
import { readNumberedDays } from './numbered-days.ts';
import { settleSpellings } from './spellings.ts';
import { withoutSubtotals } from './subtotals.ts';
import { judgeSummary, summaryCandidates, warnOfInnerTotals } from './totals.ts';
import { typeColumns } from './type-columns.ts';

/** Rows of cells under a header, from any format. */
export interface Grid {
  file: string;
  header: readonly string[] | undefined;
  width: number;
  rowCount: number;
  /** The last `MAX_SUMMARY_ROWS` rows. */
  lastRows: readonly Row[];
  commaIsUsual: boolean;
  /** The first `rowCount` rows by column. A column that `needsText` must come as it was written. */
  cells(rowCount: number, needsText: readonly boolean[]): Cells[];
}

interface BuiltTable {
  table: Table;
  settings: JsonObject;
}

export interface GridTable extends BuiltTable {
  /** Whether a row of the grid, from 0, is in the table: totals and subtotals are not. */
  keeps(row: number): boolean;
}

export function buildTable(grid: Grid, options: CellOptions, remarks: Remarks): GridTable {
  const names = nameColumns(grid.header ?? Array<string>(grid.width).fill(''));
  checkNamedColumns(grid.file, names, options);
  const built =
    withoutTotals(grid, names, options, remarks) ?? typeRows(grid, grid.rowCount, names, options, remarks);
  const { table, rows } =
    options.totals === 'keep' ? { table: built.table, rows: [] } : leaveOutSubtotals(built.table, remarks);
  if (options.totals !== 'keep') warnOfInnerTotals(table, remarks);
  if (table.rowCount === 0) remarks.warn('The file has a header but no rows.');
  const subtotals = new Set(rows);
  const keeps = (row: number): boolean => row < built.table.rowCount && !subtotals.has(row + 1);
  return { table: settleSpellings(table, options, remarks), settings: built.settings, keeps };
}

export function checkNamedColumns(file: string, names: readonly string[], options: CellOptions): void {
  refuseOptions(
    (['text', 'numbers', 'dates'] as const).flatMap((option) =>
      (options[option] ?? [])
        .filter((name) => !names.includes(name))
        .map((name) => invalidOption(file, option, name, `There is no such column. ${suggest(name, names)}`)),
    ),
  );
}

/** The rows above are typed first, since the word "Total" would make text of a column of years. */
function withoutTotals(
  grid: Grid,
  names: string[],
  options: CellOptions,
  remarks: Remarks,
): BuiltTable | undefined {
  if (options.totals === 'keep') return undefined;
  const found = summaryCandidates(grid.lastRows, grid.rowCount);
  const rows = options.totals === 'drop' && found.length === 0 ? grid.lastRows.slice(-1) : found;
  if (rows.length === 0) return undefined;
  const trial = new Remarks(grid.file);
  const { table, settings } = typeRows(grid, grid.rowCount - rows.length, names, options, trial);
  const evidence = options.totals === 'drop' ? 'sums' : judgeSummary(rows, withoutSubtotals(table).table);
  if (!evidence) return undefined;

  remarks.absorb(trial);
  const what = `Left out the totals on ${remarks.places(rows.map(({ line }) => line))}`;
  const remedy = `If that is data, pass ${remarks.flag('totals', 'keep')}.`;
  if (evidence === 'sums') remarks.note(`${what}. ${remedy}`);
  else remarks.warn(`${what}, though the rows above do not add up to them. ${remedy}`);
  return { table, settings: { ...settings, totals: 'drop' } };
}

function leaveOutSubtotals(whole: Table, remarks: Remarks): { table: Table; rows: number[] } {
  const { table, rows } = withoutSubtotals(whole);
  if (rows.length === 0) return { table, rows };
  const where = `data ${rows.length === 1 ? 'row' : 'rows'} ${listed(rows)}`;
  remarks.note(
    `Left out the subtotals in ${where}. If they are data, pass ${remarks.flag('totals', 'keep')}.`,
  );
  return { table, rows };
}

function typeRows(
  grid: Grid,
  rowCount: number,
  names: string[],
  options: CellOptions,
  remarks: Remarks,
): BuiltTable {
  const named = [...(options.text ?? []), ...(options.numbers ?? [])];
  const cells = grid.cells(
    rowCount,
    names.map((name) => options.missing !== undefined || named.includes(name)),
  );
  // Trailing delimiters leave columns with neither a name nor a value.
  const isReal = (column: Cells, index: number): boolean =>
    Boolean(grid.header?.[index]) ||
    'values' in column ||
    column.dictionary.some((text) => text.trim() !== '');
  const width = Math.max(1, cells.findLastIndex(isReal) + 1);
  if (grid.header) remarkOnNames(grid.header, names.slice(0, width), remarks);
  const { columns, settings } = typeColumns(names, cells.slice(0, width), {
    options,
    commaIsUsual: grid.commaIsUsual,
    remarks,
  });
  const dated = columns.map((column) => readNumberedDays(column, grid.file, options, remarks));
  return { table: { rowCount, columns: dated }, settings };
}
