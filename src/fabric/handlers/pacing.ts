import type { Budget } from '../../core/contracts/settings.ts';
import { FabricError, type ErrorReport } from '../../core/errors/fabric-error.ts';
import { budgetError } from '../../core/runtime/budget.ts';
import { RESULT_LOST } from '../../core/runtime/calls.ts';
import type { Interrupts, Outcome } from '../../core/runtime/effects.ts';
import { Stop } from '../../core/runtime/stop.ts';
import { systemClock, type Clock } from './clock.ts';

const MAX_TIMER_MS = 0x7fff_ffff;
/** Steps that never wait would otherwise keep Ctrl-C and timers from being heard. */
const MAX_BUSY_MS = 25;
/** How long a tool has to end once another step's failure has signalled it. */
const GRACE_MS = 5000;

const TIMED_OUT = FabricError.of('execution', { type: 'timed_out', msg: 'It ran out of time.' }).toJSON();

/** A live run's time: its clock, its slots for parallel work, and whatever cuts work short. */
export class Pacing {
  /** Triggered when the whole run must stop. */
  readonly halt = new Stop();
  readonly #origin: number;
  readonly #wallMs: number;
  readonly #waiting: (() => void)[] = [];
  #free: number;
  #lastRest: number;

  /** `elapsedMs` is what a resumed run has used already. */
  constructor(
    private readonly budget: Budget,
    elapsedMs: number,
    readonly clock: Clock = systemClock(),
  ) {
    this.#lastRest = clock.now();
    this.#origin = this.#lastRest - elapsedMs;
    this.#wallMs = (budget.max_wall_time_sec ?? Infinity) * 1000;
    this.#free = budget.max_parallel;
  }

  now(): number {
    return Math.round(this.clock.now() - this.#origin);
  }

  /** Why work may not start now, if anything says so. */
  interruption(interrupts: Interrupts): ErrorReport | undefined {
    const stopped = this.halt.reason ?? interrupts.stops.find((stop) => stop.reason)?.reason;
    const limit = this.#limitOf(interrupts);
    return stopped ?? (this.now() >= limit ? this.#lateness(limit) : undefined);
  }

  async inSlot<T>(work: () => Promise<T>, hasFailed: (done: T) => boolean): Promise<T> {
    if (this.#free > 0) this.#free--;
    else await new Promise<void>((take) => this.#waiting.push(take));
    if (this.clock.now() - this.#lastRest > MAX_BUSY_MS) {
      await new Promise<void>((done) => this.clock.nextTurn(done));
      this.#lastRest = this.clock.now();
    }
    let failed = true;
    try {
      const done = await work();
      failed = hasFailed(done);
      return done;
    } finally {
      // The executor hears of a failure first, so that fail-fast can stop whatever is next in line.
      if (failed) this.clock.nextTurn(() => this.#release());
      else this.#release();
    }
  }

  /**
   * Does `work`, unless or until it is interrupted. Its signal is made only if it asks for one.
   * Work with an idempotency `key` changes the world, so a stop signals it and then waits for its outcome.
   */
  race<T>(
    interrupts: Interrupts,
    work: (signal: () => AbortSignal) => Promise<Outcome<T>>,
    key?: string,
  ): Promise<Outcome<T>> {
    const error = this.interruption(interrupts);
    if (error) return Promise.resolve({ error });
    const limit = this.#limitOf(interrupts);
    const left = limit - this.now();
    let controller: AbortController | undefined;
    const signal = (): AbortSignal => (controller ??= new AbortController()).signal;
    const abort = (): void => (controller ??= new AbortController()).abort();
    return new Promise((resolve, reject) => {
      let stopped: ErrorReport | undefined;
      let stopGrace: (() => void) | undefined;
      const cut = (reason: ErrorReport): void => {
        tidy();
        resolve({ error: reason, ...(key && { abandoned: key }) });
        abort();
      };
      const askToStop = (reason: ErrorReport): void => {
        stopped ??= reason;
        stopGrace ??= this.clock.after(GRACE_MS, () => cut(reason));
        abort();
      };
      const late = (): void => cut(stopped ?? this.#lateness(limit));
      const stopTimer = left < MAX_TIMER_MS ? this.clock.after(left, late) : undefined;
      const listeners = interrupts.stops.map((stop) => stop.listen(key ? askToStop : cut));
      listeners.push(this.halt.listen(cut));
      const tidy = (): void => {
        stopTimer?.();
        stopGrace?.();
        for (const unlisten of listeners) unlisten();
      };
      work(signal).then(
        (outcome) => {
          tidy();
          resolve(stopped && !didItsWork(outcome) ? { error: stopped } : outcome);
        },
        (thrown: Error) => {
          tidy();
          reject(thrown);
        },
      );
    });
  }

  sleep(ms: number, interrupts: Interrupts): Promise<Outcome<null>> {
    return this.race(
      interrupts,
      (signal) =>
        new Promise((resolve) => {
          const stopTimer = this.clock.after(ms, () => resolve({ value: null }));
          signal().addEventListener('abort', stopTimer);
        }),
    );
  }

  #limitOf({ deadline = Infinity, undoing }: Interrupts): number {
    return undoing ? deadline : Math.min(deadline, this.#wallMs);
  }

  #lateness(limit: number): ErrorReport {
    return limit === this.#wallMs
      ? budgetError('max_wall_time_sec', this.budget.max_wall_time_sec!)
      : TIMED_OUT;
  }

  #release(): void {
    const next = this.#waiting.shift();
    if (next) next();
    else this.#free++;
  }
}

function didItsWork(outcome: Outcome<unknown>): boolean {
  return 'value' in outcome || outcome.error.details[0]?.type === RESULT_LOST;
}
