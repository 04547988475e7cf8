/** What differs between Node and a workflow's sandbox. */
export interface Clock {
  /** Milliseconds since any fixed moment. */
  now(): number;
  /** Returns a function that stops the timer. */
  after(ms: number, then: () => void): () => void;
  /** Calls back once all that is ready to run has run. */
  nextTurn(then: () => void): void;
}

export const SYSTEM_CLOCK: Clock = {
  now: () => performance.now(),
  after(ms, then) {
    const timer = setTimeout(then, ms);
    return () => clearTimeout(timer);
  },
  nextTurn: (then) => void setImmediate(then),
};
