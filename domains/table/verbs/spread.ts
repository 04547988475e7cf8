import { mean, variance } from '../frame/moments.ts';

/** The sd is NaN if there are too few values. */
export function meanAndSd(values: Float64Array, kind: 'sample' | 'population'): { mean: number; sd: number } {
  const count = values.length;
  const correction = kind === 'sample' ? 1 : (count - 1) / count;
  const sd = kind === 'population' && count === 1 ? 0 : Math.sqrt(variance(values) * correction);
  return { mean: mean(values), sd };
}

export function finiteOrNull(value: number): number | null {
  // Adding zero turns -0, which JSON cannot hold, into 0.
  return Number.isFinite(value) ? value + 0 : null;
}
