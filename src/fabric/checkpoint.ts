import { existsSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { isFile } from '../adapters/specs/folders.ts';
import type { BlobSource, BlobStore } from '../adapters/store/blobs.ts';
import { writeAtomically } from '../adapters/store/files.ts';
import { journalFile } from '../adapters/store/home.ts';
import { hasJournal } from '../adapters/store/runs.ts';
import { blobsOf, type RunRecord } from '../adapters/store/run-record.ts';
import { FabricError } from '../core/errors/fabric-error.ts';
import type { Workspace } from './workspace.ts';

/** The run in the bundle that `ref` names, if it names one. */
export async function checkpointAt({ home, cwd }: Workspace, ref: string): Promise<RunRecord | undefined> {
  const file = resolve(cwd, ref);
  if (!isFile(file) || ref === 'last' || hasJournal(home, ref)) return undefined;
  const { openBundle } = await import('../adapters/store/bundle/read.ts');
  return openBundle(file);
}

/** Whether a checkpoint goes further than the home's own copy of its run. It throws if the two have parted. */
export function isAhead(home: string, { id, bytes, journal }: RunRecord): boolean {
  const file = journalFile(home, id);
  if (!existsSync(file)) return true;
  const own = readFileSync(file);
  const ownSize = own.lastIndexOf('\n') + 1;
  const shared = Math.min(ownSize, journal.size);
  if (own.subarray(0, shared).equals(bytes.subarray(0, shared))) return journal.size > ownSize;
  throw FabricError.of('usage', {
    type: 'forked_run',
    msg: `The run ${id} has gone one way here, and another way in the bundle.`,
    hint: 'Resume the one that is here by its id, or the bundle with another HEDDLE_HOME.',
  });
}

/** A home's blobs as they will be once the checkpoint is adopted. */
export function withCheckpoint(blobs: BlobSource, checkpoint: RunRecord): BlobSource {
  const bundled = new Set(blobsOf(checkpoint.journal));
  return { get: (hash) => (bundled.has(hash) ? checkpoint.blobs : blobs).get(hash) };
}

/** Copies a checkpoint into the home, with the earlier turns that its answer may come to cite. */
export function adopt(home: string, blobs: BlobStore, checkpoint: RunRecord): void {
  const turns = checkpoint.journal.start.request.conversation?.turns ?? [];
  const earlier = turns.flatMap(({ run_id: id }) => checkpoint.earlier(id) ?? []);
  for (const run of [...earlier.filter(({ id }) => !existsSync(journalFile(home, id))), checkpoint]) {
    for (const hash of blobsOf(run.journal)) blobs.put([run.blobs.get(hash)]);
    writeAtomically(journalFile(home, run.id), [run.bytes]);
  }
}
