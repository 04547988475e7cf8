import { condition, workflowInfo } from '@temporalio/workflow';

/** Lets effects through until the history is long, so that the run comes to rest and can continue as new. */
export class Turnstile {
  #inside = 0;
  #held = 0;
  #hasPassedOne = false;

  constructor(
    private readonly maxHistory: number,
    private readonly isEnding: () => boolean,
  ) {}

  /** Whether work is held back, and none is in flight. */
  get isDrained(): boolean {
    return this.#held > 0 && this.#inside === 0 && this.#isShut();
  }

  async pass<T>(work: () => Promise<T>): Promise<T> {
    if (this.#isShut()) {
      this.#held++;
      await condition(() => !this.#isShut());
      this.#held--;
    }
    this.#hasPassedOne = true;
    this.#inside++;
    try {
      return await work();
    } finally {
      this.#inside--;
    }
  }

  #isShut(): boolean {
    const { historyLength, continueAsNewSuggested } = workflowInfo();
    return (
      this.#hasPassedOne && (continueAsNewSuggested || historyLength > this.maxHistory) && !this.isEnding()
    );
  }
}
