import { dirname, join } from 'node:path';
import { BlobStore } from '../adapters/store/blobs.ts';
import { journalFile } from '../adapters/store/home.ts';
import { pinForRun } from '../adapters/store/locks.ts';
import { RUN_ID } from '../adapters/store/runs.ts';
import { FabricError } from '../core/errors/fabric-error.ts';

/** What workers pass each other during a run. No record needs it, and pruning spares it as long as the run. */
export function scratchOf(home: string, runId: string): string {
  return join(dirname(journalOf(home, runId)), 'scratch');
}

/** A worker holds no lock, and may be gone before the journal names a blob that it stored. */
export function pinningBlobs(home: string, runId: string): BlobStore {
  return new BlobStore(home, (hash) => pinForRun(home, runId, hash));
}

/** An id comes from the server, so it must not name any other folder. */
export function journalOf(home: string, runId: string): string {
  if (RUN_ID.test(runId)) return journalFile(home, runId);
  throw FabricError.of('usage', { type: 'unknown_run', msg: `${JSON.stringify(runId)} is not a run's id.` });
}
