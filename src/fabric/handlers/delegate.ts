import type { BlobStore } from '../../adapters/store/blobs.ts';
import type { EffectEntry, StartEntry } from '../../adapters/store/journal-format.ts';
import type { Performers, WorkKind } from './performers.ts';

export interface DelegatedRun {
  start: StartEntry;
  /** What is put here is not pruned while the run goes on. */
  blobs: BlobStore;
  /** What other processes recorded, if the run is being resumed. */
  earlier: ReadonlyMap<string, EffectEntry>;
  cache: boolean;
}

/** The effects that are done elsewhere for one run. */
export interface Delegate {
  performers: Partial<Performers<WorkKind>>;
  wasCached(path: string): boolean;
  close(): void;
}
