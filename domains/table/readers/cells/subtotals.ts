import { takeRows } from '../../frame/rows.ts';
import type { Table, ValueColumn } from '../../frame/table.ts';
import { mayNameTotal, sumOf } from './totals.ts';

const ROUNDING = 1e-3;

/** The table without rows such as "Sales Total" that add up the rows above them, and those rows' numbers. */
export function withoutSubtotals(table: Table): { table: Table; rows: number[] } {
  const found = new Set(subtotalRows(table));
  if (found.size === 0) return { table, rows: [] };
  const kept = Int32Array.from({ length: table.rowCount }, (_, row) => row).filter((row) => !found.has(row));
  return {
    table: { rowCount: kept.length, columns: table.columns.map((column) => takeRows(column, kept)) },
    rows: [...found].map((row) => row + 1),
  };
}

function subtotalRows(table: Table): number[] {
  const numbers = table.columns.filter((column): column is ValueColumn => column.type === 'number');
  const rows: number[] = [];
  let start = 0;
  let longestBlock = 0;
  const labelled = labelledRows(table);
  for (const row of labelled) {
    const filled = numbers.filter(({ values }) => values[row]);
    const agreeing = filled.filter(({ values }) => {
      const sum = sumOf(values.subarray(start, row));
      return Math.abs(sum - values[row]!) <= Math.abs(sum) * ROUNDING;
    });
    if (agreeing.length > 0 && agreeing.length >= filled.length / 2) {
      rows.push(row);
      longestBlock = Math.max(longestBlock, row - start);
    }
    start = row + 1;
  }
  // A row that equals the one above it may well be chance, and so may a few hits among many such labels.
  return longestBlock > 1 && rows.length * 2 >= labelled.length ? rows : [];
}

function labelledRows({ columns }: Table): number[] {
  const rows = new Set<number>();
  for (const column of columns) {
    if (column.type !== 'text') continue;
    if (!column.dictionary.some(mayNameTotal)) continue;
    const isLabel = column.dictionary.map(mayNameTotal);
    for (const [row, code] of column.codes.entries()) if (isLabel[code]) rows.add(row);
  }
  return [...rows].sort((a, b) => a - b);
}
