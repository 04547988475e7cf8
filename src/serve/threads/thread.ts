import { FabricError } from '../../core/errors/fabric-error.ts';
import { stepsOf, type Attempt, type Job, type PooledRun } from './job.ts';
import type { Launch, Loss, Notice, Pulse } from './protocol.ts';
import { ThreadProcess } from './thread-process.ts';

const MAX_JOB_ID = 0x7fff_ffff;

export interface ThreadListener {
  /** It is ready, or has finished a job. */
  freed(): void;
  lost(thread: Thread, loss: Loss): void;
}

/** One thread, as the pool sees it. */
export class Thread {
  readonly attempts = new Map<number, Attempt>();
  /** The runs whose values it holds, each with how many of its recipes were sent. */
  readonly runs = new Map<PooledRun, number>();
  isReady = false;
  /** Set when it holds work that nobody waits for. It takes no more, and is stopped when it can be. */
  isCondemned = false;
  /** Set when all its jobs were last seen waiting for the world. */
  isResting = false;
  ageMs = 0;
  /** For how long it has been running code that belongs to no job. */
  strayMs = 0;
  readonly #process: ThreadProcess;
  #pulse: Pulse = { isBusy: false, job: 0 };
  #lastId = 0;
  #isStopped = false;

  constructor(
    launch: Launch,
    private readonly listener: ThreadListener,
  ) {
    this.#process = new ThreadProcess(launch, (notice) => this.#hear(notice));
  }

  get jobs(): Job[] {
    return Array.from(this.attempts.values(), ({ job }) => job);
  }

  begin(job: Job): void {
    const id = (this.#lastId = (this.#lastId % MAX_JOB_ID) + 1);
    if (job.run) {
      const { facts, recipes } = job.run;
      const unsent = recipes.slice(this.runs.get(job.run));
      this.#process.send({ type: 'effect', job: id, task: job.task, run: facts, recipes: unsent });
      this.runs.set(job.run, recipes.length);
    } else this.#process.send({ type: 'audit', job: id, task: job.task });
    this.attempts.set(id, { id, job, steps: stepsOf(job), usedMs: 0, stalledMs: 0, abortedMs: 0 });
    this.isResting = false;
  }

  abort(job: Job): void {
    for (const attempt of this.attempts.values())
      if (attempt.job === job) this.#process.send({ type: 'abort', job: attempt.id });
  }

  /** Frees a run's values. If the run goes on, it makes them again elsewhere. */
  release(run: PooledRun): void {
    if (!this.runs.delete(run)) return;
    run.remakeMs = run.costMs;
    this.#process.send({ type: 'release', run: run.facts.key });
  }

  /** Charges the last `ms` to whatever had the thread, so that no job pays for another's time. */
  account(ms: number): void {
    this.ageMs += ms;
    if (!this.isReady) return;
    const { isBusy, job } = this.#pulse;
    const running = this.attempts.get(job);
    this.isResting = !isBusy;
    this.strayMs = isBusy && !running ? this.strayMs + ms : 0;
    for (const attempt of this.attempts.values()) {
      const isStalled = isBusy && attempt !== running;
      attempt.stalledMs = isStalled ? attempt.stalledMs + ms : 0;
      if (!isStalled) attempt.usedMs += ms;
      if (attempt.job.isAborted) attempt.abortedMs += ms;
    }
  }

  /** The job whose code it entered last, unless that has ended. */
  runningJob(): Job | undefined {
    return this.attempts.get(this.#pulse.job)?.job;
  }

  async stop(): Promise<void> {
    this.#isStopped = true;
    for (const run of this.runs.keys()) this.release(run);
    await this.#process.stop();
  }

  #hear(notice: Notice): void {
    if (this.#isStopped) return;
    if (notice.type === 'pulse') return void (this.#pulse = notice);
    if (notice.type === 'lost') return this.listener.lost(this, notice);
    if (notice.type === 'ready') {
      this.isReady = true;
      return this.listener.freed();
    }
    const attempt = this.attempts.get(notice.job);
    if (!attempt) return;
    if (notice.type === 'steps') return void (attempt.steps += notice.steps);
    this.attempts.delete(attempt.id);
    this.strayMs = 0;
    if (notice.type === 'done') attempt.job.resolve({ ...notice, ms: attempt.usedMs });
    else attempt.job.reject(FabricError.fromReport(notice.error));
    this.listener.freed();
  }
}
