import type { Claim } from '../../adapters/store/claims.ts';

/** A run that this process has taken on. All else about it is on disk. */
export interface Job {
  id: string;
  claim: Claim;
  /** Jobs that share one go one at a time, in order. */
  lane: string | undefined;
}

/** Gives jobs their turns, oldest first. `work` must not reject. */
export class RunQueue {
  readonly #waiting = new Map<string, Job>();
  readonly #going = new Map<string, { job: Job; stop: AbortController; done: Promise<void> }>();

  constructor(
    private readonly width: number,
    private readonly work: (job: Job, signal: AbortSignal) => Promise<void>,
  ) {}

  get queued(): number {
    return this.#waiting.size;
  }

  get running(): number {
    return this.#going.size;
  }

  has(id: string): boolean {
    return this.#waiting.has(id) || this.#going.has(id);
  }

  isGoing(id: string): boolean {
    return this.#going.has(id);
  }

  mustWait(lane: string | undefined): boolean {
    if (this.#going.size >= this.width) return true;
    return lane !== undefined && [...this.#going.values()].some(({ job }) => job.lane === lane);
  }

  add(job: Job): void {
    if (this.mustWait(job.lane)) this.#waiting.set(job.id, job);
    else this.#begin(job);
  }

  /** Aborts a job and waits for its end. One that is waiting jumps the queue, since it will do no work. */
  async abort(id: string): Promise<void> {
    const waiting = this.#waiting.get(id);
    if (waiting) this.#begin(waiting);
    const going = this.#going.get(id);
    going?.stop.abort();
    await going?.done;
  }

  /** Lets go of the jobs that wait, and stops the others. */
  async close(): Promise<void> {
    for (const { claim } of this.#waiting.values()) claim.release();
    this.#waiting.clear();
    await Promise.all([...this.#going.keys()].map((id) => this.abort(id)));
  }

  #begin(job: Job): void {
    const stop = new AbortController();
    // Work starts after the caller's own turn, in which it may still be aborted.
    const done = Promise.resolve()
      .then(() => this.work(job, stop.signal))
      .finally(() => this.#end(job));
    this.#waiting.delete(job.id);
    this.#going.set(job.id, { job, stop, done });
  }

  #end({ id, claim }: Job): void {
    this.#going.delete(id);
    claim.release();
    for (const job of this.#waiting.values()) {
      if (this.#going.size >= this.width) return;
      if (!this.mustWait(job.lane)) this.#begin(job);
    }
  }
}
