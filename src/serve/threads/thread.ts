import type { EventLoopUtilization } from 'node:perf_hooks';
import type { Worker } from 'node:worker_threads';
import { errorCode } from '../../adapters/store/files.ts';
import { FabricError, messageOf } from '../../core/errors/fabric-error.ts';
import { stepsOf, type Attempt, type Job, type PooledRun } from './job.ts';
import type { Notice, Order } from './protocol.ts';
import { startWorker, type Launch } from './start-worker.ts';

const MAX_JOB_ID = 0x7fff_ffff;
/** The share of the time above which a thread counts as computing, and not as waiting. */
const BUSY_SHARE = 0.5;

/** Why a thread ended of itself. `job` is the attempt whose code was running. */
export interface Loss {
  cause: 'out_of_memory' | 'thread_exited' | 'thread_crashed';
  detail: string;
  job: number;
}

export interface ThreadListener {
  /** It is ready, or has finished a job. */
  freed(): void;
  lost(thread: Thread, loss: Loss): void;
}

/** One worker, as the pool sees it. */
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
  readonly #worker: Worker;
  readonly #running = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
  #lastId = 0;
  #lastUse: EventLoopUtilization | undefined;
  #loss: Loss | undefined;
  #isStopped = false;

  constructor(
    launch: Launch,
    private readonly listener: ThreadListener,
  ) {
    this.#worker = startWorker(launch, this.#running)
      .on('message', (notice: Notice) => this.#hear(notice))
      .on('error', (error) => {
        const cause = errorCode(error) === 'ERR_WORKER_OUT_OF_MEMORY' ? 'out_of_memory' : 'thread_crashed';
        this.#loss ??= { cause, detail: messageOf(error), job: this.#runningId() };
      })
      .on('exit', (code) => {
        const exit: Loss = {
          cause: 'thread_exited',
          detail: `process.exit(${code})`,
          job: this.#runningId(),
        };
        if (!this.#isStopped) listener.lost(this, this.#loss ?? exit);
      });
    this.#worker.unref();
  }

  get jobs(): Job[] {
    return Array.from(this.attempts.values(), ({ job }) => job);
  }

  begin(job: Job): void {
    const id = (this.#lastId = (this.#lastId % MAX_JOB_ID) + 1);
    if (job.run) {
      const { facts, recipes } = job.run;
      const unsent = recipes.slice(this.runs.get(job.run));
      this.#send({ type: 'effect', job: id, task: job.task, run: facts, recipes: unsent });
      this.runs.set(job.run, recipes.length);
    } else this.#send({ type: 'audit', job: id, task: job.task });
    this.attempts.set(id, { id, job, steps: stepsOf(job), usedMs: 0, stalledMs: 0, abortedMs: 0 });
    this.isResting = false;
  }

  abort(job: Job): void {
    for (const attempt of this.attempts.values())
      if (attempt.job === job) this.#send({ type: 'abort', job: attempt.id });
  }

  /** Frees a run's values. If the run goes on, it makes them again elsewhere. */
  release(run: PooledRun): void {
    if (!this.runs.delete(run)) return;
    run.remakeMs = run.costMs;
    this.#send({ type: 'release', run: run.facts.key });
  }

  /** Charges the last `ms` to whatever had the thread, so that no job pays for another's time. */
  account(ms: number): void {
    this.ageMs += ms;
    if (!this.isReady) return;
    const { performance } = this.#worker;
    const use = performance.eventLoopUtilization();
    const isBusy = performance.eventLoopUtilization(use, this.#lastUse).utilization > BUSY_SHARE;
    this.#lastUse = use;
    const running = this.attempts.get(this.#runningId());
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
    return this.attempts.get(this.#runningId())?.job;
  }

  async stop(): Promise<void> {
    this.#isStopped = true;
    for (const run of this.runs.keys()) this.release(run);
    await this.#worker.terminate();
  }

  #runningId(): number {
    return Atomics.load(this.#running, 0);
  }

  #send(order: Order): void {
    this.#worker.postMessage(order);
  }

  #hear(notice: Notice): void {
    if (this.#isStopped) return;
    if (notice.type === 'crashed') {
      this.#loss ??= { cause: 'thread_crashed', detail: notice.message, job: notice.job };
      return;
    }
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
