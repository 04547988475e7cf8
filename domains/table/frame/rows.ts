import { translate } from './factor.ts';
import type { Column } from './table.ts';

/** A row of -1 gives a missing value. */
export function takeRows(column: Column, rows: Int32Array): Column {
  if (column.type === 'text') return { ...column, codes: translate(rows, column.codes) };
  const values = new Float64Array(rows.length);
  for (let index = 0; index < rows.length; index++) values[index] = column.values[rows[index]!] ?? NaN;
  return { ...column, values };
}
