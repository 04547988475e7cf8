import { decimalRemainder, mean } from 'heddle/table';

// Beyond this ratio of mean to sd, binary rounding of the data reaches the 14th digit of the sd.
const FAR_FROM_ZERO = 100;

export interface Centered {
  readonly n: number;
  readonly mean: number;
  /** What `mean` lacks of the exact mean, which matters when close means are subtracted. */
  readonly remainder: number;
  readonly deviations: Float64Array;
  readonly sumOfSquares: number;
}

/** Deviations from the mean of at least one value, exact for decimals such as 10000000.1. */
export function center(values: Float64Array): Centered {
  const n = values.length;
  const first = values[0]!;
  if (isConstant(values)) {
    const deviations = new Float64Array(n);
    return { n, mean: first, remainder: decimalRemainder(first), deviations, sumOfSquares: 0 };
  }
  const average = mean(values);
  const deviations = deviationsFrom(average, values);
  const roughly = sumOfSquares(deviations);
  if (Math.abs(average) <= FAR_FROM_ZERO * Math.sqrt(roughly / n)) {
    return { n, mean: average, remainder: 0, deviations, sumOfSquares: roughly };
  }
  for (let row = 0; row < n; row++) deviations[row]! += decimalRemainder(values[row]!);
  const remainder = mean(deviations);
  for (let row = 0; row < n; row++) deviations[row]! -= remainder;
  return { n, mean: average, remainder, deviations, sumOfSquares: sumOfSquares(deviations) };
}

function deviationsFrom(origin: number, values: Float64Array): Float64Array {
  const deviations = new Float64Array(values.length);
  for (let row = 0; row < values.length; row++) deviations[row] = values[row]! - origin;
  return deviations;
}

/** The sample sd (divisor n - 1); null for a single value. */
export function sdOf({ n, sumOfSquares }: Centered): number | null {
  return n > 1 ? Math.sqrt(sumOfSquares / (n - 1)) : null;
}

export function isConstant(values: Float64Array): boolean {
  return values.every((value) => value === values[0]);
}

/** Compensated, so that a million equal terms do not drift. */
export function sumOfSquares(values: Float64Array): number {
  let total = 0;
  let lost = 0;
  for (let row = 0; row < values.length; row++) {
    const term = values[row]! ** 2 - lost;
    const next = total + term;
    lost = next - total - term;
    total = next;
  }
  return total;
}
