import type { Condition } from './formula.ts';

export interface GateRule {
  when: Condition;
  then: 'retry' | 'fallback' | 'fail';
  reason?: string;
}

/** Rules around each model call. The first that holds decides. */
export interface Gate {
  before?: GateRule[];
  after?: GateRule[];
  /** The aliases that `fallback` moves on to, in order. */
  fallback?: string[];
  max_attempts?: number;
  breaker?: { failures: number; cooldown_ms: number };
}
