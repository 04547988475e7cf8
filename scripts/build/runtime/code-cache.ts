// V8's bytecode for the build's chunks. It is kept inside `dist/`, so whoever could tamper with it could as
// well change the code. Where that folder is read-only there is no cache, and chunks are compiled each time.
import { createHash } from 'node:crypto';
import { accessSync, constants, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { cachedDataVersionTag, deserialize, serialize } from 'node:v8';
import { Script } from 'node:vm';

interface Entry {
  bytecode: Uint8Array;
  /** V8 compares only the source's length, and trusts the bytecode to be whole. */
  checksum: string;
}

export class CodeCache {
  readonly #folder: string;
  readonly #file: string;
  readonly #entries: Map<string, Entry>;
  readonly #used = new Map<string, { script: Script; source: Buffer }>();
  #hasMissed = false;

  constructor(folder: string) {
    this.#folder = folder;
    this.#file = this.#fileForThisV8();
    this.#entries = readEntries(this.#file);
  }

  compile(name: string, source: Buffer, filename: string): Script {
    const entry = this.#entries.get(name);
    const cachedData =
      entry && entry.checksum === checksumOf(source, entry.bytecode) ? entry.bytecode : undefined;
    const script = new Script(source.toString(), { filename, cachedData });
    if (!cachedData || script.cachedDataRejected) this.#hasMissed = true;
    this.#used.set(name, { script, source });
    return script;
  }

  /** Best done last, since V8 compiles a function only when it is first called. It never throws. */
  save(): void {
    if (!this.#hasMissed || this.#file !== this.#fileForThisV8()) return;
    try {
      mkdirSync(this.#folder, { recursive: true });
      accessSync(this.#folder, constants.W_OK);
      for (const [name, { script, source }] of this.#used) {
        const bytecode = script.createCachedData();
        this.#entries.set(name, { bytecode, checksum: checksumOf(source, bytecode) });
      }
      writeAtomically(this.#file, serialize(this.#entries));
    } catch {
      // The next start is only slower.
    }
  }

  /** The tag covers V8's version and its flags, which a running process may change. */
  #fileForThisV8(): string {
    return join(this.#folder, `${process.arch}-${cachedDataVersionTag()}`);
  }
}

function readEntries(file: string): Map<string, Entry> {
  try {
    const entries = [...(deserialize(readFileSync(file)) as Map<string, Entry>)];
    return new Map(entries.filter(([, { bytecode }]) => bytecode instanceof Uint8Array));
  } catch {
    return new Map();
  }
}

function checksumOf(source: Uint8Array, bytecode: Uint8Array): string {
  return createHash('sha1').update(source).update(bytecode).digest('base64');
}

function writeAtomically(file: string, bytes: Uint8Array): void {
  const draft = join(dirname(file), `${process.pid}.tmp`);
  try {
    writeFileSync(draft, bytes);
    renameSync(draft, file);
  } finally {
    rmSync(draft, { force: true });
  }
}
