import type { Delegate, DelegatedRun } from '../../fabric/handlers/delegate.ts';
import type { FabricOptions } from '../../fabric/workspace.ts';
import { audit, type Audit } from './audits.ts';

export interface PoolOptions {
  /** The most threads at once. By default one for each core, and at least two. */
  threads?: number | undefined;
  /** How long one step may hold a thread. By default a minute. */
  stepTimeoutMs?: number | undefined;
  /** The size of each thread's heap. By default 2048. */
  memoryMb?: number | undefined;
}

export interface PoolStats {
  threads: number;
  busy: number;
  /** Jobs that wait for a thread. */
  waiting: number;
  /** Threads that were lost or stopped so far. */
  replaced: number;
}

export interface Pool {
  /** For `Workspace.delegate`. */
  delegate: (run: DelegatedRun) => Delegate;
  /** A method of `StoredRun`, as in `audit(id, 'why', '3.14')`. The caller checks that the id is no path. */
  audit: Audit;
  stats(): PoolStats;
  close(): Promise<void>;
}

export function openPool({ model, ...fabric }: FabricOptions, options: PoolOptions = {}): Pool {
  return {
    delegate: () => ({ performers: {}, wasCached: () => false, close: () => undefined }),
    audit: ((runId, name, ...args) => audit(fabric, runId, name, args)) as Audit,
    stats: () => ({ threads: 0, busy: 0, waiting: 0, replaced: 0 }),
    close: () => Promise.resolve(),
  };
}
