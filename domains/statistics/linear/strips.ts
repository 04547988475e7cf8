import type { RowReader } from './row-reader.ts';

/** Few enough rows to stay in the processor's cache. */
export const READ_ROWS = 4096;

/** One term's cells in a run of rows. */
export interface Strip {
  /** The term's first column. */
  readonly start: number;
  readonly values: Float64Array;
  /** Counted from `start`, or -1 for none. Without it, every row fills `start`. */
  readonly columnOf: Int32Array | undefined;
}

/**
 * The cells that `reader.read` gives in double precision, but `length` rows at a time and term by term,
 * which makes for much tighter loops. The arrays are reused.
 */
export function* stripsOf(reader: RowReader, length: number): Iterable<{ first: number; strips: Strip[] }> {
  const { rowCount, terms, shifts, weights } = reader;
  const buffers = terms.map(() => new Float64Array(Math.min(length, rowCount)));
  for (let first = 0; first < rowCount; first += length) {
    const end = Math.min(rowCount, first + length);
    const roots = weights?.subarray(first, end).map(Math.sqrt);
    const strips = terms.map(({ multiplicands, columnOf, start }, term): Strip => {
      const values = buffers[term]!.subarray(0, end - first);
      if (multiplicands.length === 1)
        subtract(values, multiplicands[0]!.subarray(first, end), shifts[start]!);
      else {
        values.fill(1);
        for (const factors of multiplicands) multiply(values, factors, first);
        if (shifts[start] !== 0) subtract(values, values, shifts[start]!);
      }
      if (roots) multiply(values, roots, 0);
      return { start, values, columnOf: columnOf?.subarray(first, end) };
    });
    yield { first, strips };
  }
}

function multiply(values: Float64Array, factors: Float64Array, first: number): void {
  for (let row = 0; row < values.length; row++) values[row]! *= factors[first + row]!;
}

function subtract(into: Float64Array, values: Float64Array, shift: number): void {
  for (let row = 0; row < into.length; row++) into[row] = values[row]! - shift;
}
