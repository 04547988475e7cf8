import type { Condition } from './formula.ts';
import type { BreakerSettings, ModelReply } from './model.ts';

export type GateAction = 'retry' | 'fallback' | 'fail';

/** The name under which a function finds the `GateCall`. An expression names its fields, as in `attempt > 1`. */
export const GATE_CALL = 'call';
/** The type of the error that an open breaker gives. */
export const BREAKER_OPEN = 'circuit_open';

/** What a rule sees. Before the call, `error` and `reply` are null; after it, one of them is. */
export interface GateCall {
  /** From 1, counted across all aliases. */
  attempt: number;
  alias: string;
  /** The budget's ceiling on the prompt's tokens, about twice the true count for English. */
  request_tokens: number;
  error: { type: string; message: string; status: number | null; transient: boolean } | null;
  reply: ModelReply | null;
}

export interface GateRule {
  when: Condition;
  then: GateAction;
  reason?: string;
}

/** Rules around each model call. The first that holds decides. */
export interface Gate {
  before?: GateRule[];
  after?: GateRule[];
  /** The aliases that `fallback` moves on to, in order. */
  fallback?: string[];
  /** The most attempts on each alias. */
  max_attempts?: number;
  breaker?: BreakerSettings;
}
