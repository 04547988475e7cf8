/** What differs between Node and a workflow's sandbox. */
export interface Clock {
  /** Milliseconds since any fixed moment. */
  now(): number;
  /** Returns a function that stops the timer. */
  after(ms: number, then: () => void): () => void;
  /** Calls back once all that is ready to run has run. */
  nextTurn(then: () => void): void;
}

/** A timer cannot fire before the next turn, so it is set only then. Most work has ended by that time. */
export function systemClock(): Clock {
  const unset = new Set<() => void>();
  let isDue = false;
  const setAll = (): void => {
    isDue = false;
    for (const set of unset) set();
    unset.clear();
  };
  return {
    now: () => performance.now(),
    after(ms, then) {
      const due = performance.now() + ms;
      let timer: NodeJS.Timeout | undefined;
      const set = (): void =>
        void (timer = setTimeout(then, Math.max(0, Math.ceil(due - performance.now()))));
      unset.add(set);
      if (!isDue) setImmediate(setAll);
      isDue = true;
      return () => (timer ? clearTimeout(timer) : void unset.delete(set));
    },
    nextTurn: (then) => void setImmediate(then),
  };
}
