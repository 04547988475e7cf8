import { isUtf8 } from 'node:buffer';
import { FabricError } from '../../core/errors/fabric-error.ts';
import { isObject } from '../../core/values/json.ts';
import { damaged, type BlobSource } from './blobs.ts';
import {
  chainHash,
  JOURNAL_FORMAT,
  type EffectEntry,
  type EndEntry,
  type Entry,
  type SpilledEntry,
  type StartEntry,
} from './journal-format.ts';
import { RequestRestorer } from './shared-requests.ts';

const LINE = /^\{"hash":"([0-9a-f]{64})","entry":([^]*)\}$/;
const NEWLINE = 0x0a;

export interface Journal {
  start: StartEntry;
  entries: Entry[];
  /** By path. */
  effects: Map<string, EffectEntry>;
  /** Absent unless the last line closes the run. */
  end: EndEntry | undefined;
  head: string;
  /** The bytes that the whole lines take. Any after them are a line that was cut off. */
  size: number;
  isTorn: boolean;
  /** The blobs that hold entries too long for a line. */
  spilled: string[];
}

/** Reads a journal and checks its chain. `file` names it in errors. */
export function readJournal(bytes: Uint8Array, blobs: BlobSource, file: string): Journal {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const entries: Entry[] = [];
  const effects = new Map<string, EffectEntry>();
  const spilled: string[] = [];
  const requests = new RequestRestorer();
  let head = '';
  let size = 0;
  for (let end = buffer.indexOf(NEWLINE); end >= 0; size = end + 1, end = buffer.indexOf(NEWLINE, size)) {
    const place = { file, line: entries.length + 1 };
    const line = buffer.subarray(size, end);
    const [, hash, text = ''] = (isUtf8(line) && LINE.exec(line.toString())) || [];
    if (hash !== chainHash(head, text)) {
      throw damaged(
        'This line does not follow from the one before: it was changed, or a line was lost.',
        place,
      );
    }
    head = hash;
    let entry = parseEntry(text, place);
    if (entry.type === 'blob') {
      spilled.push(entry.hash);
      entry = parseEntry(Buffer.from(blobs.get(entry.hash)).toString(), place);
    }
    if (entries.length === 0) checkFormat(entry, file);
    if (entry.type === 'blob' || !mayFollow(entries.at(-1), entry, effects)) {
      throw damaged('This line is out of place.', place);
    }
    const whole = requests.restore(entry);
    if (!whole) throw damaged('This request does not fit the one that it builds on.', place);
    entries.push(whole);
    if (whole.type === 'effect') effects.set(whole.path, whole);
  }
  const [start] = entries;
  if (start?.type !== 'start') throw damaged('The journal has no whole first line.', { file });
  const last = entries.at(-1);
  return {
    start,
    entries,
    effects,
    end: last?.type === 'end' ? last : undefined,
    head,
    size,
    isTorn: size < buffer.length,
    spilled,
  };
}

function parseEntry(text: string, place: { file: string; line: number }): Entry | SpilledEntry {
  try {
    const entry: unknown = JSON.parse(text);
    if (isObject(entry) && typeof entry.type === 'string') return entry as unknown as Entry | SpilledEntry;
  } catch {
    // Reported below, like any other text that is not an entry.
  }
  throw damaged('This line is not an entry.', place);
}

function checkFormat(entry: Entry | SpilledEntry, file: string): void {
  if (entry.type !== 'start' || entry.format === JOURNAL_FORMAT) return;
  const msg = `The run is stored in format ${String(entry.format)}, and this version reads format ${JOURNAL_FORMAT}.`;
  throw FabricError.of('journal', { type: 'unknown_format', msg, hint: 'Upgrade Heddle.', file, line: 1 });
}

function mayFollow(
  previous: Entry | undefined,
  entry: Entry,
  effects: ReadonlyMap<string, EffectEntry>,
): boolean {
  if (!previous) return entry.type === 'start';
  if (previous.type === 'end') return entry.type === 'resume';
  if (entry.type === 'effect') return !effects.has(entry.path);
  return entry.type === 'end' || entry.type === 'resume';
}
