import { readFileSync, statfsSync } from 'node:fs';
import { join } from 'node:path';
import { CacheRoom } from './cache-room.ts';
import { writeAtomically } from './files.ts';
import { sha256OfChunks } from './hash.ts';
import { pack, unpack } from './packing.ts';

const MAGIC = Buffer.from('heddle-cache 1\n\0');
const BODY_OFFSET = MAGIC.length + 64;
/** The cache leaves the last of the disk to journals, which matter more. */
const SPARE_BYTES = 64 << 20;
const DEFAULT_MAX_BYTES = 2048 * (1 << 20);

export function stepCacheFolder(home: string): string {
  return join(home, 'cache', 'steps');
}

/** Plain data by key. It never fails: what cannot be read is a miss, and what cannot be written is dropped. */
export class StepCache {
  readonly #room: CacheRoom;

  constructor(
    private readonly home: string,
    maxBytes = DEFAULT_MAX_BYTES,
  ) {
    this.#room = new CacheRoom(stepCacheFolder(home), maxBytes);
  }

  get(key: string): unknown {
    try {
      const file = this.#fileOf(key);
      const bytes = readFileSync(file);
      const body = bytes.subarray(BODY_OFFSET);
      if (!bytes.subarray(0, BODY_OFFSET).equals(headerOf(key, [body]))) return undefined;
      this.#room.markUsed(file);
      return unpack(body);
    } catch {
      return undefined;
    }
  }

  put(key: string, value: unknown): void {
    try {
      const body = pack(value);
      const bytes = body.reduce((sum, chunk) => sum + chunk.length, BODY_OFFSET);
      const { bavail, bsize } = statfsSync(this.home);
      if (!this.#room.takes(bytes) || bavail * bsize < bytes + SPARE_BYTES) return;
      writeAtomically(this.#fileOf(key), [headerOf(key, body), ...body], { durable: false });
      this.#room.charge(bytes);
    } catch {
      // The step is computed again next time.
    }
  }

  #fileOf(key: string): string {
    return join(stepCacheFolder(this.home), key);
  }
}

/** The hash covers the key, so an entry under another's name is refused like a damaged one. */
function headerOf(key: string, body: readonly Uint8Array[]): Buffer {
  return Buffer.concat([MAGIC, Buffer.from(sha256OfChunks([Buffer.from(key), ...body]))]);
}
