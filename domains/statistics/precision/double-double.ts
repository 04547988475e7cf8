import { productError } from 'heddle/table';

/** A number held as the unevaluated sum of two doubles: about 32 digits (Dekker 1971). */
export interface Wide {
  readonly high: number;
  readonly low: number;
}

export const ZERO: Wide = { high: 0, low: 0 };

/** What rounding lost from `a + b`. */
export function sumError(a: number, b: number): number {
  const sum = a + b;
  const fromB = sum - a;
  return a - (sum - fromB) + (b - fromB);
}

export function wide(a: number, b = 0): Wide {
  return { high: a + b, low: sumError(a, b) };
}

export function add(a: Wide, b: Wide): Wide {
  const { high, low } = wide(a.high + b.high, sumError(a.high, b.high) + (a.low + b.low));
  return wide(high, low + sumError(a.low, b.low));
}

export function subtract(a: Wide, b: Wide): Wide {
  return add(a, { high: -b.high, low: -b.low });
}

function multiply(a: Wide, b: Wide): Wide {
  return wide(a.high * b.high, productError(a.high, b.high) + (a.high * b.low + a.low * b.high));
}

export function divide(a: Wide, b: Wide): Wide {
  const first = a.high / b.high;
  return wide(first, subtract(a, multiply(wide(first), b)).high / b.high);
}

export function squareRoot(a: Wide): Wide {
  const root = Math.sqrt(a.high);
  return wide(root, subtract(a, multiply(wide(root), wide(root))).high / (2 * root));
}

/** The sum of products over the length of `a`. */
export function dot(a: readonly Wide[], b: readonly Wide[]): Wide {
  return a.reduce((total, value, index) => add(total, multiply(value, b[index]!)), ZERO);
}
