import { presentValues } from '../frame/columns.ts';
import { factorOf } from '../frame/factor.ts';
import type { Groups } from '../frame/groups.ts';
import { takeRows } from '../frame/rows.ts';
import type { Column, Table } from '../frame/table.ts';

export function indices(count: number, at: (index: number) => number): Int32Array {
  const rows = new Int32Array(count);
  for (let index = 0; index < count; index++) rows[index] = at(index);
  return rows;
}

export function rowsWhere(count: number, holds: (row: number) => boolean): Int32Array {
  const rows = new Int32Array(count);
  let kept = 0;
  for (let row = 0; row < count; row++) if (holds(row)) rows[kept++] = row;
  return rows.subarray(0, kept);
}

export function subset(table: Table, rows: Int32Array): Table {
  return { ...table, rowCount: rows.length, columns: table.columns.map((column) => takeRows(column, rows)) };
}

export function* rowsByGroup(groups: Groups): Iterable<Int32Array> {
  for (let group = 0; group < groups.count; group++) yield groups.rowsOf(group);
}

/** The values that are present at these rows, in a new array. */
export function presentAt(values: Float64Array, rows: Int32Array): Float64Array {
  const taken = new Float64Array(rows.length);
  for (let index = 0; index < rows.length; index++) taken[index] = values[rows[index]!]!;
  return presentValues(taken);
}

/** Numbers that are ordered as the column's cells are, with NaN for missing. */
export function sortKeyOf(column: Column): Float64Array {
  if (column.type !== 'text') return column.values;
  const key = new Float64Array(factorOf(column).codes);
  for (let row = 0; row < key.length; row++) if (key[row]! < 0) key[row] = NaN;
  return key;
}

/** A stable order, with missing values last in either direction. */
export function byKeys(
  keys: readonly Float64Array[],
  descending: readonly boolean[] = [],
): (a: number, b: number) => number {
  return (a, b) => {
    for (let index = 0; index < keys.length; index++) {
      const left = keys[index]![a]!;
      const right = keys[index]![b]!;
      if (left < right) return descending[index] ? 1 : -1;
      if (left > right) return descending[index] ? -1 : 1;
      if (Number.isNaN(left) !== Number.isNaN(right)) return Number.isNaN(left) ? 1 : -1;
    }
    return a - b;
  };
}
