import type { ErrorReport } from '../../core/errors/fabric-error.ts';
import type { Stop } from '../../core/runtime/stop.ts';
import type { Clock } from './clock.ts';

/** Tells when a run has nothing left to do but wait for people. */
export class Lull {
  #working = 0;
  readonly #waiting = new Set<() => void>();

  constructor(private readonly clock: Clock) {}

  async during<T>(work: () => Promise<T>): Promise<T> {
    this.#working++;
    try {
      return await work();
    } finally {
      this.#working--;
      this.#check();
    }
  }

  /** Resolves once no work is in flight, or sooner with the reason of a stop. */
  wait(stops: readonly Stop[]): Promise<ErrorReport | undefined> {
    return new Promise((resolve) => {
      const end = (reason?: ErrorReport): void => {
        this.#waiting.delete(end);
        for (const unlisten of listeners) unlisten();
        resolve(reason);
      };
      const listeners = stops.map((stop) => stop.listen(end));
      this.#waiting.add(end);
      this.#check();
    });
  }

  #check(): void {
    if (this.#working > 0 || this.#waiting.size === 0) return;
    // By the next turn, the executor has asked for whatever follows from the last outcome.
    this.clock.nextTurn(() => {
      if (this.#working === 0) for (const end of this.#waiting) end();
    });
  }
}
