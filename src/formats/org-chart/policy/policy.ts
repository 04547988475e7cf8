import type { Oracle, Role } from '../schema.ts';

export type Thresholds = { accept: number; retryBelow?: number; escalateBelow?: number };

/** One opinion of a piece of work. */
export type Signal = {
  /** `self-reported`, `reviewer`, `command`, `history`, or an unknown oracle's type. */
  source: string;
  /** The reviewing role, or the command. */
  by?: string;
  /** Null when it could give none, and `detail` then says why. */
  score: number | null;
  detail: string;
};

const VERIFY_DEFAULTS: Thresholds = { accept: 0.8, retryBelow: 0.6, escalateBelow: 0.4 };

/** Undefined for a role that has no policy. */
export function thresholdsOf(role: Role): Thresholds | undefined {
  if (!role.confidence) return oraclesOf(role).length > 0 ? VERIFY_DEFAULTS : undefined;
  const { accept, retryBelow, escalateBelow } = role.confidence;
  return {
    accept,
    ...(retryBelow !== undefined && { retryBelow }),
    ...(escalateBelow !== undefined && { escalateBelow }),
  };
}

/** Each with its place under `verify`, whichever of the three forms that has. */
export function oraclesOf({ verify }: Role): { oracle: Oracle; at: (string | number)[] }[] {
  if (!verify) return [];
  if (Array.isArray(verify)) return verify.map((oracle, index) => ({ oracle, at: [index] }));
  if ('type' in verify) return [{ oracle: verify, at: [] }];
  return verify.oracles.map((oracle, index) => ({ oracle, at: ['oracles', index] }));
}

export function actionFor(score: number | null, limits: Thresholds): 'retry' | 'escalate' | 'keep' {
  if (score === null) return 'keep';
  if (score < (limits.escalateBelow ?? 0)) return 'escalate';
  return score < (limits.retryBelow ?? 0) ? 'retry' : 'keep';
}

/** The first of those with the lowest score. */
export function weakest(signals: readonly Signal[]): Signal | undefined {
  return signals.filter(({ score }) => score !== null).sort((a, b) => a.score! - b.score!)[0];
}

export function nameOfSignal({ source, by }: Signal): string {
  return by === undefined ? source : `${source} "${by}"`;
}
