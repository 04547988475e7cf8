import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { asUnshared, BlobStore } from '../../../src/adapters/store/blobs.ts';

const home = mkdtempSync(join(tmpdir(), 'heddle-blobs-'));
const blobs = new BlobStore(home);
afterAll(() => rmSync(home, { recursive: true }));

test('unshared bytes are handed on once, and what their taker does to them harms nobody', () => {
  const bytes = asUnshared(Buffer.from('abc'));
  const hash = blobs.put([bytes]);
  expect(blobs.get(hash)).toBe(bytes);
  bytes.fill(0);
  expect(String(blobs.get(hash))).toBe('abc');
});

test("a caller's bytes may change once they are stored", () => {
  const bytes = Buffer.from('def');
  const hash = blobs.put([bytes]);
  bytes.fill(0);
  expect(String(blobs.get(hash))).toBe('def');
});

test.each([
  ['changed in its last byte', (bytes) => Buffer.from(bytes).fill(0, bytes.length - 1)],
  ['cut short', (bytes) => bytes.subarray(0, -1)],
  ['too long', (bytes) => Buffer.concat([bytes, Buffer.of(0)])],
])('a large copy that is %s is replaced', (_, spoil) => {
  const bytes = Buffer.alloc(600_000, 'seven ,');
  const chunks = [bytes.subarray(0, 5), bytes.subarray(5)];
  const file = blobs.fileOf(blobs.put(chunks));
  writeFileSync(file, spoil(bytes));
  blobs.put(chunks);
  expect(readFileSync(file).equals(bytes)).toBe(true);
});
