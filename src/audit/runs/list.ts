import { existsSync, readFileSync } from 'node:fs';
import { BlobStore, damaged } from '../../adapters/store/blobs.ts';
import { journalFile } from '../../adapters/store/home.ts';
import { readJournal } from '../../adapters/store/journal-reader.ts';
import { isRunning } from '../../adapters/store/locks.ts';
import { hasJournal, runFolders } from '../../adapters/store/runs.ts';
import { describeError, FabricError, messageOf } from '../../core/errors/fabric-error.ts';
import { blobsOf } from '../record/open.ts';
import { overviewOf, type Overview } from './overview.ts';

export type ListedRun = Overview | { run_id: string; status: 'damaged'; problem: string };

export interface RunList {
  /** Newest first. */
  runs: ListedRun[];
  /** Beyond those that are listed, it counts folders, and so any older run that never started. */
  total: number;
}

/** Looks only at the journals that it lists. Blobs are looked for, but only `verify` hashes them. */
export function listRuns(home: string, limit: number): RunList {
  const older = runFolders(home);
  const runs: ListedRun[] = [];
  while (runs.length < limit && older.length > 0) {
    const id = older.pop()!;
    if (hasJournal(home, id)) runs.push(listedRun(home, id));
  }
  return { runs, total: runs.length + older.length };
}

function listedRun(home: string, id: string): ListedRun {
  const file = journalFile(home, id);
  const blobs = new BlobStore(home);
  try {
    const journal = readJournal(readFileSync(file), blobs, 'journal.jsonl');
    if (journal.start.run_id !== id) throw damaged('This is the journal of another run.');
    if (!blobsOf(journal).every((hash) => existsSync(blobs.fileOf(hash))))
      throw damaged('A blob that the run needs is missing.');
    return overviewOf(journal, () => isRunning(home, id));
  } catch (error) {
    const problem = FabricError.is(error) ? describeError(error.toJSON()) : messageOf(error);
    return { run_id: id, status: 'damaged', problem };
  }
}
