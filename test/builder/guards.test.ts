import { loadFabric, openRun } from 'heddle';
import {
  agent,
  ask,
  branch,
  llm,
  loop,
  memory,
  openMemory,
  parallel,
  tool,
  workflow,
  z,
} from 'heddle/builder';
import { scriptedModel, scriptedReply } from 'heddle/testing';
import { beforeEach, expect, test } from 'vitest';
import { testFabric } from '../support/fabric.ts';
import { boom, only } from './support.ts';

let fabric;
beforeEach(async () => {
  fabric = await testFabric();
});

const one = only(() => 1);
const faultOf = (call) =>
  Promise.resolve()
    .then(call)
    .then(
      () => undefined,
      (error) => error.details[0],
    );

test.each([
  ['loadFabric', () => loadFabric({ hom: 'x' }), 'home'],
  ['ask', () => fabric.ask('Why?', { tenantId: 'a' }), 'tenant'],
  ['run', () => fabric.run(one, { tenantId: 'a' }), 'tenant'],
  ['resume', () => fabric.resume('last', { anwser: 1 }), 'answer'],
  ['openRun', () => openRun('last', { workflow: [] }), 'workflows'],
  ['openMemory', () => openMemory({ hom: 'x' }), 'home'],
])('%s refuses a misspelt option', async (_, call, meant) => {
  expect(await faultOf(call)).toMatchObject({ type: 'extra_forbidden', hint: `Did you mean "${meant}"?` });
});

test.each([{ tenant: 7 }, { tenant: null }, { model: 'gpt' }, { inputs: ['a.csv'] }, { cache: 'no' }])(
  'a run refuses %j',
  async (options) => {
    expect((await faultOf(() => fabric.run(one, options))).loc).toEqual(Object.keys(options));
  },
);

test.each([(s) => s.ok, async (s) => s.ok, 'ok.result'])('the answer "no" does not pass %s', async (when) => {
  const paid = [];
  const pay = tool({ name: 'pay', run: () => paid.push(1) });
  const flow = workflow({ name: 'pay' }).step('ok', ask('Approve?')).step('pay', pay, { when }).build();
  const run = await fabric.resume((await fabric.run(flow)).run_id, { answer: 'no' });
  expect([run.status, paid]).toEqual(['failed', []]);
});

test('a branch and a loop want true or false too, and null is false', async () => {
  const choosing = (value) => branch({ a: { when: () => value, then: () => 'a' } }, () => 'b');
  for (const step of [choosing(1), loop(() => 1, { max: 2, until: () => [] })])
    expect((await fabric.run(only(step))).errors[0].details[0].type).toBe('condition_type');
  expect((await fabric.run(only(choosing(null)))).output).toBe('b');
});

test.each(['run', 'step', 'agent'])('an approval shows what the tool will get: %s', async (how) => {
  const got = [];
  const input = z.object({
    a: z.number().transform((a) => a * 100),
    b: z.array(z.number()).transform((b) => new Set(b)),
  });
  const work =
    how === 'step'
      ? { input: input.pick({ a: true }), step: (s) => got.push(s.input.a) }
      : { input, run: ({ a }) => got.push(a) };
  const pay = tool({ name: 'pay', description: 'Pays.', approval: true, ...work });
  const payload = { a: 2, b: [1] };
  const model = scriptedModel([
    scriptedReply({ tool_calls: [{ name: 'pay', arguments: payload }] }),
    'Paid.',
  ]);
  const flow = only(how === 'agent' ? agent({ prompt: 'Pay.', tools: [pay] }) : pay);
  const paused = await fabric.run(flow, { payload, model });
  expect(paused.pending[0].details.args).toEqual(how === 'step' ? { a: 200 } : { a: 200, b: [1] });
  expect((await fabric.resume(paused.run_id, { answer: true, model })).status).toBe('ok');
  expect(got).toEqual([200]);
});

test('a date in a payload is located, with a hint', async () => {
  const fault = await faultOf(() => only(() => 1, { payload: z.object({ on: z.coerce.date() }) }));
  expect(fault).toMatchObject({ loc: ['payload'], hint: expect.stringContaining('z.iso.date()') });
});

test("a tolerant branch's path names it once", async () => {
  const run = await fabric.run(only(parallel({ a: boom, b: () => 1 }, { tolerant: true })));
  expect(run.output).toEqual({ a: null, b: 1 });
  expect(run.steps.map(({ path }) => path)).toEqual(['main/a', 'main/b']);
});

test('two memories of one store keep an exchange once', async () => {
  const windowOf = (turns) => memory('chat', { kind: 'window', turns });
  const say = (context, model) =>
    fabric.run(only(llm({ prompt: 'Hi.', context })), { conversation: 'c', model });
  expect((await say([windowOf(2), windowOf(5)], scriptedModel(['First.']))).status).toBe('ok');
  let seen;
  await say(
    [windowOf(5)],
    scriptedModel(({ messages }) => ((seen = messages), 'Second.')),
  );
  expect(JSON.stringify(seen).match(/First\./g)).toHaveLength(1);
});
