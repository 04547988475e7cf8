import { closeSync, fstatSync, openSync, readFileSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { FabricError } from '../../core/errors/fabric-error.ts';
import { errorCode, writeAtomically } from './files.ts';
import { HASH_PATTERN, sha256, sha256OfChunks } from './hash.ts';

const PIECE_BYTES = 1 << 18;

/** Bytes that no caller of the library holds, and so cannot change after they are hashed. */
const unshared = new WeakSet<Uint8Array>();

export interface BlobSource {
  /** The bytes that have this SHA-256. Throws if they are absent or changed. */
  get(hash: string): Uint8Array;
}

export function damaged(
  msg: string,
  place: { file?: string; line?: number } = {},
  hint?: string,
): FabricError {
  return FabricError.of('journal', { type: 'damaged_record', msg, hint, ...place });
}

/** Marks bytes that Heddle read itself: once they are stored, the store hands them on instead of reading its copy. */
export function asUnshared(bytes: Uint8Array): Uint8Array {
  unshared.add(bytes);
  return bytes;
}

function holds(file: string, chunks: readonly Uint8Array[]): boolean {
  try {
    const descriptor = openSync(file, 'r');
    try {
      const size = chunks.reduce((sum, chunk) => sum + chunk.length, 0);
      return fstatSync(descriptor).size === size && chunks.every((chunk) => comesNext(descriptor, chunk));
    } finally {
      closeSync(descriptor);
    }
  } catch {
    return false;
  }
}

/** In pieces, since a second copy of a large file would double a run's memory. */
function comesNext(descriptor: number, expected: Uint8Array): boolean {
  const piece = Buffer.allocUnsafe(Math.min(PIECE_BYTES, expected.length));
  for (let done = 0; done < expected.length;) {
    const count = readSync(descriptor, piece, 0, Math.min(piece.length, expected.length - done), null);
    if (count === 0 || piece.compare(expected, done, done + count, 0, count) !== 0) return false;
    done += count;
  }
  return true;
}

/** Large values, named by their hash and shared by every run in a home. */
export class BlobStore implements BlobSource {
  readonly folder: string;
  /** Each is handed on once, since its taker may change it. */
  readonly #justStored = new Map<string, WeakRef<Uint8Array>>();

  /** `pin` is told of each blob before it is stored, so that pruning can be made to spare it. */
  constructor(
    home: string,
    private readonly pin?: (hash: string) => void,
  ) {
    this.folder = join(home, 'blobs');
  }

  /** `hash` is for a caller that has worked it out already. */
  put(chunks: readonly Uint8Array[], hash = sha256OfChunks(chunks)): string {
    const file = this.fileOf(hash);
    this.pin?.(hash);
    // A damaged copy is replaced, or it would fail every later run on the same file.
    if (!holds(file, chunks)) writeAtomically(file, chunks);
    if (chunks.length === 1 && unshared.delete(chunks[0]!))
      this.#justStored.set(hash, new WeakRef(chunks[0]!));
    return hash;
  }

  get(hash: string): Uint8Array {
    const held = this.#justStored.get(hash)?.deref();
    this.#justStored.delete(hash);
    return held ?? this.#read(hash);
  }

  #read(hash: string): Uint8Array {
    const file = this.fileOf(hash);
    let bytes: Uint8Array;
    try {
      bytes = readFileSync(file);
    } catch (error) {
      if (errorCode(error) === 'ENOENT') throw damaged('A blob that the run needs is missing.', { file });
      throw error;
    }
    if (sha256(bytes) !== hash) throw damaged('A blob no longer has the hash that names it.', { file });
    return bytes;
  }

  fileOf(hash: string): string {
    if (!HASH_PATTERN.test(hash)) throw damaged(`${JSON.stringify(hash)} is not a hash.`);
    return join(this.folder, hash);
  }
}
