import { appendFileSync, existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { withRunLock } from '../../../src/adapters/store/locks.ts';
import { prune } from '../../../src/adapters/store/prune.ts';
import { listRunIds } from '../../../src/adapters/store/runs.ts';
import { blobsOf } from '../../../src/audit/record/open.ts';
import { scriptedModel } from '../../../src/testing.ts';
import { heddle } from '../../support/cli.ts';
import { plan, step, testFabric } from '../../support/fabric.ts';

const DAY_MS = 86_400_000;

async function keptRuns() {
  const fabric = await testFabric();
  const home = join(fabric.cwd, '.heddle');
  const inputs = (x) => ({ data: { bytes: Buffer.from(`x\n${x}\n`), name: 'x.csv' } });
  return {
    ...fabric,
    home,
    inputs,
    on: (x, options) => fabric.run('preview', { inputs: inputs(x), ...options }),
    prune: (options) => prune(home, options, blobsOf),
    hasInput: (result) => existsSync(fabric.blobs.fileOf(result.inputs[0].hash)),
  };
}

test('old runs go, with the blobs that only they need', async () => {
  const { on, prune, hasInput, home } = await keptRuns();
  const [a, b, c] = [await on(1), await on(2), await on(1)];
  const foreseen = prune({ keep: 1, dryRun: true });
  expect(listRunIds(home)).toHaveLength(3);
  expect(prune({ keep: 1 })).toEqual({ ...foreseen, dry_run: false, runs: [a.run_id, b.run_id], blobs: 1 });
  expect([listRunIds(home), hasInput(b), hasInput(c)]).toEqual([[c.run_id], false, true]);
});

test('a run goes only if every rule lets it, and the cache only if asked', async () => {
  const { on, prune, home } = await keptRuns();
  const [a] = [await on(1), await on(2)];
  expect(prune({ keep: 0, before: new Date(Date.now() - DAY_MS) }).runs).toEqual([]);
  expect(prune({ keep: 1, before: new Date(Date.now() + DAY_MS) })).toMatchObject({
    runs: [a.run_id],
    cache_entries: 0,
  });
  expect(prune({ cache: true })).toMatchObject({ runs: [], cache_entries: 4 });
  expect(readdirSync(join(home, 'cache/steps'))).toEqual([]);
});

test('a run that an engine holds stays, though its client is gone', async () => {
  const { on, prune, home } = await keptRuns();
  const [held, other] = [await on(1), await on(2)];
  appendFileSync(join(home, 'runs', held.run_id, 'handed-over.json'), '{}');
  expect(prune({ keep: 0 }).runs).toEqual([other.run_id]);
});

test('a conversation keeps its runs and files until it is ended', async () => {
  const { on, run, prune, home } = await keptRuns();
  await on(1, { conversation: 'c' });
  expect(prune({ keep: 0 })).toMatchObject({ runs: [], held_runs: 1 });
  expect((await run('preview', { conversation: 'c' })).status).toBe('ok');
  expect(prune({ keep: 1, conversations: true }).runs).toEqual([]);
  expect(prune({ keep: 0, conversations: true }).conversations).toEqual(['c']);
  expect([listRunIds(home), readdirSync(join(home, 'blobs'))]).toEqual([[], []]);
});

test("a kept run keeps its earlier turns, even when the conversation's files are gone", async () => {
  const { on, prune, home, hasInput } = await keptRuns();
  const first = await on(1, { conversation: 'c' });
  await on(2, { conversation: 'c' });
  rmSync(join(home, 'conversations'), { recursive: true });
  expect([prune({ keep: 1 }).runs, hasInput(first)]).toEqual([[], true]);
});

test('a running run, and a blob that a starting run has stored, are spared', async () => {
  const { ask, inputs, prune, home, hasInput } = await keptRuns();
  let pruned;
  const model = scriptedModel([
    () => ((pruned = prune({ keep: 0 })), plan(step('look', 'preview'))),
    'Done.',
  ]);
  const result = await ask('Show it', { inputs: inputs(1), model });
  expect([pruned.runs, result.status, hasInput(result)]).toEqual([[], 'ok', true]);
  await withRunLock(home, 'starting', (blobs) => {
    blobs.put([inputs(1).data.bytes]);
    expect([prune({ keep: 0 }).runs, hasInput(result)]).toEqual([[result.run_id], true]);
    return Promise.resolve();
  });
});

test('nothing goes while a kept journal cannot be read', async () => {
  const { on, prune, home, recordOf } = await keptRuns();
  const [, b] = [await on(1), await on(2)];
  appendFileSync(recordOf(b).file, 'not a line\n');
  expect(() => prune({ keep: 1 })).toThrow(`Nothing was removed. The run ${b.run_id} cannot be read`);
  expect(listRunIds(home)).toHaveLength(2);
  expect(prune({ keep: 0 }).runs).toHaveLength(2);
});

test('the command removes nothing unless it is told what', async () => {
  const { on, cwd } = await keptRuns();
  await on(1);
  const command = (...args) => heddle(['runs', 'prune', ...args], { cwd });
  expect(await command()).toMatchObject({ status: 2, stderr: expect.stringContaining('--keep 20') });
  expect(await command('--older-than', '30')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('30d'),
  });
  expect((await command('--keep', '0')).stdout).toMatch(/^Removed 1 run, 2 stored files/);
});

test("tenants' conversations of one id are kept and ended apart", async () => {
  const { on, run, prune, home } = await keptRuns();
  const old = await on(1, { conversation: 'c', tenant: 'a' });
  await on(2, { conversation: 'c', tenant: 'b' });
  expect(prune({ keep: 0 })).toMatchObject({ runs: [], held_runs: 2 });
  expect(prune({ keep: 1, conversations: true }).runs).toEqual([old.run_id]);
  expect(readdirSync(join(home, 'conversations'))).toHaveLength(1);
  expect((await run('preview', { conversation: 'c', tenant: 'b' })).status).toBe('ok');
});
