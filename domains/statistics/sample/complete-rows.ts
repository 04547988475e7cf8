import { FabricError } from 'heddle';
import { columnNamed, type Column, type Table } from 'heddle/table';
import { listed, quoted } from '../report/words.ts';

/** The named columns, on the rows where none of them is missing. There is at least one such row. */
export function completeRows(data: Table, names: readonly string[]): Table {
  const columns = [...new Set(names)].map((name) => columnNamed(data, name));
  const incomplete = new Uint8Array(data.rowCount);
  const empty = columns.filter((column) => markMissing(column, incomplete) === data.rowCount);
  if (!incomplete.includes(0)) throw noRows(empty, columns);
  if (!incomplete.includes(1)) return { rowCount: data.rowCount, columns };
  const rowCount = countUnmarked(incomplete);
  return { rowCount, columns: columns.map((column) => withoutMarked(column, incomplete, rowCount)) };
}

/** The rows at these positions, in this order. */
export function takeRows({ columns }: Table, rows: Int32Array): Table {
  return { rowCount: rows.length, columns: columns.map((column) => take(column, rows)) };
}

/** The positions, below `rowCount`, that pass a test. */
export function rowsWhere(rowCount: number, passes: (row: number) => boolean): Int32Array {
  const rows = new Int32Array(rowCount);
  let count = 0;
  for (let row = 0; row < rowCount; row++) if (passes(row)) rows[count++] = row;
  return rows.subarray(0, count);
}

function markMissing(column: Column, incomplete: Uint8Array): number {
  let missing = 0;
  const [codes, values] = column.type === 'text' ? [column.codes] : [undefined, column.values];
  for (let row = 0; row < incomplete.length; row++) {
    if (codes ? codes[row]! >= 0 : !Number.isNaN(values[row])) continue;
    incomplete[row] = 1;
    missing++;
  }
  return missing;
}

function countUnmarked(marks: Uint8Array): number {
  let count = marks.length;
  for (let row = 0; row < marks.length; row++) count -= marks[row]!;
  return count;
}

function withoutMarked(column: Column, marks: Uint8Array, count: number): Column {
  return column.type === 'text'
    ? { ...column, codes: copyUnmarked(column.codes, marks, new Int32Array(count)) }
    : { ...column, values: copyUnmarked(column.values, marks, new Float64Array(count)) };
}

function copyUnmarked<Cells extends Int32Array | Float64Array>(
  cells: Cells,
  marks: Uint8Array,
  into: Cells,
): Cells {
  let count = 0;
  for (let row = 0; row < marks.length; row++) if (marks[row] === 0) into[count++] = cells[row]!;
  return into;
}

function take(column: Column, rows: Int32Array): Column {
  if (column.type === 'text') return { ...column, codes: rows.map((row) => column.codes[row]!) };
  const values = new Float64Array(rows.length);
  for (let index = 0; index < rows.length; index++) values[index] = column.values[rows[index]!]!;
  return { ...column, values };
}

function noRows(empty: readonly Column[], all: readonly Column[]): FabricError {
  const namesOf = (columns: readonly Column[]): string => listed(columns.map(({ name }) => quoted(name)));
  return FabricError.of('data', {
    type: 'too_few_complete_rows',
    msg:
      empty.length > 0
        ? `There are no values in ${namesOf(empty)}.`
        : `No row has a value in each of ${namesOf(all)}.`,
    hint: 'Leave out the columns that are mostly missing.',
  });
}
