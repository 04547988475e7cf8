import { setTimeout as sleep } from 'node:timers/promises';
import { openRun } from 'heddle';
import { agent, each, llm, sequence, tool, workflow, z } from 'heddle/builder';
import { scriptedModel, scriptedReply } from 'heddle/testing';
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { describeError } from '../../src/core/errors/fabric-error.ts';
import { Stop } from '../../src/core/runtime/stop.ts';
import { Pacing } from '../../src/fabric/handlers/pacing.ts';
import { testFabric } from '../support/fabric.ts';
import { boom } from './support.ts';

let fabric;
let calls;
beforeEach(async () => {
  fabric = await testFabric();
  calls = [];
});

const noting = (name, work = (input) => input, input = z.any()) =>
  tool({
    name,
    description: name,
    input,
    run: (args, { idempotencyKey: key, signal }) => {
      calls.push({ name, args, key });
      return work(args, signal);
    },
  });
const seen = (name, part) => calls.filter((call) => call.name === name).map((call) => call[part]);
const never = () => new Promise(() => {});
const refund = noting('refund');
const paying = (work) => (steps) => steps.step('pay', noting('pay', work), { compensate: refund });
const flow = (onError = 'rollback') => workflow({ name: 'test', onError });
const TWICE = { retry: { attempts: 2, backoffMs: 0 } };

/** Stops the clock, and gives a tool's work that hangs while `ms` pass. No other work takes any time. */
function hangingFor(ms) {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] });
  onTestFinished(() => vi.useRealTimers());
  return () => new Promise(() => setImmediate(() => vi.advanceTimersByTime(ms)));
}

async function verified(chain, options = {}) {
  const program = chain.build();
  const result = await fabric.run(program, options);
  const record = await openRun(result.run_id, { cwd: fabric.cwd });
  expect((await record.verify({ program })).status).toBe('verified');
  return result;
}

test('a tool that ends after a sibling failed is compensated, unless it gave up', async () => {
  const pay = async (item, signal) => {
    if (item === 2) return sleep(5).then(boom);
    await new Promise((done) => signal.addEventListener('abort', done));
    await sleep(5);
    return item === 3 ? boom() : item;
  };
  const result = await verified(
    flow().step(
      'all',
      each(() => [1, 3, 2], sequence(paying(pay))),
    ),
  );
  expect(seen('refund', 'args')).toEqual([1]);
  const payments = result.steps.filter(({ id }) => id === 'pay');
  expect(payments.map(({ status }) => status)).toEqual(['rolled_back', 'skipped', 'failed']);
});

test('a stopped tool is abandoned after 5 seconds', async () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const [stop, ended, error] = [new Stop(), vi.fn(), { category: 'cancelled', details: [] }];
  void new Pacing({ max_parallel: 1 }, 0).race({ stops: [stop] }, never, 'key').then(ended);
  stop.trigger(error);
  await vi.advanceTimersByTimeAsync(4999);
  expect(ended).not.toHaveBeenCalled();
  await vi.advanceTimersByTimeAsync(1);
  expect(ended).toHaveBeenCalledWith({ error, abandoned: 'key' });
});

test('a timeout is told with its key, even when the retry succeeds', async () => {
  const hang = hangingFor(300);
  const pay = noting('pay', () => (calls.length === 1 ? hang() : 1));
  const result = await verified(flow().step('pay', pay, { ...TWICE, timeoutMs: 300 }));
  const [first, second] = seen('pay', 'key');
  expect([result.status, second]).toEqual(['ok', first]);
  expect(result.warnings).toEqual([expect.stringMatching(`is unknown.*${first}`)]);
});

test('a lost result is retried neither by its step nor by its group', async () => {
  const group = sequence((steps) =>
    steps.step(
      'pay',
      noting('pay', () => ({ id: 1n })),
      TWICE,
    ),
  );
  const result = await verified(flow().step('group', group, TWICE));
  expect(calls).toHaveLength(1);
  expect(result.errors[0].details[0].type).toBe('result_lost');
  expect(result.warnings).toEqual([expect.stringContaining('did its work')]);
});

test('a retried group keeps the keys of just the calls that stand unchanged', async () => {
  const group = sequence((steps) =>
    paying()(steps)
      .step(
        'mail',
        each(() => [1, 1], noting('mail')),
      )
      .step(
        'quote',
        noting('quote', () => calls.length),
      )
      .step('book', noting('book', boom)),
  );
  await verified(flow().step('group', group, TWICE));
  const distinct = (name) => [seen(name, 'key').length, new Set(seen(name, 'key')).size];
  expect(['pay', 'refund', 'mail', 'quote', 'book'].map(distinct)).toEqual([
    [2, 2],
    [2, 2],
    [4, 2],
    [2, 1],
    [2, 2],
  ]);
});

test('a retried agent keeps its keys, in whatever order it calls', async () => {
  const call = (to) => scriptedReply({ tool_calls: [{ name: 'pay', arguments: { to } }] });
  const model = scriptedModel([
    call('a'),
    call('b'),
    scriptedReply({ status: 400 }),
    call('b'),
    call('b'),
    'Done.',
  ]);
  const tools = [noting('pay', undefined, z.object({ to: z.string() }))];
  await verified(flow().step('clerk', agent({ prompt: 'Pay.', tools }), TWICE), { model });
  const keys = seen('pay', 'key');
  expect(keys.map((key) => keys.indexOf(key))).toEqual([0, 1, 1, 3]);
});

test('spent tool calls do not block a rollback', async () => {
  const chain = flow().step(
    'all',
    each(() => [1, 2, 3], sequence(paying())),
  );
  await verified(chain, { budget: { max_tool_calls: 2 } });
  expect(seen('refund', 'args')).toEqual([2, 1]);
});

test("spent wall time blocks only a rollback's model calls", async () => {
  const chain = paying()(flow())
    .step('note', () => 1, { compensate: llm({ prompt: 'Apologise.' }) })
    .step('hang', noting('hang', hangingFor(500)));
  const model = scriptedModel(['Sorry.']);
  const result = await verified(chain, { model, budget: { max_wall_time_sec: 0.5 } });
  expect([seen('refund', 'key').length, model.calls.length]).toEqual([1, 0]);
  expect(result.warnings).toEqual([expect.stringContaining(seen('hang', 'key')[0])]);
});

test.each([
  ['rollback', false, [2]],
  ['rollback', true, [2, 1]],
  ['fail', false, []],
])('under %s, with a later failure %s, a tolerant block refunds %j', async (policy, fails, refunded) => {
  const item = sequence((steps) => paying()(steps).step('ship', (s) => (s.item === 2 ? boom() : 1)));
  const chain = flow(policy).step(
    'all',
    each(() => [1, 2], item, { tolerant: true }),
  );
  await verified(chain.step('last', fails ? boom : () => 1));
  expect(seen('refund', 'args')).toEqual(refunded);
});

test('a failed compensation is worded once', async () => {
  const result = await verified(
    flow()
      .step('a', () => 1, { compensate: boom })
      .step('b', boom),
  );
  expect(describeError(result.errors[1])).toBe(
    'a: a was not undone, since its compensation failed: It broke. Undo it by other means. [compensation_failed]',
  );
});
