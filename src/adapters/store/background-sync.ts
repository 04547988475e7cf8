import { close, fdatasync, openSync } from 'node:fs';

/** A sync slows the writes beside it, so a burst of requests shares one. */
const MIN_GAP_MS = 10;

/**
 * Brings a growing file to the disk while the caller goes on, one sync at a time. It has a descriptor of its own,
 * since the system tells each descriptor of a failed write only once, and the writer must hear of it too.
 */
export class BackgroundSync {
  #descriptor: number | undefined;
  #timer: NodeJS.Timeout | undefined;
  #lastSync = performance.now();
  #onFault: ((error: unknown) => void) | undefined;
  #isWanted = false;
  #isBusy = false;
  #isClosed = false;

  constructor(private readonly file: string) {}

  /** Starts at once, unless a sync is in flight or the last one was only just now. */
  request(onFault: (error: unknown) => void): void {
    this.#onFault = onFault;
    this.#isWanted = true;
    this.#schedule();
  }

  /** The writer has waited for the disk itself, which meets every request so far. */
  noteSynced(): void {
    this.#isWanted = false;
    this.#lastSync = performance.now();
  }

  /** The descriptor outlives a sync in flight, or its number could pass to another file. */
  close(): void {
    this.#isClosed = true;
    clearTimeout(this.#timer);
    if (!this.#isBusy && this.#descriptor !== undefined) close(this.#descriptor, () => {});
  }

  #schedule(): void {
    if (!this.#isWanted || this.#isBusy) return;
    const wait = this.#lastSync + MIN_GAP_MS - performance.now();
    if (wait <= 0) return this.#start();
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      this.#schedule();
    }, Math.ceil(wait));
  }

  #start(): void {
    this.#isWanted = false;
    this.#lastSync = performance.now();
    try {
      this.#descriptor ??= openSync(this.file, 'r+');
    } catch (error) {
      return this.#onFault?.(error);
    }
    this.#isBusy = true;
    fdatasync(this.#descriptor, (error) => {
      this.#isBusy = false;
      if (this.#isClosed) this.close();
      else if (error) this.#onFault?.(error);
      else this.#schedule();
    });
  }
}
