/** How soon a change that another process made is noticed. */
const POLL_MS = 250;

/** Wakes those who wait on a run. It keeps nothing for a run that nobody waits on. */
export class Changes {
  readonly #waiting = new Map<string, Set<() => void>>();

  /** Resolves when the run may have changed, or the signal aborts. */
  next(runId: string, signal?: AbortSignal): Promise<void> {
    const waiting = this.#waiting.get(runId) ?? new Set();
    this.#waiting.set(runId, waiting);
    return new Promise((resolve) => {
      const wake = (): void => {
        clearTimeout(timer);
        signal?.removeEventListener('abort', wake);
        waiting.delete(wake);
        if (waiting.size === 0) this.#waiting.delete(runId);
        // By then a run that has just announced its end has been let go of too.
        setImmediate(resolve);
      };
      const timer = setTimeout(wake, POLL_MS);
      signal?.addEventListener('abort', wake);
      waiting.add(wake);
    });
  }

  announce(runId: string): void {
    for (const wake of this.#waiting.get(runId) ?? []) wake();
  }

  announceAll(): void {
    for (const runId of this.#waiting.keys()) this.announce(runId);
  }
}
