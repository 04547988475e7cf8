import { isMissingAt } from '../../frame/cells.ts';
import { factorOf } from '../../frame/factor.ts';
import { mean, quantile } from '../../frame/moments.ts';
import { allRows } from '../../frame/order.ts';
import { takeRows } from '../../frame/rows.ts';
import type { Column, ValueColumn } from '../../frame/table.ts';
import { presentAt } from '../../verbs/rows.ts';
import type { Params } from './outline.ts';

interface Filled {
  column: Column;
  /** Whether a mode had to be chosen among equally common values. */
  tied?: boolean;
}

/** `groups` lists the rows of each group, in the order in which values are carried forward. */
export function fill(
  column: Column,
  groups: readonly Int32Array[],
  rowCount: number,
  { method, value }: Params,
): Filled {
  if (method === 'constant') return { column: withConstant(column, value!) };
  if (method === 'forward') return { column: carriedForward(column, groups, rowCount) };
  if (method === 'mode') return withMode(column, groups, rowCount);
  return { column: withAverage(column as ValueColumn, groups, method === 'mean' ? mean : median) };
}

function median(values: Float64Array): number {
  return quantile(values.sort(), 0.5);
}

function withAverage(
  column: ValueColumn,
  groups: readonly Int32Array[],
  average: (values: Float64Array) => number,
): Column {
  const values = column.values.slice();
  for (const rows of groups) {
    const centre = average(presentAt(values, rows));
    for (const row of rows) if (Number.isNaN(values[row])) values[row] = centre;
  }
  return { ...column, values };
}

function withConstant(column: Column, value: number | string | boolean): Column {
  if (column.type !== 'text') {
    const stored = column.type === 'date' ? Date.parse(String(value)) : Number(value);
    return { ...column, values: column.values.map((cell) => (Number.isNaN(cell) ? stored : cell)) };
  }
  const text = String(value);
  const dictionary = column.dictionary.includes(text) ? column.dictionary : [...column.dictionary, text];
  const position = dictionary.indexOf(text);
  return { ...column, dictionary, codes: column.codes.map((code) => (code < 0 ? position : code)) };
}

function carriedForward(column: Column, groups: readonly Int32Array[], rowCount: number): Column {
  const sources = allRows(rowCount);
  for (const rows of groups) {
    let latest = -1;
    for (const row of rows) {
      if (!isMissingAt(column, row)) latest = row;
      sources[row] = latest;
    }
  }
  return takeRows(column, sources);
}

function withMode(column: Column, groups: readonly Int32Array[], rowCount: number): Filled {
  const { codes } = factorOf(column);
  const sources = allRows(rowCount);
  let tied = false;
  for (const rows of groups) {
    const gaps = rows.filter((row) => codes[row]! < 0);
    if (gaps.length === 0) continue;
    const modes = commonestCodes(codes, rows);
    const source = rows.find((row) => codes[row] === modes[0]) ?? -1;
    for (const row of gaps) sources[row] = source;
    tied ||= modes.length > 1;
  }
  return { column: takeRows(column, sources), tied };
}

function commonestCodes(codes: Int32Array, rows: Int32Array): number[] {
  const counts = new Map<number, number>();
  for (const row of rows) counts.set(codes[row]!, (counts.get(codes[row]!) ?? 0) + 1);
  counts.delete(-1);
  const most = [...counts.values()].reduce((highest, count) => Math.max(highest, count), 0);
  return [...counts.keys()].filter((code) => counts.get(code) === most).sort((a, b) => a - b);
}
