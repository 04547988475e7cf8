import { writeFileSync } from 'node:fs';
import { afterAll, describe, expect, test, vi } from 'vitest';
import { sha256 } from '../../src/adapters/store/hash.ts';
import { inUse } from '../../src/adapters/store/locks.ts';
import { openRun } from '../../src/audit/stored-run.ts';
import { pooledFabric } from '../serve/threads/pooled.ts';
import { plan, stepAt, step } from '../support/fabric.ts';

const inputs = { data: 'sales.csv' };
const act = (params, rest) => step('act', 'act', params, rest);
const faultOf = (result) => stepAt(result, 'act').error.details[0];

describe('with one thread', async () => {
  const fabric = await pooledFabric({ threads: 1, threadMemoryBytes: 96 << 20 }, afterAll);
  const { embedded, pool, at } = fabric;
  const verify = async ({ run_id: id }) => (await openRun(id, { cwd: embedded.cwd, env: {} })).verify();

  test('a run has the effects of the embedded engine, and is audited in a thread', async () => {
    const ask = (engine) => engine.ask('What is the mean amount by group?', { inputs, cache: false });
    const [threaded, plain] = [await ask(fabric), await ask(embedded)];
    const effects = (result) =>
      [...embedded.recordOf(result).effects.values()]
        .filter(({ kind }) => kind !== 'clock')
        .map(({ at, ms, ...entry }) => JSON.stringify(entry))
        .sort();
    expect(threaded.errors).toEqual([]);
    expect(effects(threaded)).toEqual(effects(plain));
    expect(await pool.audit(threaded.run_id, 'verify')).toMatchObject({ ok: true, notes: [] });
    expect((await pool.audit(threaded.run_id, 'why', '20')).matches[0].value).toBe(20);
    await expect(pool.audit('absent', 'why', '1')).rejects.toMatchObject({ category: 'usage' });
  });

  test.each([
    ['hoard', 'out_of_memory', '96 MiB'],
    // Node aborts the thread's process here, and prints why.
    ['leap', 'out_of_memory', '96 MiB'],
    ['throwLater', 'thread_crashed', 'Too late.'],
    ['rejectLater', 'thread_crashed', 'Unheard.'],
  ])('a step that does %s fails as %s, and its run verifies', async (how, type, hint) => {
    const { replaced } = pool.stats();
    const result = await fabric.run(plan(act({ how })));
    expect(faultOf(result)).toMatchObject({ type, hint: expect.stringContaining(hint) });
    expect(pool.stats().replaced).toBe(replaced + 1);
    expect(await verify(result)).toMatchObject({ ok: true, notes: [expect.stringContaining('did not run')] });
  });

  test('runs that shared a thread with process.exit go on, with their values and their keys', async () => {
    const paying = fabric.run('payer', { instruction: at('paid') });
    const steps = [
      act({ mark: at('waits'), until: at('paid') }),
      step('sum', 'summary', {}, { depends_on: ['act'] }),
    ];
    const summing = fabric.run(plan(...steps), { inputs, cache: false });
    await Promise.all([fabric.appears('paid.keys'), fabric.appears('waits')]);
    expect(faultOf(await fabric.run(plan(act({ how: 'exit' })))).type).toBe('thread_exited');
    await vi.waitUntil(() => fabric.linesOf('paid.keys').length === 2, 50_000);
    writeFileSync(at('paid'), '');
    const [paid, summed] = await Promise.all([paying, summing]);
    expect([paid.errors, summed.errors]).toEqual([[], []]);
    expect(new Set(fabric.linesOf('paid.keys')).size).toBe(1);
    expect(await verify(summed)).toMatchObject({ ok: true, notes: [], checked: { inputs: 1, steps: 2 } });
  });

  test('a loop ends with its own timeout', async () => {
    const { replaced } = pool.stats();
    const result = await fabric.run(plan(act({ how: 'loop' }, { timeout_ms: 500 })));
    expect(faultOf(result).type).toBe('timed_out');
    await vi.waitUntil(() => pool.stats().replaced > replaced, 50_000);
    expect((await verify(result)).ok).toBe(true);
  });

  test('a reader that loops ends when its run is cancelled', async () => {
    const stop = new AbortController();
    const data = { bytes: Buffer.from('x'), name: 'a.endless' };
    const reading = fabric.run('summary', { inputs: { data }, signal: stop.signal });
    await fabric.appears('reads');
    stop.abort();
    const result = await reading;
    expect([result.status, embedded.recordOf(result).effects.has('load(data)')]).toEqual([
      'cancelled',
      false,
    ]);
  });

  test('what a step reads is kept from pruning while its run goes on', async () => {
    let held;
    const onEvent = ({ type }) => void (type === 'step_finished' && (held = inUse(at('.heddle')).blobs));
    expect((await fabric.run('fetch', { onEvent })).steps[0].result.text).toBe('found');
    expect(held).toContain(sha256('"found"'));
  });

  test('a reader that ends its thread fails its run, which verifies', async () => {
    const result = await fabric.run('summary', {
      inputs: { data: { bytes: Buffer.from('x'), name: 'a.fatal' } },
    });
    expect(result.errors[0].details[0].type).toBe('thread_exited');
    expect((await verify(result)).ok).toBe(true);
  });
});

test.for(['loop', 'hang'])('a step that does %s meets the time limit', async (how, { onTestFinished }) => {
  const fabric = await pooledFabric({ threads: 1, stepTimeoutMs: 1500 }, onTestFinished);
  const result = await fabric.run('act', { params: { how } });
  const hint = expect.stringContaining('1.5 s');
  expect(result.errors[0].details[0]).toMatchObject({ type: 'step_time_limit', hint });
  expect(fabric.pool.stats().replaced).toBe(1);
  expect((await fabric.pool.audit(result.run_id, 'verify')).ok).toBe(true);
});

test('threads run from source too', async ({ onTestFinished }) => {
  const fabric = await pooledFabric({ threads: 1, fromSource: true }, onTestFinished);
  const result = await fabric.run('summary', { inputs });
  expect(result.errors).toEqual([]);
});

test('a light run passes a loop, which ends when it is cancelled', async ({ onTestFinished }) => {
  const fabric = await pooledFabric({ threads: 2, stepTimeoutMs: 600_000 }, onTestFinished);
  const stop = new AbortController();
  const heavy = fabric.run(plan(act({ how: 'loop', mark: fabric.at('loops') })), { signal: stop.signal });
  await fabric.appears('loops');
  expect((await fabric.run('echo', { params: { value: 1 } })).errors).toEqual([]);
  expect(fabric.pool.stats()).toEqual({ threads: 2, busy: 1, waiting: 0, replaced: 0 });
  stop.abort();
  expect((await heavy).status).toBe('cancelled');
  await vi.waitUntil(() => fabric.pool.stats().replaced === 1, 50_000);
  expect(fabric.pool.stats()).toEqual({ threads: 1, busy: 0, waiting: 0, replaced: 1 });
});
