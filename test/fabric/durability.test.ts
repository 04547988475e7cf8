import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { JournalWriter } from '../../src/adapters/store/journal-writer.ts';
import { agent, tool, workflow, z } from '../../src/builder.ts';
import { testFabric } from '../support/fabric.ts';
import { tempFolder } from '../support/files.ts';
import { orders } from './programs/orders.ts';

/** The kind of each journal line that was written, how many are on disk, and the background syncs to end. */
const disk = { written: [], safe: 0, syncs: [], closed: [] };

const { writeSync, close } = fs;
const WATCHED = {
  writeSync(descriptor, bytes, ...rest) {
    const lines = String(bytes).matchAll(/"entry":\{"type":"(\w+)"(?:,"path":"[^"]*","kind":"(\w+)")?/g);
    for (const [, type, kind] of lines) disk.written.push(kind ?? type);
    return writeSync(descriptor, bytes, ...rest);
  },
  fdatasyncSync: () => void (disk.safe = disk.written.length),
  fdatasync: (descriptor, end) => void disk.syncs.push({ descriptor, end }),
  close: (descriptor, done) => (disk.closed.push(descriptor), close(descriptor, done)),
};

// A module mock would miss the store, which another test file may have loaded already.
beforeEach(() => {
  Object.assign(disk, { written: [], safe: 0, syncs: [], closed: [] });
  for (const [name, watched] of Object.entries(WATCHED)) vi.spyOn(fs, name).mockImplementation(watched);
  syncBuiltinESMExports();
});

afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
  syncBuiltinESMExports();
});

const unsafe = () => disk.written.slice(disk.safe);

/** A model that calls `pay` once and then replies. */
function paying(onCall, run) {
  const pay = tool({ name: 'pay', description: 'Pays.', input: z.object({}), run });
  const program = workflow({ name: 'paying' })
    .step('a', agent({ prompt: 'Pay.', tools: [pay] }))
    .build();
  const complete = async ({ messages }) => {
    const isFirst = messages.at(-1).role === 'user';
    await onCall(isFirst);
    const calls = isFirst ? [{ id: 'c', name: 'pay', arguments: '{}' }] : [];
    const usage = { input_tokens: 1, output_tokens: 1, cost_usd: 0 };
    return { usage, reply: { text: 'Paid.', tool_calls: calls, finish_reason: 'stop' } };
  };
  return [program, { model: { complete } }];
}

test('a tool waits for the disk, and a model only for the system', async () => {
  const seen = [];
  const fabric = await testFabric();
  const run = await fabric.run(
    ...paying(
      (isFirst) => isFirst || seen.push(['model', unsafe()]),
      () => seen.push(['tool', disk.written.includes('model'), unsafe()]),
    ),
  );
  expect(run.status).toBe('ok');
  expect(seen).toEqual([
    ['tool', true, []],
    ['model', ['tool']],
  ]);
  expect([disk.written.at(-1), unsafe()]).toEqual(['end', []]);
});

test('a pause and an answer are on disk before anything follows', async () => {
  const fabric = await testFabric();
  const seen = [];
  const program = orders();
  program.functions.sum = () => seen.push([disk.written.at(-1), unsafe()]);
  const paused = await fabric.run(program, { payload: 1 });
  expect([paused.status, disk.written.at(-1), unsafe()]).toEqual(['paused', 'end', []]);
  await fabric.resume(paused.run_id, { answer: 2 });
  expect(seen.at(-1)).toEqual(['answer', []]);
});

test('a background sync that fails cuts the run short', async () => {
  const fabric = await testFabric();
  const fail = async () => {
    await vi.waitUntil(() => disk.syncs.length > 0, { interval: 5, timeout: 20_000 });
    disk.syncs[0].end(Object.assign(new Error(), { code: 'ENOSPC' }));
    await new Promise(() => {});
  };
  const run = fabric.run(
    ...paying(
      (isFirst) => isFirst || fail(),
      () => 1,
    ),
  );
  await expect(run).rejects.toMatchObject({ category: 'journal', details: [{ type: 'disk_full' }] });
});

function saving() {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] });
  const writer = new JournalWriter(`${tempFolder()}/journal.jsonl`, undefined);
  return { writer, save: () => (writer.append({ type: 'resume' }), writer.save(expect.unreachable)) };
}

test('a burst shares a background sync, which starts 10 ms after the last', () => {
  const { writer, save } = saving();
  for (let count = 0; count < 3; count++) save();
  vi.advanceTimersByTime(9);
  expect([disk.written.length, disk.syncs.length]).toEqual([3, 0]);
  vi.advanceTimersByTime(1);
  disk.syncs[0].end(null);
  save();
  writer.sync();
  vi.advanceTimersByTime(100);
  expect(disk.syncs).toHaveLength(1);
  save();
  expect(disk.syncs).toHaveLength(2);
  disk.syncs[1].end(null);
  save();
  writer.close();
  expect([unsafe(), vi.getTimerCount()]).toEqual([[], 0]);
});

test('one background sync is in flight, another follows it, and its descriptor outlives it', () => {
  const { writer, save: saveNow } = saving();
  const save = () => (vi.advanceTimersByTime(10), saveNow());
  for (let count = 0; count < 3; count++) save();
  expect([disk.written.length, disk.syncs.length]).toEqual([3, 1]);
  disk.syncs[0].end(null);
  disk.syncs[1].end(null);
  expect(disk.syncs).toHaveLength(2);
  save();
  writer.close();
  expect([unsafe(), disk.closed]).toEqual([[], []]);
  disk.syncs[2].end(null);
  expect(disk.closed).toEqual([disk.syncs[2].descriptor]);
});
