import { jsonOf } from './cells.ts';
import type { Column, TextColumn, ValueColumn } from './table.ts';
import { ValueCodes } from './value-codes.ts';

export interface Factor {
  /** Only those in use, as they appear in a result's keys. */
  levels: string[];
  /** Each row's position in `levels`, or -1 for missing. */
  codes: Int32Array;
}

/** A column as categories: texts in code-point order, intervals and anything else ascending. */
export function factorOf(column: Column): Factor {
  return column.type === 'text' ? textFactor(column) : valueFactor(column);
}

/** The dictionary's entries that some row holds, in the order of their first rows. */
export function usedCodes({ codes, dictionary }: TextColumn): Int32Array {
  const seen = new Uint8Array(dictionary.length);
  const used = new Int32Array(dictionary.length);
  let count = 0;
  for (let row = 0; row < codes.length && count < used.length; row++) {
    const code = codes[row]!;
    if (code < 0 || seen[code]) continue;
    seen[code] = 1;
    used[count++] = code;
  }
  return used.subarray(0, count);
}

/** Each code's entry in `into`, or -1 if it has none. A loop, since a typed array's own `map` is several times slower. */
export function translate(codes: Int32Array, into: Int32Array): Int32Array {
  const translated = new Int32Array(codes.length);
  for (let row = 0; row < codes.length; row++)
    translated[row] = codes[row]! < 0 ? -1 : (into[codes[row]!] ?? -1);
  return translated;
}

/** For each code below `count`, where it is in `order`. */
export function positionsOf(order: ArrayLike<number>, count: number): Int32Array {
  const positions = new Int32Array(count);
  for (let position = 0; position < order.length; position++) positions[order[position]!] = position;
  return positions;
}

/** How many rows hold each of a dictionary's entries. */
export function countCodes({ codes, dictionary }: Pick<TextColumn, 'codes' | 'dictionary'>): Int32Array {
  const counts = new Int32Array(dictionary.length);
  for (let row = 0; row < codes.length; row++) if (codes[row]! >= 0) counts[codes[row]!]!++;
  return counts;
}

/** Unlike `<`, which compares UTF-16 units, this puts an emoji after every other character. */
export function byCodePoint(left: string, right: string): number {
  const shared = Math.min(left.length, right.length);
  for (let index = 0; index < shared; index++)
    if (left[index] !== right[index]) return left.codePointAt(index)! - right.codePointAt(index)!;
  return left.length - right.length;
}

/** A band's label, as `bin`, R and pandas write it: `(5, 10]`. */
const INTERVAL = /^[[(]-?(\d[\d.e+-]*|[Ii]nf), ?-?(\d[\d.e+-]*|[Ii]nf)[\])]$/;

function byLowerBound(left: string, right: string): number {
  const bound = (label: string): number => Number.parseFloat(label.slice(1).replace(/inf/i, 'Infinity'));
  return bound(left) - bound(right) || byCodePoint(left, right);
}

function textFactor(column: TextColumn): Factor {
  const { dictionary } = column;
  const used = Array.from(usedCodes(column));
  const order = used.every((code) => INTERVAL.test(dictionary[code]!)) ? byLowerBound : byCodePoint;
  used.sort((a, b) => order(dictionary[a]!, dictionary[b]!));
  return {
    levels: used.map((code) => dictionary[code]!),
    codes: translate(column.codes, positionsOf(used, dictionary.length)),
  };
}

function valueFactor({ type, values }: ValueColumn): Factor {
  const seen = new ValueCodes();
  const codes = new Int32Array(values.length);
  for (let row = 0; row < values.length; row++)
    codes[row] = Number.isNaN(values[row]) ? -1 : seen.codeOf(values[row]!);
  const sorted = Array.from(Float64Array.from(seen.values).sort());
  const ranks = positionsOf(
    sorted.map((value) => seen.codeOf(value)),
    sorted.length,
  );
  for (let row = 0; row < codes.length; row++) if (codes[row]! >= 0) codes[row] = ranks[codes[row]!]!;
  return { levels: sorted.map((value) => String(jsonOf(type, value))), codes };
}

const MAX_REMEMBERED = 1000;

/**
 * The texts that a column held before any filter and holds no longer, in code-point order. They
 * tell a level with no rows left from a misspelt one. Free text is too large to remember.
 */
export function formerTexts(column: TextColumn): string[] {
  if (column.dictionary.length > MAX_REMEMBERED) return [];
  const used = new Set(usedCodes(column));
  return column.dictionary.filter((_, code) => !used.has(code)).sort(byCodePoint);
}
