import { decimalRemainder, productError } from 'heddle/table';
import { sumError } from '../precision/double-double.ts';
import { allTerms, type Design, type Term } from './design.ts';

/** `extended` reads each value as the decimal that it came from, and keeps about 32 digits. */
export type Precision = 'double' | 'extended';

/**
 * Reads the filled cells of a design's rows, with the response as a last column. With an intercept,
 * each column that every row fills is measured from its mean, which spares most of the cancellation.
 */
export class RowReader {
  readonly rowCount: number;
  readonly width: number;
  readonly precision: Precision;
  /** What is subtracted from each column. */
  readonly shifts: Float64Array;
  /** The cells of the row last read, in column order; `lows` is used in extended precision only. */
  readonly columns: Int32Array;
  readonly highs: Float64Array;
  readonly lows: Float64Array;

  readonly terms: (Term & { start: number })[] = [];
  readonly weights: Float64Array | undefined;

  /** `knownShifts` are those of the first columns, if an earlier reader has worked them out. */
  constructor(design: Design, precision: Precision, knownShifts: ArrayLike<number> = []) {
    this.rowCount = design.response.length;
    this.precision = precision;
    this.weights = design.weights;
    this.width = 0;
    const response: Term = { names: [''], multiplicands: [design.response] };
    for (const { names, multiplicands, columnOf } of [...allTerms(design), response]) {
      this.terms.push({ names, multiplicands, columnOf, start: this.width });
      this.width += names.length;
    }
    this.columns = new Int32Array(this.terms.length);
    this.highs = new Float64Array(this.terms.length);
    this.lows = new Float64Array(this.terms.length);
    this.shifts = new Float64Array(this.width);
    for (const { multiplicands, columnOf, start } of design.intercept ? this.terms.slice(1) : []) {
      if (!columnOf) this.shifts[start] = knownShifts[start] ?? roughMean(multiplicands, this.rowCount);
    }
  }

  /** Fills the cells from a row, scaled by the root of its weight, and returns how many there are. */
  read(row: number): number {
    const { terms, columns, highs, shifts } = this;
    const extended = this.precision === 'extended';
    let count = 0;
    for (let index = 0; index < terms.length; index++) {
      const { multiplicands, columnOf, start } = terms[index]!;
      const column = columnOf ? columnOf[row]! : 0;
      if (column < 0) continue;
      columns[count] = start + column;
      if (extended) this.readExtended(multiplicands, row, count);
      else highs[count] = productAt(multiplicands, row) - shifts[start + column]!;
      count++;
    }
    if (this.weights) this.scale(count, Math.sqrt(this.weights[row]!));
    return count;
  }

  private readExtended(multiplicands: readonly Float64Array[], row: number, cell: number): void {
    let high = 1;
    let low = 0;
    for (let index = 0; index < multiplicands.length; index++) {
      const value = multiplicands[index]![row]!;
      low = productError(high, value) + (high * decimalRemainder(value) + low * value);
      high *= value;
    }
    const shift = this.shifts[this.columns[cell]!]!;
    low += sumError(high, -shift);
    high -= shift;
    this.highs[cell] = high + low;
    this.lows[cell] = sumError(high, low);
  }

  private scale(count: number, factor: number): void {
    for (let cell = 0; cell < count; cell++) {
      this.lows[cell] = productError(this.highs[cell]!, factor) + this.lows[cell]! * factor;
      this.highs[cell]! *= factor;
    }
  }
}

function productAt(multiplicands: readonly Float64Array[], row: number): number {
  let product = 1;
  for (let index = 0; index < multiplicands.length; index++) product *= multiplicands[index]![row]!;
  return product;
}

function roughMean(multiplicands: readonly Float64Array[], rowCount: number): number {
  const origin = productAt(multiplicands, 0);
  if (multiplicands.length === 1) return origin + sumAbout(origin, multiplicands[0]!) / rowCount;
  let total = 0;
  for (let row = 0; row < rowCount; row++) total += productAt(multiplicands, row) - origin;
  return origin + total / rowCount;
}

function sumAbout(origin: number, values: Float64Array): number {
  let total = 0;
  for (let row = 0; row < values.length; row++) total += values[row]! - origin;
  return total;
}
