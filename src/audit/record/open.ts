import { existsSync, readFileSync, statSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { BlobStore } from '../../adapters/store/blobs.ts';
import { journalFile } from '../../adapters/store/home.ts';
import { findRunId } from '../../adapters/store/runs.ts';
import { FabricError } from '../../core/errors/fabric-error.ts';
import { openBundle } from '../../adapters/store/bundle/read.ts';
import { readRecord, type RunRecord as StoredRecord, type Shelf } from '../../adapters/store/run-record.ts';

export { blobsOf } from '../../adapters/store/run-record.ts';

export interface RunRecord extends StoredRecord {
  /** The name of the bundle that it was opened from. */
  bundle?: string;
}

/** `ref` is a run's id, the start of one, `last`, or a bundle's path. */
export function openRecord(ref: string, { home, cwd }: { home: string; cwd: string }): RunRecord {
  const shelf = shelfAt(home);
  const exact = readRecord(shelf, ref);
  if (exact) return exact;
  const file = resolve(cwd, ref);
  if (ref !== 'last' && statSync(file, { throwIfNoEntry: false })?.isFile())
    return { ...openBundle(file), bundle: basename(file) };

  const id = findRunId(home, ref);
  const record = id === undefined ? undefined : readRecord(shelf, id);
  if (record) return record;
  throw notFound(ref, home);
}

function shelfAt(home: string): Shelf {
  return {
    blobs: new BlobStore(home),
    journalOf(runId) {
      const file = journalFile(home, runId);
      return existsSync(file) ? { bytes: readFileSync(file), file } : undefined;
    },
  };
}

function notFound(ref: string, home: string): FabricError {
  const latest = findRunId(home, 'last');
  return FabricError.of('usage', {
    type: 'unknown_run',
    msg: ref === 'last' ? 'There is no run yet.' : `There is no run or bundle ${JSON.stringify(ref)}.`,
    hint: latest
      ? `Give a run's id or its start, "last" (${latest}), or a bundle's path.`
      : `No run is kept in ${home}. Work in the folder where it was made, or set HEDDLE_HOME.`,
  });
}
