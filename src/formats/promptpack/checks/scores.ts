import { z } from 'zod';
import type { StepRecord } from '../../../core/contracts/run.ts';
import { validate } from '../../../core/errors/validate.ts';

export const EVALS_ID = 'evals';
export const SCORE_ID = 'score';

const SCORE_PATH = new RegExp(`(?:^|/)\\w*${EVALS_ID}(?:#\\d+)?/[^/]+/${SCORE_ID}$`);

export const METRIC = z.object({
  name: z.string(),
  type: z.enum(['gauge', 'counter', 'histogram', 'boolean']),
  labels: z.record(z.string(), z.union([z.string(), z.number(), z.boolean()])).optional(),
  buckets: z.array(z.number()).min(1).optional(),
});

const SCORE = z.object({
  eval: z.string(),
  type: z.string(),
  /** A `model`'s score is its opinion, and a `host`'s is what a registered function returned. */
  by: z.enum(['code', 'model', 'host']),
  /** Null if it could not be evaluated. */
  score: z.number().nullable(),
  /** Null if it could not be evaluated, or has no pass mark. */
  passed: z.boolean().nullable(),
  reason: z.string(),
  metric: METRIC.optional(),
});

export type Score = z.infer<typeof SCORE>;

/** One eval's result. `path` is its step in the run. */
export type EvalScore = Score & { path: string };

/** Every eval that ran, in order. */
export function evalScores({ steps }: { steps: readonly StepRecord[] }): EvalScore[] {
  return steps.flatMap(({ kind, path, result }) => {
    const score = kind === 'value' && SCORE_PATH.test(path) && validate(SCORE, result).value;
    return score ? [{ ...score, path }] : [];
  });
}
