import { appendFileSync, rmSync, statSync, truncateSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { namesIn, STORED_NAME } from './files.ts';

/** An entry is charged whole blocks, which also bounds how many there are. */
export const BLOCK_BYTES = 32 << 10;
/** Evicting well below the cap makes it rare. */
const SHARE_KEPT = 0.75;

const blocksOf = (bytes: number): number => Math.ceil(bytes / BLOCK_BYTES);

/**
 * Keeps a folder under a size, by removing the files that were least recently used. A tally file grows by
 * a byte for each block that is added: processes can append to it at once, and none need list the folder.
 */
export class CacheRoom {
  readonly #tally: string;
  readonly #maxBlocks: number;

  constructor(
    private readonly folder: string,
    maxBytes: number,
  ) {
    this.#tally = `${folder}.tally`;
    this.#maxBlocks = blocksOf(maxBytes);
  }

  /** Whether a file of this size would outlast an eviction. */
  takes(bytes: number): boolean {
    return blocksOf(bytes) <= this.#maxBlocks * SHARE_KEPT;
  }

  markUsed(file: string): void {
    const now = new Date();
    try {
      utimesSync(file, now, now);
    } catch {
      // A cache that is only readable is still of use.
    }
  }

  charge(bytes: number): void {
    const blocks = blocksOf(bytes);
    appendFileSync(this.#tally, new Uint8Array(blocks));
    const { size } = statSync(this.#tally);
    // A new tally knows nothing of what the folder already holds.
    if (size > this.#maxBlocks || size === blocks) truncateSync(this.#tally, this.#evict());
  }

  /** Returns how many blocks are left. */
  #evict(): number {
    const files = namesIn(this.folder).flatMap((name) => {
      const file = join(this.folder, name);
      const stat = STORED_NAME.test(name) && statSync(file, { throwIfNoEntry: false });
      return stat ? [{ file, blocks: blocksOf(stat.size), usedAt: stat.mtimeMs }] : [];
    });
    let left = files.reduce((sum, { blocks }) => sum + blocks, 0);
    for (const { file, blocks } of files.sort((a, b) => a.usedAt - b.usedAt)) {
      if (left <= this.#maxBlocks * SHARE_KEPT) break;
      rmSync(file, { force: true });
      left -= blocks;
    }
    return left;
  }
}
