import type { ErrorReport } from '../../core/errors/fabric-error.ts';
import type { Recipe } from '../../fabric/handlers/restore.ts';
import type { FabricOptions } from '../../fabric/workspace.ts';
import type { Audits } from './audits.ts';

/** The effects that run a pack's code or touch its values. */
export const THREADED = ['load', 'compute', 'view', 'check', 'rules', 'phrase', 'read', 'function'] as const;

export type ThreadedKind = (typeof THREADED)[number] | 'evaluate';

/** How often a thread is looked at. */
export const TICK_MS = 25;

/** A process's first message. */
export interface Launch {
  fabric: ThreadData['fabric'];
  threadMemoryBytes: number;
  /** The module that the process and its thread both start from. */
  entry: string;
}

export interface ThreadData {
  fabric: Pick<FabricOptions, 'dir' | 'home' | 'env' | 'cwd'>;
  /** One shared cell: the job whose code the thread entered last. It can be read while the thread is stuck. */
  running: Int32Array;
}

export interface RunFacts {
  /** Unique to one drive of a run, since a resumed run keeps its id. */
  key: number;
  /** The blob that holds its spec. */
  spec: string;
  cache: boolean;
}

export interface EffectTask {
  kind: ThreadedKind;
  path: string;
  request: unknown;
  /** Made once, so that every attempt has the same. */
  idempotencyKey: string;
}

export interface AuditTask {
  kind: 'audit';
  runId: string;
  name: keyof Audits;
  args: unknown[];
  /** The only workflows' modules that it may load. */
  modules: readonly string[];
}

export type Order =
  /** `recipes` are those of the run that this thread has not been sent yet. */
  | { type: 'effect'; job: number; task: EffectTask; run: RunFacts; recipes: Recipe[] }
  | { type: 'audit'; job: number; task: AuditTask }
  | { type: 'abort'; job: number }
  | { type: 'release'; run: number };

export interface Done {
  value: unknown;
  cached: boolean;
  /** Blobs for the run's own store, which alone can keep them from being pruned. */
  blobs?: (readonly Uint8Array[])[];
}

/** What a thread is doing. It is sent when it changes. */
export interface Pulse {
  /** Whether it is computing, and not waiting. */
  isBusy: boolean;
  /** The job whose code it entered last. */
  job: number;
}

/** Why a thread ended of itself. */
export interface Loss {
  cause: 'out_of_memory' | 'thread_exited' | 'thread_crashed';
  detail: string;
  /** The job whose code was running, or 0 for none. Absent if the process died before it could say. */
  job?: number;
}

export type Notice =
  | { type: 'ready' }
  | ({ type: 'done'; job: number } & Done)
  | { type: 'failed'; job: number; error: ErrorReport }
  /** The job does the work of this many steps, and may take as long. */
  | { type: 'steps'; job: number; steps: number }
  | ({ type: 'pulse' } & Pulse)
  /** The first of these is the one that counts. */
  | ({ type: 'lost' } & Loss);
