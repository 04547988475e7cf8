import { closeSync, fdatasyncSync, ftruncateSync, mkdirSync, openSync, readSync } from 'node:fs';
import { dirname } from 'node:path';
import { appendWhole, errorCode, writing } from '../../adapters/store/files.ts';
import { sha256 } from '../../adapters/store/hash.ts';
import { parseNote, NOTE_FORMAT } from '../../adapters/store/notes.ts';
import type { RunEvent } from '../../core/contracts/events.ts';
import type { RunResult } from '../../core/contracts/run.ts';
import { publicEvent } from './public-event.ts';
import type { NumberedEvent } from './service.ts';

const BATCH_BYTES = 1 << 16;
const NEWLINE = 0x0a;

/** Reads a log from its start, a little at a time. It holds no file open between batches. */
export class EventReader {
  /** The bytes that the whole lines read so far take. */
  offset = 0;

  constructor(private readonly file: string) {}

  /** Undefined when no whole line is left. */
  next(): NumberedEvent[] | undefined {
    const from = this.offset;
    const batch: NumberedEvent[] = [];
    for (const line of this.#wholeLines().toString().split('\n').slice(0, -1)) {
      const numbered = parseLine(line);
      if (!numbered) break;
      if (this.offset === 0) parseNote(line, this.file);
      else batch.push(numbered);
      this.offset += Buffer.byteLength(line) + 1;
    }
    return this.offset > from ? batch : undefined;
  }

  #wholeLines(): Buffer {
    let descriptor: number;
    try {
      descriptor = openSync(this.file, 'r');
    } catch (error) {
      if (errorCode(error) === 'ENOENT') return Buffer.alloc(0);
      throw error;
    }
    try {
      for (let size = BATCH_BYTES; ; size *= 4) {
        const buffer = Buffer.allocUnsafe(size);
        const read = buffer.subarray(0, readSync(descriptor, buffer, 0, size, this.offset));
        const end = read.lastIndexOf(NEWLINE) + 1;
        if (end > 0 || read.length < size) return read.subarray(0, end);
      }
    } finally {
      closeSync(descriptor);
    }
  }
}

/** Numbers and stores a run's events. A resumed run tells its story again, and only what is new is added. */
export class EventLog {
  readonly #descriptor: number;
  /** How often each event is in the log, and has not come again yet. */
  readonly #told = new Map<string, number>();
  #last: NumberedEvent | undefined;
  #size: number;

  constructor(
    private readonly file: string,
    private readonly onLogged: (event: RunEvent) => void,
  ) {
    const reader = new EventReader(file);
    for (let batch = reader.next(); batch; batch = reader.next()) {
      for (const { event } of batch) this.#told.set(identityOf(event), this.#timesTold(event) + 1);
      this.#last = batch.at(-1) ?? this.#last;
    }
    this.#size = reader.offset;
    this.#descriptor = writing(file, () => {
      mkdirSync(dirname(file), { recursive: true });
      return openSync(file, 'a');
    });
    writing(file, () => ftruncateSync(this.#descriptor, this.#size));
  }

  add(given: RunEvent): void {
    // These wait for `finish`, when the result that they announce can be read.
    if (given.type === 'paused' || given.type === 'run_finished') return;
    const event = publicEvent(given);
    const times = this.#told.size > 0 && event.type !== 'run_resumed' ? this.#timesTold(event) : 0;
    if (times > 0) this.#told.set(identityOf(event), times - 1);
    else this.#append([event]);
  }

  finish({ run_id, status, usage, pending }: RunResult): void {
    const finished: RunEvent = { type: 'run_finished', run_id, status, usage };
    if (this.#last && identityOf(this.#last.event) === identityOf(finished)) return;
    this.#append(pending ? [{ type: 'paused', run_id, pending }, finished] : [finished]);
    writing(this.file, () => fdatasyncSync(this.#descriptor));
  }

  close(): void {
    closeSync(this.#descriptor);
  }

  #timesTold(event: RunEvent): number {
    return this.#told.get(identityOf(event)) ?? 0;
  }

  #append(events: RunEvent[]): void {
    const numbered = events.map((event, index) => ({ seq: (this.#last?.seq ?? 0) + index + 1, event }));
    const lines = this.#size === 0 ? [{ format: NOTE_FORMAT }, ...numbered] : numbered;
    const bytes = Buffer.from(lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
    writing(this.file, () => appendWhole(this.#descriptor, this.#size, bytes));
    this.#size += bytes.length;
    this.#last = numbered.at(-1);
    events.forEach((event) => this.onLogged(event));
  }
}

/** A power cut can leave a line of zeros. The log ends before it. */
function parseLine(line: string): NumberedEvent | undefined {
  try {
    return JSON.parse(line) as NumberedEvent;
  } catch {
    return undefined;
  }
}

function identityOf(event: RunEvent): string {
  return sha256(JSON.stringify(event.type === 'model_finished' ? event.call : event));
}
