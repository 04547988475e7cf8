import { FabricError, type ColumnType } from 'heddle';
import type { Column, Table, TextColumn } from './table.ts';

type Given = number | string | boolean | Date | null | undefined;

/** A table from one list per column, or from a list of rows. `null`, `undefined` and NaN are missing. */
export function table<Row extends { [Name in keyof Row]: Given }>(
  data: Readonly<Record<string, ArrayLike<Given>>> | readonly Row[],
): Table {
  const entries = Array.isArray(data) ? listsOfRows(data) : listsOf(data);
  const rowCount = entries[0]?.[1].length ?? 0;
  const columns = entries.map(([name, cells]) => {
    if (cells.length === rowCount) return columnOf(name, Array.from(cells));
    throw refusal(name, `has ${cells.length} values, but the first column has ${rowCount}`);
  });
  return { rowCount, columns };
}

export function textColumn(
  name: string,
  rowCount: number,
  textAt: (row: number) => string | null,
): TextColumn {
  const positions = new Map<string, number>();
  const codes = new Int32Array(rowCount);
  for (let row = 0; row < rowCount; row++) {
    const text = textAt(row);
    let code = text === null ? -1 : positions.get(text);
    if (code === undefined) positions.set(text!, (code = positions.size));
    codes[row] = code;
  }
  return { name, type: 'text', codes, dictionary: [...positions.keys()] };
}

function listsOf(data: unknown): [string, ArrayLike<Given>][] {
  if (!isRecord(data))
    throw misshapen('A table is made from lists of cells by name, or from a list of rows.');
  return Object.entries(data).map(([name, cells]) => {
    if (typeof cells === 'object' && cells !== null && 'length' in cells)
      return [name, cells as ArrayLike<Given>];
    throw refusal(name, 'is not a list');
  });
}

/** Columns come in the order in which rows first name them. */
function listsOfRows(rows: readonly unknown[]): [string, Given[]][] {
  const lists = new Map<string, Given[]>();
  for (const [index, row] of rows.entries()) {
    if (!isRecord(row)) throw misshapen(`Row ${index + 1} is not an object of cells by name.`);
    for (const [name, cell] of Object.entries(row)) {
      if (!lists.has(name)) lists.set(name, new Array<Given>(rows.length));
      lists.get(name)![index] = cell as Given;
    }
  }
  return [...lists];
}

/** Not a list, a Map, a promise or the like, whose keys are not names of columns. */
function isRecord(value: unknown): value is Record<string, unknown> {
  return Object.prototype.toString.call(value) === '[object Object]';
}

function misshapen(msg: string): FabricError {
  const hint = 'Write table({ x: [1, 2] }) or table([{ x: 1 }, { x: 2 }]).';
  return FabricError.of('data', { loc: [], type: 'value_error', msg, hint });
}

function columnOf(name: string, cells: Given[]): Column {
  const types = new Set(cells.filter(isPresent).map((cell) => typeOf(name, cell)));
  if (types.size > 1) throw refusal(name, `mixes ${[...types].join(' and ')} values`);
  const [type = 'number'] = types;
  if (type === 'text')
    return textColumn(name, cells.length, (row) => (isPresent(cells[row]) ? String(cells[row]) : null));
  return { name, type, values: Float64Array.from(cells, (cell) => (isPresent(cell) ? Number(cell) : NaN)) };
}

function isPresent(cell: Given): boolean {
  return cell != null && !Number.isNaN(cell);
}

function typeOf(name: string, cell: Given): ColumnType {
  if (typeof cell === 'string') return 'text';
  if (typeof cell === 'boolean') return 'boolean';
  if (typeof cell === 'number' && Number.isFinite(cell)) return 'number';
  if (cell instanceof Date && Number.isFinite(cell.getTime())) return 'date';
  throw refusal(name, `holds ${String(cell)}, which is not a finite number, a text, a boolean or a date`);
}

function refusal(name: string, fault: string): FabricError {
  const msg = `Column ${JSON.stringify(name)} ${fault}.`;
  return FabricError.of('data', { loc: [name], type: 'value_error', msg });
}
