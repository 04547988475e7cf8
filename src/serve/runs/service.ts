import type { RunEvent } from '../../core/contracts/events.ts';
import type { RunResult, RunStatus } from '../../core/contracts/run.ts';
import type { Budget } from '../../core/contracts/settings.ts';
import type { Json, JsonObject } from '../../core/values/json.ts';
import type { Offers } from '../offers.ts';
import type { QueueOptions } from './queue-options.ts';

export interface ServiceOptions extends QueueOptions {
  /** By default 100 MiB, and never more than the fabric's `limits.input_bytes`. */
  maxUploadBytes?: number | undefined;
  /** What a request may name besides skills and agents. */
  offers?: Offers | undefined;
  /** Hears each run's events as they are logged. */
  onEvent?: ((runId: string, event: RunEvent) => void) | undefined;
  /** Hears the faults that have no caller to go to. */
  onError?: ((error: unknown) => void) | undefined;
}

export interface Upload {
  id: string;
  name: string;
  bytes: number;
}

export interface ServedRequest {
  /** Alone, it goes to the root agent. With a target, it is the instruction. */
  question?: string | undefined;
  /** The name of a skill, an agent or an offered program, or else a plan. Never a path. */
  target?: string | JsonObject | undefined;
  params?: JsonObject | undefined;
  payload?: Json | undefined;
  /** Each is an upload's id, perhaps with options for its reader. */
  inputs?: Record<string, string | { id: string; options?: JsonObject | undefined }> | undefined;
  conversation?: string | undefined;
  tenant?: string | undefined;
  /** It may only lower the fabric's. */
  budget?: Partial<Budget> | undefined;
  /** The run's date, as YYYY-MM-DD. By default, the day of the request. */
  as_of?: string | undefined;
}

export interface ServedAnswer {
  answer?: Json | undefined;
  /** In place of `answer`: text that is read as its question requires. */
  typed?: string | undefined;
  /** The path of the question that it is for. */
  question?: string | undefined;
  /** The question to take when none is named. It is no part of what a repeat must match. */
  otherwise?: string | undefined;
}

/** An `interrupted` run has lost its process, and was started by no server or is not offered by this one. */
export type ServedStatus = 'queued' | 'running' | 'interrupted' | RunStatus;

export interface RunSummary {
  run_id: string;
  status: ServedStatus;
  created_at: string;
  question: string;
  /** The name of what is run; null if the request named nothing. */
  target: string | null;
  conversation: string | null;
  tenant: string | null;
}

/** What runs are picked by. It never changes. */
export type RunLabel = Pick<RunSummary, 'run_id' | 'target' | 'conversation' | 'tenant'>;

export interface PageRequest {
  limit?: number | undefined;
  cursor?: string | undefined;
  /** Only this tenant's runs. */
  tenant?: string | undefined;
}

export interface RunView extends RunSummary {
  /** Present when the run has ended or paused. */
  result?: RunResult;
}

export interface NumberedEvent {
  /** Counts from 1, with no gap, through pauses and restarts. */
  seq: number;
  event: RunEvent;
}

export interface RunPage {
  runs: RunSummary[];
  /** Null on the last page. */
  next_cursor: string | null;
}

export interface ServiceStats {
  queued: number;
  running: number;
  /** How often a run has come to rest with each status, in this process. */
  finished: Record<RunStatus, number>;
}

/**
 * Durable runs, for any protocol. An id is a run's whole id. A refusal is a `FabricError`, and the
 * `type` of its first detail says which:
 *
 * - not found: `unknown_run`
 * - conflict: `idempotency_conflict`, `run_finished`, `run_locked`, `run_interrupted`, `not_waiting`,
 *   `already_answered`, `not_offered`
 * - too large: `upload_too_large`
 * - try later: `queue_full`, `shutting_down`
 * - any other, such as `unknown_input`, `unknown_component` or `budget_raised`, is a wrong request.
 */
export interface RunService {
  /** The same name and bytes give the same id. */
  upload(name: string, stream: AsyncIterable<Uint8Array> | Iterable<Uint8Array>): Promise<Upload>;
  /** Resolves once the run is on disk. `repeated` says that the key had started it before. */
  start(request: ServedRequest, idempotencyKey?: string): Promise<RunSummary & { repeated: boolean }>;
  get(id: string): Promise<RunView>;
  /** Until the run ends or pauses. Aborting rejects, and leaves the run going. */
  wait(id: string, signal?: AbortSignal): Promise<RunResult>;
  /**
   * The events after `afterSeq`, until the run ends or pauses, the signal aborts or the service closes.
   * An unknown run is refused by the call itself, before any iteration.
   */
  events(id: string, afterSeq?: number, signal?: AbortSignal): AsyncIterable<NumberedEvent>;
  /** Resolves once the answer is accepted and on disk. The run then goes on. A repeat with its key does nothing. */
  answer(
    id: string,
    given: ServedAnswer,
    idempotencyKey?: string,
  ): Promise<RunSummary & { repeated: boolean }>;
  /** Resolves once the run has stopped. Cancelling twice is no error. */
  cancel(id: string): Promise<RunView>;
  /** Newest first. */
  list(page?: PageRequest): Promise<RunPage>;
  /** The ids of all the runs that fit, newest first. */
  find(fits: (run: RunLabel) => boolean, hasStatus?: (status: ServedStatus) => boolean): Promise<string[]>;
  stats(): ServiceStats;
  /** Stops its runs where they are. The next service on this home goes on with them. */
  close(): Promise<void>;
}
