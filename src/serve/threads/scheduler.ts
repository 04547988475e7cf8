import { faultOf, poolClosed, stopped, type ThreadLimits } from './faults.ts';
import { areKin, isImpure, type Attempt, type Job, type PooledRun, type Work } from './job.ts';
import { patienceOf, place } from './placement.ts';
import { TICK_MS, type Done, type Launch, type Loss } from './protocol.ts';
import { Thread } from './thread.ts';

const START_LIMIT_MS = 60_000;
/** How long work has to end once it is told to. What reaches the world may have to tidy up. */
const GRACE_MS = { pure: 250, impure: 6000 };
/** How long code that belongs to no job may keep a thread busy. */
const STRAY_LIMIT_MS = 1000;
/** After so many lost threads a job is given one to itself, and after twice as many it fails. */
const MAX_SHARED_LOSSES = 2;

export interface PoolStats {
  threads: number;
  busy: number;
  /** Jobs that wait for a thread. */
  waiting: number;
  /** Threads that were lost or stopped so far. */
  replaced: number;
}

/** Gives jobs to threads, holds each to its limits, and tries again those that another's fault cut off. */
export class Scheduler {
  readonly #threads = new Set<Thread>();
  readonly #stopping = new Set<Promise<void>>();
  readonly #ticker = setInterval(() => this.#tick(), TICK_MS).unref();
  #queue: Job[] = [];
  #lastTick = performance.now();
  #replaced = 0;
  #isClosed = false;

  constructor(
    private readonly launch: Launch,
    private readonly limits: ThreadLimits,
  ) {}

