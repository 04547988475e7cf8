/** What differs between Node and a workflow's sandbox. Both have `setTimeout` and `AbortController`. */
export interface Clock {
  /** Milliseconds since any fixed moment. */
  now(): number;
  /** Calls back once all that is ready to run has run. */
  nextTurn(then: () => void): void;
}

export const SYSTEM_CLOCK: Clock = {
  now: () => performance.now(),
  nextTurn: (then) => void setImmediate(then),
};
