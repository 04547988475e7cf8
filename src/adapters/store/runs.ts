import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { FabricError } from '../../core/errors/fabric-error.ts';
import { BlobStore, damaged } from './blobs.ts';
import { namesIn } from './files.ts';
import { journalFile } from './home.ts';
import { readJournal, type Journal } from './journal-reader.ts';

const MAX_LISTED = 5;

/** Keeps an id that came from a record from naming any other folder. */
export const RUN_ID = /^\w[\w-]*$/;

/** Oldest first. */
export function listRunIds(home: string): string[] {
  return runFolders(home).filter((name) => hasJournal(home, name));
}

/** Oldest first. A run that is queued, or that never wrote a line, has a folder but no journal. */
export function runFolders(home: string): string[] {
  return namesIn(join(home, 'runs'))
    .filter((name) => RUN_ID.test(name))
    .sort();
}

export function hasJournal(home: string, runId: string): boolean {
  return RUN_ID.test(runId) && existsSync(journalFile(home, runId));
}

/** `ref` is a run's id, the start of one, or `last`. */
export function findRunId(home: string, ref: string): string | undefined {
  if (ref !== 'last' && hasJournal(home, ref)) return ref;
  if (ref === 'last') return runFolders(home).findLast((id) => hasJournal(home, id));
  const matches = runFolders(home).filter((id) => ref !== '' && id.startsWith(ref) && hasJournal(home, id));
  if (matches.length < 2) return matches[0];
  throw FabricError.of('usage', {
    type: 'ambiguous_run',
    msg: `${matches.length} runs start with ${JSON.stringify(ref)}.`,
    hint: `Give more of the id. The latest are ${matches.slice(-MAX_LISTED).join(', ')}.`,
  });
}

export function readRun(home: string, runId: string): Journal {
  const file = journalFile(home, runId);
  const journal = readJournal(readFileSync(file), new BlobStore(home), file);
  if (journal.start.run_id !== runId) throw damaged('This is the journal of another run.', { file, line: 1 });
  return journal;
}