  submit(work: Work, signal?: AbortSignal): Promise<Done & { ms: number }> {
    if (this.#isClosed) return Promise.reject(poolClosed());
    if (signal?.aborted) return Promise.reject(stopped());
    return new Promise((resolve, reject) => {
      const job: Job = { ...work, resolve, reject, losses: 0, isAlone: false, isAborted: false };
      signal?.addEventListener('abort', () => this.#abort(job), { once: true });
      this.#queue.push(job);
      this.#dispatch();
    });
  }

  /** Stops what is left of a run's work, and frees its values. */
  release(run: PooledRun): void {
    const jobs = [...this.#queue, ...[...this.#threads].flatMap((thread) => thread.jobs)];
    for (const job of jobs) if (job.run === run) this.#abort(job);
    for (const thread of this.#threads) thread.release(run);
  }

  stats(): PoolStats {
    const busy = [...this.#threads].filter(({ attempts }) => attempts.size > 0).length;
    return { threads: this.#threads.size, busy, waiting: this.#queue.length, replaced: this.#replaced };
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    clearInterval(this.#ticker);
    const cutOff = [...this.#threads].flatMap((thread) => this.#remove(thread));
    for (const job of [...cutOff, ...this.#queue.splice(0)]) job.reject(poolClosed());
    await Promise.all(this.#stopping);
  }

  #abort(job: Job): void {
    if (job.isAborted) return;
    job.isAborted = true;
    if (this.#queue.includes(job)) job.reject(stopped());
    this.#queue = this.#queue.filter((other) => other !== job);
    for (const thread of this.#threads) thread.abort(job);
  }

  #dispatch(): void {
    if (this.#isClosed) return;
    const all = [...this.#threads];
    const threads = all.filter(({ isReady, isCondemned }) => isReady && !isCondemned);
    const starting = all.filter(({ isReady }) => !isReady).length;
    const hasRoom = all.length < this.limits.threads;
    const canGrow = hasRoom || starting > 0;
    const waiting: Job[] = [];
    const homeless = new Set<PooledRun | Job>();
    for (const job of this.#queue) {
      const chosen = place(job, { threads, canGrow, isBehind: waiting.length > 0 });
      if (typeof chosen === 'string') waiting.push(job);
      else this.#begin(job, chosen);
      if (chosen === 'any') homeless.add(job.run ?? job);
    }
    this.#queue = waiting;
    if (hasRoom && homeless.size > starting) this.#startThread();
    // The ticker alone keeps the process alive, and only while there is work.
    if (waiting.length > 0 || all.some(({ attempts }) => attempts.size > 0)) this.#ticker.ref();
    else this.#ticker.unref();
  }

  #begin(job: Job, thread: Thread): void {
    for (const other of this.#threads) if (job.run && other !== thread) other.release(job.run);
    if (job.isAlone) for (const run of thread.runs.keys()) if (run !== job.run) thread.release(run);
    try {
      thread.begin(job);
    } catch (error) {
      job.reject(error);
    }
  }

  #startThread(): void {
    const listener = { freed: () => this.#dispatch(), lost: this.#lose.bind(this) };
    try {
      this.#threads.add(new Thread(this.launch, listener));
    } catch (error) {
      this.#failStart(String(error));
    }
  }

  /** Each failed start costs one job, so that threads are not started for ever. */
  #failStart(detail: string): void {
    const job = this.#queue.shift();
    job?.reject(faultOf(job, 'thread_unavailable', this.limits, detail));
  }

  #tick(): void {
    const now = performance.now();
    const ms = now - this.#lastTick;
    this.#lastTick = now;
    for (const thread of [...this.#threads]) {
      // If this thread was held up itself, finished work may be waiting unheard.
      thread.account(Math.min(ms, 4 * TICK_MS));
      for (const attempt of thread.attempts.values()) this.#police(thread, attempt);
      if (!thread.isReady && thread.ageMs > START_LIMIT_MS) {
        this.#remove(thread);
        this.#failStart('it did not start in time');
      } else if (mustStop(thread)) this.#retry(this.#remove(thread), 'another step had to be stopped');
    }
    this.#dispatch();
  }

  #police(thread: Thread, attempt: Attempt): void {
    const { job, usedMs, abortedMs, steps } = attempt;
    const isLate = usedMs > this.limits.stepTimeoutMs * steps + 2 * (job.run?.remakeMs ?? 0);
    if (isLate || abortedMs > GRACE_MS[isImpure(job) ? 'impure' : 'pure']) {
      thread.abort(job);
      thread.attempts.delete(attempt.id);
      thread.isCondemned = true;
      job.reject(isLate ? faultOf(job, 'step_time_limit', this.limits) : stopped());
    } else if (this.#isBetterElsewhere(thread, attempt)) {
      thread.attempts.delete(attempt.id);
      if (job.run) thread.release(job.run);
      this.#queue.unshift(job);
    }
  }

  /** A job that joined a resting thread may find that the other has woken to heavy work. */
  #isBetterElsewhere(thread: Thread, { job, stalledMs }: Attempt): boolean {
    if (stalledMs <= patienceOf(job) || isImpure(job) || job.isAborted) return false;
    const running = thread.runningJob();
    if (!running || areKin(running, job)) return false;
    const threads = [...this.#threads];
    return threads.length < this.limits.threads || threads.some(({ attempts }) => attempts.size === 0);
  }

  #lose(thread: Thread, { cause, detail, job: id }: Loss): void {
    // Where nobody saw whose code it was, only a job that was alone is blamed. Others are tried again, in the end alone.
    const [only, ...others] = thread.jobs;
    const culprit = id === undefined && others.length === 0 ? only : thread.attempts.get(id ?? 0)?.job;
    const wasCrowded =
      thread.attempts.size > 1 || [...thread.runs.keys()].some((run) => run !== culprit?.run);
    let cutOff = this.#remove(thread);
    if (!thread.isReady) this.#failStart(detail);
    // The heap may have been full of what others held.
    if (culprit && cause === 'out_of_memory' && wasCrowded && !culprit.isAlone) culprit.isAlone = true;
    else if (culprit) {
      culprit.reject(faultOf(culprit, cause, this.limits, detail));
      cutOff = cutOff.filter((job) => job !== culprit);
    }
    this.#retry(cutOff, detail);
    this.#dispatch();
  }

  #retry(jobs: Job[], detail: string): void {
    for (const job of jobs.reverse()) {
      if (++job.losses >= MAX_SHARED_LOSSES) job.isAlone = true;
      if (job.isAborted) job.reject(stopped());
      else if (job.losses < 2 * MAX_SHARED_LOSSES) this.#queue.unshift(job);
      else job.reject(faultOf(job, 'thread_unavailable', this.limits, detail));
    }
  }

  /** Stops a thread, and returns the jobs that it had not finished. */
  #remove(thread: Thread): Job[] {
    this.#threads.delete(thread);
    if (!this.#isClosed) this.#replaced++;
    const stopping: Promise<void> = thread.stop().then(() => void this.#stopping.delete(stopping));
    this.#stopping.add(stopping);
    return thread.jobs;
  }
}

/** A condemned thread may finish its calls to the world, so that they need not be made twice. */
function mustStop({ isCondemned, strayMs, jobs }: Thread): boolean {
  return strayMs > STRAY_LIMIT_MS || (isCondemned && !jobs.some(isImpure));
}
