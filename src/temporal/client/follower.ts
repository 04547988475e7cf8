import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { BlobStore } from '../../adapters/store/blobs.ts';
import { journalFile } from '../../adapters/store/home.ts';
import type { EffectEntry, EndEntry, Entry, SpilledEntry } from '../../adapters/store/journal-format.ts';
import type { Journal } from '../../adapters/store/journal-reader.ts';
import { FabricError } from '../../core/errors/fabric-error.ts';
import type { EffectPort } from '../../core/runtime/effects.ts';

const NEWLINE = 0x0a;

/** Reads a journal as another process writes it. Its chain is checked when it is whole. */
export class Follower {
  end: EndEntry | undefined;
  #size: number;
  readonly #file: string;
  readonly #blobs: BlobStore;
  readonly #effects: Map<string, EffectEntry>;
  readonly #waiting = new Map<string, () => void>();

  constructor(home: string, { start, effects, size, end }: Journal) {
    this.#file = journalFile(home, start.run_id);
    this.#blobs = new BlobStore(home);
    this.#effects = new Map(effects);
    this.#size = size;
    this.end = end;
  }

  /** Answers each effect once it is recorded. */
  readonly port: EffectPort = {
    perform: async ({ path }) => {
      if (!this.#effects.has(path) && !this.end)
        await new Promise<void>((wake) => this.#waiting.set(path, wake));
      const entry = this.#effects.get(path);
      if (entry) return entry.outcome as never;
      const category = this.end?.outcome.status === 'paused' ? 'paused' : 'cancelled';
      throw FabricError.of(category, { type: category, msg: 'The record ends here.' });
    },
  };

  catchUp(): void {
    for (const line of this.#newLines()) {
      let { entry } = JSON.parse(line) as { entry: Entry | SpilledEntry };
      if (entry.type === 'blob')
        entry = JSON.parse(Buffer.from(this.#blobs.get(entry.hash)).toString()) as Entry;
      if (entry.type === 'end') this.end = entry;
      if (entry.type !== 'effect') continue;
      this.#effects.set(entry.path, entry);
      this.#waiting.get(entry.path)?.();
      this.#waiting.delete(entry.path);
    }
    if (this.end) for (const wake of this.#waiting.values()) wake();
  }

  #newLines(): string[] {
    const descriptor = openSync(this.#file, 'r');
    try {
      const room = Buffer.alloc(Math.max(0, fstatSync(descriptor).size - this.#size));
      const bytes = room.subarray(0, readSync(descriptor, room, 0, room.length, this.#size));
      const whole = bytes.subarray(0, bytes.lastIndexOf(NEWLINE) + 1);
      this.#size += whole.length;
      return whole.toString().split('\n').slice(0, -1);
    } finally {
      closeSync(descriptor);
    }
  }
}
