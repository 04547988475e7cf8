import { existsSync, statSync } from 'node:fs';
import { zipSync, type Zippable } from 'fflate';
import { writeAtomically } from '../../adapters/store/files.ts';
import { sha256 } from '../../adapters/store/hash.ts';
import { isUnfinished } from '../../core/contracts/run.ts';
import { FabricError, messageOf } from '../../core/errors/fabric-error.ts';
import { distrusting } from '../record/distrust.ts';
import { citedRuns } from '../record/earlier.ts';
import { blobsOf, type RunRecord } from '../../adapters/store/run-record.ts';
import type { Exported } from './exported.ts';
import {
  blobName,
  journalName,
  MANIFEST,
  manifestText,
  MAX_UNPACKED_BYTES,
} from '../../adapters/store/bundle/format.ts';
import { openBundle } from '../../adapters/store/bundle/read.ts';

/** Zip keeps local times. A fixed one makes the same run give the same bytes anywhere. */
const FIXED_TIME = '2000-01-01T12:00:00';
const QUICK_FROM_BYTES = 1 << 24;

/** Writes a run, the earlier runs that it cites, and their blobs as one file. */
export function exportRecord(record: RunRecord, file: string): Exported {
  refuseToReplace(file);
  const runs = distrusting([record], () => withCitedRuns(record));
  const zip = pack(
    record.id,
    distrusting(runs, () => filesOf(runs)),
  );
  try {
    writeAtomically(file, [zip]);
  } catch (error) {
    const msg = `The bundle cannot be written: ${messageOf((error as Error).cause ?? error)}.`;
    throw FabricError.of('usage', { type: 'cannot_write', msg, file });
  }
  const inputs = runs.flatMap(({ journal }) => journal.start.request.inputs);
  return {
    file,
    bytes: zip.length,
    run_id: record.id,
    head: record.journal.head,
    earlier_runs: runs.slice(1).map(({ id }) => id),
    inputs: [...new Set(inputs.map((input) => input.file ?? input.name))],
  };
}

function withCitedRuns(record: RunRecord): RunRecord[] {
  const runs = new Map([[record.id, record]]);
  // Which turns an unfinished run will cite is not yet known.
  if (!record.outcome || isUnfinished(record.outcome)) {
    const turns = record.journal.start.request.conversation?.turns ?? [];
    for (const run of turns.flatMap(({ run_id: id }) => record.earlier(id) ?? [])) runs.set(run.id, run);
  }
  for (const citing of runs.values()) for (const { run } of citedRuns(citing)) runs.set(run.id, run);
  return [...runs.values()];
}

function filesOf(runs: readonly RunRecord[]): Map<string, Uint8Array> {
  const files = new Map<string, Uint8Array>();
  let total = 0;
  const add = (name: string, read: () => Uint8Array): void => {
    if (files.has(name)) return;
    const bytes = read();
    files.set(name, bytes);
    total += bytes.length;
    if (total <= MAX_UNPACKED_BYTES) return;
    const msg = `The run holds more than the ${MAX_UNPACKED_BYTES} bytes that a bundle can.`;
    throw FabricError.of('usage', { type: 'limit_exceeded', msg, hint: 'Copy its HEDDLE_HOME instead.' });
  };
  for (const { id, bytes, journal, blobs } of runs) {
    add(journalName(id), () => bytes);
    for (const hash of blobsOf(journal)) add(blobName(hash), () => blobs.get(hash));
  }
  return files;
}

function pack(runId: string, files: ReadonlyMap<string, Uint8Array>): Uint8Array {
  const hashes = new Map([...files].map(([name, bytes]) => [name, sha256(bytes)]));
  const entries: Zippable = { [MANIFEST]: Buffer.from(manifestText(runId, hashes)) };
  for (const [name, bytes] of files)
    entries[name] = [bytes, { level: bytes.length < QUICK_FROM_BYTES ? 6 : 1 }];
  return zipSync(entries, { mtime: FIXED_TIME });
}

/** A slip in the file's name must not cost the user their data. */
function refuseToReplace(file: string): void {
  if (!existsSync(file) || (statSync(file).isFile() && isBundle(file))) return;
  const msg = 'This exists already, and is not a bundle.';
  throw FabricError.of('usage', { type: 'file_exists', msg, hint: 'Choose another name.', file });
}

function isBundle(file: string): boolean {
  try {
    openBundle(file);
    return true;
  } catch {
    return false;
  }
}
