import { existsSync, mkdtempSync, readdirSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { BLOCK_BYTES } from '../../../src/adapters/store/cache-room.ts';
import { StepCache, stepCacheFolder } from '../../../src/adapters/store/step-cache.ts';

const keyOf = (number) => String(number).padStart(64, '0');

/** A cache of eight blocks, full of entries 0 to 7, of which 0 is the oldest. */
function fullCache() {
  const home = mkdtempSync(join(tmpdir(), 'heddle-cache-'));
  onTestFinished(() => rmSync(home, { recursive: true }));
  const folder = stepCacheFolder(home);
  const open = () => new StepCache(home, 8 * BLOCK_BYTES);
  for (let number = 0; number < 8; number++) {
    open().put(keyOf(number), number);
    utimesSync(join(folder, keyOf(number)), number + 1, number + 1);
  }
  return { folder, open, kept: () => readdirSync(folder).map(Number).sort() };
}

test('past its cap, the least recently used entries go until three quarters are left', () => {
  const { open, kept } = fullCache();
  expect(kept()).toHaveLength(8);
  expect(open().get(keyOf(0))).toBe(0);
  open().put(keyOf(8), 8);
  expect(kept()).toEqual([0, 4, 5, 6, 7, 8]);
  open().put(keyOf(9), 9);
  expect(kept()).toHaveLength(7);
});

test('a large entry counts for its size, and one too large to stay evicts nothing', () => {
  const { open, kept } = fullCache();
  open().put(keyOf(8), new Uint8Array(6 * BLOCK_BYTES));
  expect(kept()).toEqual([0, 1, 2, 3, 4, 5, 6, 7]);
  open().put(keyOf(9), new Uint8Array(4.5 * BLOCK_BYTES));
  expect(kept()).toEqual([7, 9]);
});

test('a lost tally is counted again, and a file that is no entry is left alone', () => {
  const { folder, open } = fullCache();
  const notes = join(folder, 'notes.txt');
  writeFileSync(notes, '');
  utimesSync(notes, 0, 0);
  rmSync(`${folder}.tally`);
  open().put(keyOf(8), 8);
  expect([open().get(keyOf(2)), open().get(keyOf(3)), existsSync(notes)]).toEqual([undefined, 3, true]);
});
