import { textColumn } from '../../frame/build.ts';
import { isoDate } from '../../frame/cells.ts';
import type { Remarks } from '../remarks.ts';
import { buildTable, type GridTable } from './build-table.ts';
import type { CellOptions } from './cell-options.ts';
import type { Cells } from './cells.ts';
import { parseNumberText } from './number-text.ts';
import { MAX_SUMMARY_ROWS } from './totals.ts';

/** A cell that has no value, and what it shows instead: `#DIV/0!`, or a formula that was never computed. */
export class Gap {
  constructor(readonly shown: string) {}
}

/** A cell of a format that has types of its own. */
export type TypedCell = number | string | boolean | Date | Gap | null | undefined;

export interface TypedGrid {
  file: string;
  header: readonly string[] | undefined;
  /** A column may end early. */
  columns: readonly (readonly TypedCell[])[];
  /** Where each row is in the file. */
  places: readonly number[];
}

export function shownText(cell: TypedCell): string {
  if (cell instanceof Date) return isoDate(cell.getTime());
  return cell instanceof Gap ? cell.shown : String(cell ?? '').trim();
}

/** Numbers and dates are taken as they are, and texts are read as in a CSV file. */
export function buildTypedTable(grid: TypedGrid, options: CellOptions, remarks: Remarks): GridTable {
  const { file, header, columns, places } = grid;
  const first = Math.max(0, places.length - MAX_SUMMARY_ROWS);
  const lastRows = places.slice(first).map((line, at) => ({
    cells: columns.map((cells) => shownText(cells[first + at])),
    line,
    afterBlank: false,
  }));
  const cells = (rowCount: number, needsText: readonly boolean[]): Cells[] =>
    columns.map(
      (column, at) => (!needsText[at] && valuesOf(column, rowCount)) || textsOf(column, rowCount, options),
    );
  const built = buildTable(
    { file, header, width: columns.length, rowCount: places.length, lastRows, commaIsUsual: false, cells },
    options,
    remarks,
  );
  const { table, keeps } = built;
  for (const [at, { name, type }] of table.columns.entries()) {
    const isSpelt = (cell: TypedCell, row: number): boolean =>
      keeps(row) && typeof cell === 'string' && /\d/.test(cell);
    if (type === 'number' && columns[at]!.some(isSpelt))
      remarks.note(
        `numbers stored as text were converted. To keep the text, pass ${remarks.flag('text', 'COLUMN')}.`,
        name,
      );
  }
  return built;
}

function valuesOf(cells: readonly TypedCell[], rowCount: number): Cells | undefined {
  const values = new Float64Array(rowCount).fill(NaN);
  let type: 'number' | 'date' | undefined;
  for (let row = 0; row < rowCount; row++) {
    const cell = cells[row];
    if (cell == null || cell instanceof Gap) continue;
    if (typeof cell === 'string' || typeof cell === 'boolean') return undefined;
    const kind = cell instanceof Date ? 'date' : 'number';
    if (kind !== (type ??= kind)) return undefined;
    values[row] = Number(cell) + 0;
  }
  return type && { type, values };
}

function textsOf(cells: readonly TypedCell[], rowCount: number, { decimal }: CellOptions): Cells {
  // True numbers are spelt as the texts beside them are, or 1.234 could be taken for 1234.
  const usesComma = decimal ? decimal === 'comma' : cells.some(needsDecimalComma);
  const { codes, dictionary } = textColumn('', rowCount, (row) => {
    const cell = cells[row];
    if (cell == null || cell instanceof Gap) return null;
    return typeof cell === 'number' && usesComma ? String(cell).replace('.', ',') : shownText(cell);
  });
  return { codes, dictionary };
}

function needsDecimalComma(cell: TypedCell): boolean {
  return typeof cell === 'string' && cell.includes(',') && Number.isNaN(parseNumberText(cell.trim())?.point);
}
