import { close, fdatasync, openSync } from 'node:fs';

/**
 * Brings a growing file to the disk while the caller goes on, one sync at a time. It has a descriptor of its own,
 * since the system tells each descriptor of a failed write only once, and the writer must hear of it too.
 */
export class BackgroundSync {
  readonly #descriptor: number;
  #isBusy = false;
  #isWantedAgain = false;
  #isClosed = false;

  constructor(
    file: string,
    private readonly onFault: (error: unknown) => void,
  ) {
    this.#descriptor = openSync(file, 'r+');
  }

  request(): void {
    this.#isWantedAgain = this.#isBusy;
    if (this.#isBusy) return;
    this.#isBusy = true;
    fdatasync(this.#descriptor, (error) => {
      this.#isBusy = false;
      if (this.#isClosed) this.close();
      else if (error) this.onFault(error);
      else if (this.#isWantedAgain) this.request();
    });
  }

  /** The descriptor outlives a sync in flight, or its number could pass to another file. */
  close(): void {
    this.#isClosed = true;
    if (!this.#isBusy) close(this.#descriptor, () => {});
  }
}
