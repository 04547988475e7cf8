import type { Entry, StartEntry } from '../adapters/store/journal-format.ts';
import type { FabricSpec } from '../core/contracts/settings.ts';
import type { EffectKind, Outcome } from '../core/runtime/effects.ts';
import type { Json } from '../core/values/json.ts';
import type { Turn } from '../fabric/engine.ts';

/** Its id is the run's. */
export const WORKFLOW = 'heddleRun';
/** The signal that starts a run, resumes it or answers it. It carries a `Turn`. */
export const PROCEED = 'proceed';
export const CANCEL = 'cancel';
/** The type of a failure whose one detail is an `ErrorReport`. */
export const REPORTED = 'FabricError';

export const HEARTBEAT_TIMEOUT_MS = 6000;

export interface Order {
  turn: Turn;
  /** What the run's clock said when an earlier execution left off. */
  elapsed: number;
  isCancelled?: boolean;
}

export interface WorkflowInput {
  /** How many events a history may reach before the workflow continues as new. */
  maxHistory: number;
  /** The turn that the execution before this one left unfinished. */
  carried?: Order;
}

/** Where a journal ends. */
export interface Position {
  head: string;
  size: number;
}

export interface Opened {
  start: StartEntry;
  spec: FabricSpec;
  entries: Entry[];
  position: Position;
}

export interface Task {
  runId: string;
  turn: Pick<Turn, 'id' | 'cache'>;
  path: string;
  kind: EffectKind;
  request: unknown;
  /** What an `evaluate` may read, by name. */
  state?: [string, Json][] | undefined;
}

export interface Done {
  outcome: Outcome<unknown>;
  cached: boolean;
}

export interface Activities {
  open(runId: string): Promise<Opened>;
  append(runId: string, after: Position, entries: Entry[]): Promise<Position>;
  perform(task: Task): Promise<Done>;
}
