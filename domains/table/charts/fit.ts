import tQuantile from '@stdlib/stats-base-dists-t-quantile';
import { mean, sum } from '../frame/moments.ts';
import { extentOf } from '../frame/extent.ts';

const BAND_STEPS = 32;

export interface Fit {
  figures: { n: number; slope: number; intercept: number; r_squared: number | null };
  /** The line and the 95% confidence band of its mean, across the range of x. */
  curve: { x: number; y: number; low: number; high: number }[];
}

/** Ordinary least squares. There is none below three points, or when x does not vary. */
export function fitLine(xs: Float64Array, ys: Float64Array): Fit | undefined {
  const n = xs.length;
  const [meanX, meanY] = [mean(xs), mean(ys)];
  const [dx, dy] = [xs.map((x) => x - meanX), ys.map((y) => y - meanY)];
  const [sxx, syy] = [sum(dx.map((d) => d ** 2)), sum(dy.map((d) => d ** 2))];
  if (n < 3 || !(sxx > 0) || !Number.isFinite(sxx + syy)) return undefined;
  const slope = sum(dx.map((d, index) => d * dy[index]!)) / sxx;
  const residual = sum(dy.map((d, index) => (d - slope * dx[index]!) ** 2));
  const margin = tQuantile(0.975, n - 2) * Math.sqrt(residual / (n - 2));
  const { min, max } = extentOf(xs);
  const curve = Array.from({ length: BAND_STEPS + 1 }, (_, step) => {
    const x = step === BAND_STEPS ? max : min + ((max - min) * step) / BAND_STEPS;
    const y = meanY + slope * (x - meanX);
    const half = margin * Math.sqrt(1 / n + (x - meanX) ** 2 / sxx);
    return { x, y, low: y - half, high: y + half };
  });
  const explained = syy > 0 ? Math.max(0, 1 - residual / syy) : null;
  return { figures: { n, slope, intercept: meanY - slope * meanX, r_squared: explained }, curve };
}
