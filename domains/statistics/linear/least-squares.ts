import { add, dot, subtract, wide, ZERO, type Wide } from '../precision/double-double.ts';
import { cholesky, invertTranspose, project, type Triangle } from './cholesky.ts';
import { crossProducts } from './cross-products.ts';
import type { Design } from './design.ts';
import { RowReader, type Precision } from './row-reader.ts';

// Up to this many products, extended precision takes a few milliseconds.
const CHEAP_PRODUCTS = 200_000;
// Doubles are trusted while rounding can be magnified by no more than this: 12 digits remain.
const MAX_MAGNIFICATION = 1e4;
// A column is explained in full when what is left of it is below these shares of its spread...
const ALIASED = 1e-10;
const PERFECT_FIT = 1e-13;
// ...or below this share of its size, which is the rounding of data that was saved with 15 digits.
const DATA_ROUNDING = 4e-15;
// Below this share of the numbers that it came from, a figure is the arithmetic's rounding of zero.
const ARITHMETIC_ROUNDING = 1e-30;

interface Estimate {
  /** The position of its column in the design. */
  readonly column: number;
  readonly value: number;
  /** The value's weights on the fit's `effects`; their norm times the residual sd is its standard error. */
  readonly loadings: Float64Array;
  /** The variance inflation factor; uncentred if there is no intercept. */
  readonly inflation: number;
}

export interface Fit {
  /** For every column that is no combination of those before it. */
  readonly estimates: readonly Estimate[];
  /** The square of each is what its estimate's column adds to those before it, the intercept aside. */
  readonly effects: Float64Array;
  /** Sums of squares, about the mean if there is an intercept. `unexplained` is 0 for a perfect fit. */
  readonly explained: number;
  readonly unexplained: number;
  readonly dfModel: number;
  readonly dfResidual: number;
  /** The rows as they were read, and the inverse factor that takes them to an orthonormal basis. */
  readonly reader: RowReader;
  readonly inverse: readonly (readonly Wide[])[];
  /** The coefficients of the reader's shifted columns. */
  readonly solution: readonly Wide[];
  /** The lower triangle of X'X. */
  readonly termProducts: readonly Wide[][];
}

/**
 * Solves the normal equations in double-double arithmetic. A large table's cross-products are first
 * summed in doubles, and summed again in extended precision only if the conditioning calls for it.
 * `earlier`, a fit of the same design to another response, spares the sums that the two share.
 */
export function leastSquares(design: Design, earlier?: Fit): Fit {
  const products = design.response.length * (design.terms.length + 2) ** 2;
  if (products > CHEAP_PRODUCTS) {
    const { fit, magnification } = solve(design, 'double', earlier);
    if (magnification <= MAX_MAGNIFICATION) return fit;
  }
  return solve(design, 'extended', earlier).fit;
}

function solve(design: Design, precision: Precision, earlier?: Fit): { fit: Fit; magnification: number } {
  const reader = new RowReader(design, precision, earlier?.reader.shifts.subarray(0, -1));
  const products = crossProducts(reader, earlier?.reader.precision === precision ? earlier.termProducts : []);
  // Each column's sum of squares as it was read, and before it was shifted.
  const spreads = products.map((row) => row.at(-1)!.high);
  const sizes = spreads.map((spread, column) => spread + reader.rowCount * reader.shifts[column]! ** 2);
  const floorOf = (column: number, share: number): number =>
    Math.max(share ** 2 * spreads[column]!, DATA_ROUNDING ** 2 * sizes[column]!);

  const response = reader.width - 1;
  const termProducts = products.slice(0, response);
  const { kept, lower } = cholesky(termProducts, (column) => floorOf(column, ALIASED));
  const { coordinates, leftOver } = project({ kept, lower }, products[response]!);
  const inverse = invertTranspose(lower);
  const noise = ARITHMETIC_ROUNDING * Math.sqrt(sizes[response]!);
  const first = design.intercept ? 1 : 0;
  const fit: Fit = {
    estimates: kept.map((column, index) => {
      const isIntercept = index < first;
      const loadings = isIntercept ? interceptLoadings(inverse, kept, reader) : inverse[index]!;
      const offset = isIntercept ? wide(reader.shifts[response]!) : ZERO;
      const value = add(dot(loadings, coordinates), offset).high;
      return {
        column,
        value: zeroBelow(noise * Math.sqrt(squaredNorm(loadings)), value),
        loadings: Float64Array.from(loadings, ({ high }) => high),
        inflation: squaredNorm(lower[index]!.slice(first)) * squaredNorm(loadings),
      };
    }),
    effects: Float64Array.from(coordinates, ({ high }) => high),
    explained: zeroBelow(noise ** 2, squaredNorm(coordinates.slice(first))),
    unexplained: leftOver.high > floorOf(response, PERFECT_FIT) ? leftOver.high : 0,
    dfModel: kept.length - first,
    dfResidual: reader.rowCount - kept.length,
    reader,
    inverse,
    solution: inverse.map((row) => dot(row, coordinates)),
    termProducts,
  };
  return { fit, magnification: magnificationOf(fit, spreads, sizes) };
}

/** The most by which rounding, of the sums or of the data, can grow in the fit. */
function magnificationOf(fit: Fit, spreads: readonly number[], sizes: readonly number[]): number {
  // The part of each column that the others leave unexplained; 0 for one that was left out.
  const ownParts = new Map(
    fit.estimates.map(({ column }, index) => [column, 1 / squaredNorm(fit.inverse[index]!)]),
  );
  ownParts.set(spreads.length - 1, fit.unexplained);
  const magnifications = spreads.map((spread, column) => {
    const own = ownParts.get(column) ?? 0;
    return spread === 0 ? 1 : Math.max(spread / own, Math.sqrt(sizes[column]! / own));
  });
  return Math.max(...magnifications);
}

/** Moves the intercept from the columns' means back to zero. */
export function interceptLoadings(inverse: Triangle, kept: readonly number[], { shifts }: RowReader): Wide[] {
  const keptShifts = kept.map((column) => wide(shifts[column]!));
  return inverse[0]!.map((loading, index) => {
    const loadings = inverse.map((row) => row[index]!);
    return subtract(loading, dot(keptShifts, loadings));
  });
}

function squaredNorm(values: readonly Wide[]): number {
  return dot(values, values).high;
}

function zeroBelow(noise: number, value: number): number {
  return Math.abs(value) > noise ? value : 0;
}
