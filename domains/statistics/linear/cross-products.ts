import { productError } from 'heddle/table';
import { sumError, wide, type Wide } from '../precision/double-double.ts';
import { READ_ROWS, stripsOf, type Strip } from './strips.ts';
import type { RowReader } from './row-reader.ts';

const MIN_BLOCK_ROWS = 128;

/** A square matrix of running sums, row by row, of which the lower triangle is used. */
interface Sums {
  highs: Float64Array;
  lows: Float64Array;
}

/** Some of a strip's rows, and the square matrix that takes their plain sums. */
interface Span {
  from: number;
  to: number;
  block: Float64Array;
  width: number;
}

/** The lower triangle of [X y]'[X y], in one pass over the rows. `known` is X'X, if that is at hand. */
export function crossProducts(reader: RowReader, known: readonly Wide[][] = []): Wide[][] {
  const { width } = reader;
  const sums = { highs: new Float64Array(width * width), lows: new Float64Array(width * width) };
  if (reader.precision === 'extended') addExtendedRows(reader, sums);
  else addBlocks(reader, sums, known.length > 0 ? reader.terms.length - 1 : 0);
  return Array.from(
    { length: width },
    (_, i) =>
      known[i] ??
      Array.from({ length: i + 1 }, (_, j) => wide(sums.highs[i * width + j]!, sums.lows[i * width + j])),
  );
}

/** Plain sums over short blocks, added up without loss, so the error does not grow with the rows. */
function addBlocks(reader: RowReader, sums: Sums, firstTerm: number): void {
  const { width, terms } = reader;
  const block = new Float64Array(width * width);
  const blockRows = Math.max(MIN_BLOCK_ROWS, Math.ceil((width / terms.length) ** 2));
  for (const { strips } of stripsOf(reader, blockRows * Math.ceil(READ_ROWS / blockRows))) {
    const { length } = strips[0]!.values;
    for (let from = 0; from < length; from += blockRows) {
      const span = { from, to: Math.min(length, from + blockRows), block: block.fill(0), width };
      for (let i = firstTerm; i < strips.length; i++)
        for (let j = 0; j <= i; j++) sumProducts(strips[i]!, strips[j]!, span);
      for (let at = 0; at < block.length; at++) if (block[at] !== 0) addTo(sums, at, block[at]!, 0);
    }
  }
}

function sumProducts(left: Strip, right: Strip, { from, to, block, width }: Span): void {
  const corner = left.start * width + right.start;
  const { values: lefts, columnOf: downs } = left;
  const { values: rights, columnOf: acrosses } = right;
  if (!downs && !acrosses) {
    let total = 0;
    for (let row = from; row < to; row++) total += lefts[row]! * rights[row]!;
    block[corner] = total;
    return;
  }
  for (let row = from; row < to; row++) {
    const down = downs ? downs[row]! : 0;
    const across = acrosses ? acrosses[row]! : 0;
    if (down >= 0 && across >= 0) block[corner + down * width + across]! += lefts[row]! * rights[row]!;
  }
}

function addExtendedRows(reader: RowReader, sums: Sums): void {
  const { rowCount, width, columns, highs, lows } = reader;
  for (let row = 0; row < rowCount; row++) {
    const count = reader.read(row);
    for (let i = 0; i < count; i++) {
      const offset = columns[i]! * width;
      const high = highs[i]!;
      const low = lows[i]!;
      for (let j = 0; j <= i; j++) {
        const error = productError(high, highs[j]!) + (high * lows[j]! + low * highs[j]!);
        addTo(sums, offset + columns[j]!, high * highs[j]!, error);
      }
    }
  }
}

function addTo({ highs, lows }: Sums, at: number, high: number, low: number): void {
  const total = highs[at]! + high;
  const rest = sumError(highs[at]!, high) + (lows[at]! + low);
  highs[at] = total + rest;
  lows[at] = rest - (highs[at] - total);
}
