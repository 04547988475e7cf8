import { closeSync, fdatasyncSync, fstatSync, ftruncateSync, mkdirSync, openSync } from 'node:fs';
import { dirname } from 'node:path';
import { FabricError } from '../../core/errors/fabric-error.ts';
import { BackgroundSync } from './background-sync.ts';
import type { BlobStore } from './blobs.ts';
import { appendWhole, writeAtomically, writeFailure, writing } from './files.ts';
import { chainHash, formatLine, type Entry, type SpilledEntry, type StartEntry } from './journal-format.ts';

const MAX_LINE_CHARS = 1 << 20;
const MAX_PENDING_CHARS = 1 << 18;

/** A run's one writer. Lines are batched until `flush`, `save` or `sync`, since pure work can be done again. */
export class JournalWriter {
  #head: string;
  #size: number;
  #pending = '';
  #isSynced = false;
  readonly #background: BackgroundSync;
  /** A sync that failed may have lost lines, though the next one succeeds. */
  #fault: FabricError | undefined;
  readonly #descriptor: number;

  /** With `from`, it continues a journal after its last whole line, and drops a torn one. */
  constructor(
    private readonly file: string,
    private readonly blobs: BlobStore,
    from?: { head: string; size: number },
  ) {
    this.#head = from?.head ?? '';
    this.#size = from?.size ?? 0;
    this.#background = new BackgroundSync(file);
    this.#descriptor = writing(file, () => {
      if (!from) mkdirSync(dirname(file), { recursive: true });
      const descriptor = openSync(file, from ? 'a' : 'ax');
      if (from && fstatSync(descriptor).size !== from.size) ftruncateSync(descriptor, from.size);
      return descriptor;
    });
  }

  /** A new journal appears with its first line whole, or not at all. */
  static begin(file: string, blobs: BlobStore, start: StartEntry): JournalWriter {
    const text = JSON.stringify(start);
    const head = chainHash('', text);
    const line = Buffer.from(formatLine(head, text));
    writeAtomically(file, [line], { durable: false });
    return new JournalWriter(file, blobs, { head, size: line.length });
  }

  get head(): string {
    return this.#head;
  }

  append(entry: Entry): void {
    const text = entryText(entry, this.blobs);
    this.#head = chainHash(this.#head, text);
    this.#pending += formatLine(this.#head, text);
    if (this.#pending.length > MAX_PENDING_CHARS) this.flush();
  }

  /** Hands the lines to the system, after which they outlive this process. */
  flush(): void {
    if (!this.#pending) return;
    const bytes = Buffer.from(this.#pending);
    writing(this.file, () => {
      // A lock held from another machine lapses if its holder is silent for long enough.
      if (fstatSync(this.#descriptor).size !== this.#size) {
        const msg = 'Another process has taken over this run.';
        throw FabricError.of('journal', { type: 'run_locked', msg, file: this.file });
      }
      appendWhole(this.#descriptor, this.#size, bytes);
    });
    this.#size += bytes.length;
    this.#pending = '';
    this.#isSynced = false;
  }

  /** Flushes, and sends the lines on to the disk without waiting. `onFault` hears if they do not get there. */
  save(onFault: (error: unknown) => void): void {
    this.flush();
    if (this.#isSynced) return;
    this.#background.request((error) => onFault((this.#fault ??= writeFailure(this.file, error))));
  }

  /** Waits for the disk, after which the lines outlive the machine. */
  sync(): void {
    this.flush();
    if (this.#fault) throw this.#fault;
    try {
      if (!this.#isSynced) fdatasyncSync(this.#descriptor);
    } catch (error) {
      throw (this.#fault = writeFailure(this.file, error));
    }
    this.#isSynced = true;
    this.#background.noteSynced();
  }

  close(): void {
    try {
      this.sync();
    } finally {
      this.#background.close();
      closeSync(this.#descriptor);
    }
  }
}

/** What an entry's line holds: the entry, or if that is too long the hash of a blob that is stored here. */
export function entryText(entry: Entry, blobs: BlobStore): string {
  const text = JSON.stringify(entry);
  // The first line always stays readable, since it says which format the rest is in.
  if (text.length <= MAX_LINE_CHARS || entry.type === 'start') return text;
  return JSON.stringify({ type: 'blob', hash: blobs.put([Buffer.from(text)]) } satisfies SpilledEntry);
}
