import type { ErrorReport } from '../../core/errors/fabric-error.ts';
import type { Recipe } from '../../fabric/handlers/restore.ts';
import type { FabricOptions } from '../../fabric/workspace.ts';
import type { Audits } from './audits.ts';

/** The effects that run a pack's code or touch its values. */
export const THREADED = ['load', 'compute', 'view', 'check', 'rules', 'phrase', 'read', 'function'] as const;

export type ThreadedKind = (typeof THREADED)[number];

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

export type Notice =
  | { type: 'ready' }
  | ({ type: 'done'; job: number } & Done)
  | { type: 'failed'; job: number; error: ErrorReport }
  /** The job does the work of this many steps, and may take as long. */
  | { type: 'steps'; job: number; steps: number }
  /** The thread's last word. */
  | { type: 'crashed'; job: number; message: string };
