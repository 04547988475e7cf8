import { readFileSync, truncateSync } from 'node:fs';
import { expect, test } from 'vitest';
import { BlobStore } from '../../src/adapters/store/blobs.ts';
import { journalFile } from '../../src/adapters/store/home.ts';
import { JournalWriter } from '../../src/adapters/store/journal-writer.ts';
import { readRun } from '../../src/adapters/store/runs.ts';
import { withSdk } from '../../src/temporal/problems.ts';
import { appendAt } from '../../src/temporal/worker/append.ts';
import { tempFolder } from '../support/files.ts';

const effect = (path, value = 'é') => ({ type: 'effect', path, kind: 'tool', outcome: { value } });

function begin() {
  const home = tempFolder();
  const [file, blobs] = [journalFile(home, 'run'), new BlobStore(home)];
  const writer = JournalWriter.begin(file, blobs, { type: 'start', format: 1, run_id: 'run' });
  const append = (after, ...entries) => appendAt(file, blobs, after, entries);
  return { file, writer, append, start: readRun(home, 'run'), read: () => readRun(home, 'run') };
}

test("a worker's lines are those of the embedded writer, long ones too", () => {
  const entries = [effect('a'), effect('b', 'x'.repeat(1 << 20))];
  const [embedded, remote] = [begin(), begin()];
  for (const entry of entries) embedded.writer.append(entry);
  for (const { writer } of [embedded, remote]) writer.close();
  remote.append(remote.start, ...entries);
  expect(readFileSync(remote.file, 'utf8')).toBe(readFileSync(embedded.file, 'utf8'));
});

test('an append may be repeated after any part of it, or after later ones', () => {
  const { file, writer, append, start, read } = begin();
  writer.close();
  const first = append(start, effect('a'), effect('b'));
  for (const size of [start.size, start.size + 1, first.size - 1, first.size]) {
    truncateSync(file, size);
    expect(append(start, effect('a'), effect('b'))).toEqual(first);
  }
  const second = append(first, effect('c'));
  append(start, effect('a'), effect('b'));
  expect(read()).toMatchObject(second);
  expect([...read().effects.keys()]).toEqual(['a', 'b', 'c']);
});

test("an append never overwrites another writer's lines", () => {
  const { writer, append, start, read } = begin();
  writer.append(effect('theirs'));
  writer.close();
  expect(() => append(start, effect('ours'))).toThrow('taken over');
  expect([...read().effects.keys()]).toEqual(['theirs']);
});

test('a missing SDK is reported with the line that installs it', async () => {
  const missing = Object.assign(new Error("Cannot find package '@temporalio/client'"), {
    code: 'ERR_MODULE_NOT_FOUND',
  });
  const error = await withSdk(() => Promise.reject(missing)).catch((thrown) => thrown);
  expect(error.details[0].hint).toContain('npm install @temporalio/activity @temporalio/client');
});
