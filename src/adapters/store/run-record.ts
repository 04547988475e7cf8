import { damaged, type BlobSource } from './blobs.ts';
import { readJournal, type Journal } from './journal-reader.ts';
import { RUN_ID } from './runs.ts';
import type { RunOutcome } from '../../core/contracts/run.ts';
import type { FabricSpec } from '../../core/contracts/settings.ts';
import { isObject } from '../../core/values/json.ts';
import { checkShapes } from './journal-shape.ts';

/** A stored run whose chain holds. Only `verify` says whether what it records is true. */
export interface RunRecord {
  id: string;
  /** The journal's place, for messages. */
  file: string;
  /** The journal as it is stored. */
  bytes: Uint8Array;
  journal: Journal;
  spec: FabricSpec;
  blobs: BlobSource;
  /** Absent for a run that crashed, or is still going. */
  outcome: RunOutcome | undefined;
  /** Another run from the same home or bundle, such as an earlier turn of the conversation. */
  earlier(runId: string): RunRecord | undefined;
}

/** Where runs are kept: a home, or a bundle. */
export interface Shelf {
  blobs: BlobSource;
  journalOf(runId: string): { bytes: Uint8Array; file: string } | undefined;
}

export function readRecord(shelf: Shelf, id: string): RunRecord | undefined {
  const stored = RUN_ID.test(id) ? shelf.journalOf(id) : undefined;
  if (!stored) return undefined;
  const { bytes, file } = stored;
  const { blobs } = shelf;
  const journal = readJournal(bytes, blobs, file);
  checkShapes(journal.entries, file);
  if (journal.start.run_id !== id) throw damaged('This is the journal of another run.', { file, line: 1 });
  return {
    id,
    file,
    bytes,
    journal,
    spec: readSpec(blobs, journal.start.spec, file),
    blobs,
    outcome: journal.end?.outcome,
    earlier: (runId) => readRecord(shelf, runId),
  };
}

/** The spec that a run started with. `file` names its journal in errors. */
export function readSpec(blobs: BlobSource, hash: string, file: string): FabricSpec {
  const bytes = blobs.get(hash);
  try {
    const spec: unknown = JSON.parse(Buffer.from(bytes).toString());
    if (isObject(spec)) return spec as unknown as FabricSpec;
  } catch {
    // Reported below, like any other text that is not a spec.
  }
  throw damaged("The blob that should hold the fabric's spec does not.", { file, line: 1 });
}

/** Every blob that a run needs. */
export function blobsOf({ start, effects, spilled }: Journal): string[] {
  const read = [...effects.values()].flatMap(({ kind, outcome }) =>
    kind === 'read' && 'value' in outcome && 'hash' in outcome.value ? [outcome.value.hash] : [],
  );
  return [...new Set([start.spec, ...start.request.inputs.map(({ hash }) => hash), ...read, ...spilled])];
}
