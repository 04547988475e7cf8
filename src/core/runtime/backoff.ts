import type { ModelFailure } from '../contracts/model.ts';

export const MAX_ATTEMPTS = 3;
export const MAX_WAIT_MS = 60_000;
/** The waits after each transient failure in a row. */
const BACKOFF_MS = [500, 2000, 8000];

/** The milliseconds to wait after so many failures of an endpoint in a row. */
export function waitAfter(failures: number, retry: ModelFailure['retry']): number {
  return retry?.after_ms ?? BACKOFF_MS[Math.min(failures, BACKOFF_MS.length) - 1]!;
}
