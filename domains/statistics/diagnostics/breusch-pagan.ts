import { sumOfSquares } from '../descriptive/center.ts';
import { chiSquareTail } from '../distributions/chi-square.ts';
import type { Design } from '../linear/design.ts';
import { leastSquares, type Fit } from '../linear/least-squares.ts';

// Squared residuals that vary by less than this share of their mean differ only by rounding.
const ROUNDING = 1e-12;

/** Koenker's studentised form, as in R's `lmtest::bptest`: n R² of the squared residuals on the terms. */
export function breuschPagan(
  design: Design,
  fit: Fit,
  residuals: Float64Array,
): { statistic: number; p: number } | null {
  const n = residuals.length;
  const variance = sumOfSquares(residuals) / n;
  if (variance === 0) return null;
  const response = new Float64Array(n);
  for (let row = 0; row < n; row++) response[row] = (residuals[row]! * residuals[row]!) / variance;
  const { explained, unexplained, dfModel } = leastSquares(
    { ...design, intercept: true, response },
    design.intercept ? fit : undefined,
  );
  const total = explained + unexplained;
  if (dfModel === 0 || Math.sqrt(total / n) < ROUNDING) return null;
  const statistic = (n * explained) / total;
  return { statistic, p: chiSquareTail(statistic, dfModel) };
}
