import {
  agent,
  ask,
  component,
  delegate,
  each,
  llm,
  loop,
  memory,
  parallel,
  tool,
  workflow,
  z,
} from 'heddle/builder';
import { scriptedModel, scriptedReply } from 'heddle/testing';
import { beforeEach, expect, test } from 'vitest';
import { problems, statuses, testFabric } from '../support/fabric.ts';
import { boom, lastMessage, only } from './support.ts';

let fabric;
beforeEach(async () => {
  fabric = await testFabric();
});

const calling = (name, args) => scriptedReply({ tool_calls: [{ name, arguments: args }] });
const double = tool({
  name: 'double',
  description: 'Doubles a number.',
  input: z.object({ n: z.number() }),
  run: ({ n }) => ({ twice: n * 2 }),
});

test('steps read the payload, earlier results and null for what did not finish, and replay', async () => {
  const flow = workflow({ name: 'flow', payload: z.object({ n: z.number().default(4) }) })
    .step('twice', double)
    .step('skipped', () => 1, { when: 'twice.result.twice > 100' })
    .step('broken', boom, { onError: 'continue' })
    .step(
      'again',
      double.with((s) => ({ n: s.input.twice + s.payload.n })),
    )
    .step('all', (s) => [s.skipped, s.broken, s.input.twice])
    .build();
  const run = await fabric.run(flow, { payload: {} });
  expect(run).toMatchObject({ status: 'ok', output: [null, null, 24] });
  expect((await fabric.replay(run)).output).toEqual(run.output);
});

test('literal texts are never read as references', async () => {
  const text = '{{payload.result}}';
  const flow = workflow({ name: 'flow' })
    .step('a', component('echo', { params: { value: text } }))
    .step('b', component('echo', { params: { value: '$params.x' } }))
    .step('c', each([text], tool({ name: 'same', run: (given) => given })))
    .step('d', llm({ prompt: text }))
    .step('all', (s) => [s.a.value, s.b.value, s.c[0]])
    .build();
  const model = scriptedModel(['Fine.']);
  expect((await fabric.run(flow, { payload: 'secret', model })).output).toEqual([text, '$params.x', text]);
  expect(lastMessage(model.calls[0])).toBe(text);
});

test('a bad payload is refused before the run, and a bad output fails it', async () => {
  const flow = only((s) => s.input, {
    payload: z.object({ n: z.unknown() }),
    output: z.object({ n: z.int() }),
  });
  await expect(fabric.run(flow, { payload: 3 })).rejects.toMatchObject({ category: 'usage' });
  const bad = await fabric.run(flow, { payload: { n: 'x' } });
  expect([bad.status, problems(bad)]).toEqual(['failed', ['float_type at checked_output.output.n']]);
  const filled = only(() => ({ extra: 1 }), { output: z.object({ n: z.int().default(2) }) });
  expect((await fabric.run(filled)).output).toEqual({ n: 2 });
});

test('a refinement is repaired like any other problem in a reply', async () => {
  const output = z
    .object({ from: z.string(), to: z.string() })
    .refine((r) => r.from !== r.to, 'They must differ.');
  const model = scriptedModel([
    { from: 'a', to: 'a' },
    { from: 'a', to: 'b' },
  ]);
  const run = await fabric.run(only(llm({ prompt: 'A trip?', output })), { model });
  expect(run.output).toEqual({ from: 'a', to: 'b' });
  expect(lastMessage(model.calls[1])).toContain('They must differ.');
});

test.each([
  [z.enum(['yes', 'no']), { value: 'no' }, 'no'],
  [z.array(z.string()), { value: ['a'] }, ['a']],
  [z.string().nullable(), { value: null }, null],
  [z.string().toUpperCase(), 'hi', 'HI'],
])('a reply need not be an object (%#)', async (output, reply, expected) => {
  const run = await fabric.run(only(llm({ prompt: 'Well?', output })), { model: scriptedModel([reply]) });
  expect(run).toMatchObject({ status: 'ok', output: expected });
});

test('an agent calls a function, a component, a block and a workflow', async () => {
  const input = z.object({ n: z.number() });
  const tools = [
    double,
    component('echo'),
    tool({ name: 'add-one', description: 'Adds one.', input, step: (s) => s.input.n + 1 }),
    only((s) => s.payload.n * 10, { name: 'tenfold', description: 'Times ten.', payload: input }),
  ];
  const model = scriptedModel([
    calling('double', { n: 3 }),
    calling('echo', { value: 'hi' }),
    calling('add-one', { n: 3 }),
    calling('tenfold', { n: 3 }),
    'Done.',
  ]);
  const run = await fabric.run(only(agent({ tools })), { payload: 'Work on 3.', model });
  expect(run.steps.map(({ result }) => result)).toMatchObject([
    'Done.',
    { twice: 6 },
    { value: 'hi' },
    4,
    30,
  ]);
});

test("a fabric's agent and a component work on the run's inputs", async () => {
  const flow = workflow({ name: 'flow' })
    .step('told', delegate('analyst', { instruction: 'What is the mean amount?' }))
    .step('echoed', component('echo', { params: (s) => ({ value: s.told }) }))
    .build();
  const run = await fabric.run(flow, { inputs: { data: 'sales.csv' } });
  // 69 / 6
  expect(JSON.stringify(run.output)).toContain('11.5');
});

test('a workflow inside another has its own payload and schemas', async () => {
  const inner = only((s) => s.payload.n + 1, { payload: z.object({ n: z.number() }) });
  const outer = workflow({ name: 'outer' })
    .step(
      'inner',
      inner.with((s) => ({ n: s.payload })),
    )
    .step('both', (s) => [s.payload, s.inner])
    .build();
  expect((await fabric.run(outer, { payload: 1 })).output).toEqual([1, 2]);
  expect(problems(await fabric.run(outer, { payload: 'x' }))).toEqual([
    'float_type at inner.inner.payload.n',
  ]);
});

test("a compensation sees its own workflow's payload", async () => {
  const flow = workflow({ name: 'outer', onError: 'rollback' })
    .step('first', () => 'inner')
    .step(
      'inner',
      only((s) => s.payload),
      { compensate: (s) => [s.payload, s.input] },
    )
    .step('broken', boom)
    .build();
  const { steps } = await fabric.run(flow, { payload: 'outer' });
  expect(steps.find(({ id }) => id === 'undo').result).toEqual(['outer', 'inner']);
});

test('a failure is retried, rolled back in reverse, or leaves a partial result', async () => {
  const log = [];
  const note = (name) => tool({ name, run: (given) => void log.push(`${name} ${given}`) });
  const flow = (onError) =>
    workflow({ name: 'flow', onError })
      .step('a', () => 1, { compensate: note('undo_a') })
      .step('b', () => 2, { compensate: note('undo_b') })
      .step('c', tool({ name: 'flaky', run: () => boom(log.push('try')) }), { retry: { attempts: 2 } })
      .step('d', note('never'))
      .build();
  expect((await fabric.run(flow('rollback'))).status).toBe('failed');
  expect(log).toEqual(['try', 'try', 'undo_b 2', 'undo_a 1']);
  expect(await fabric.run(flow('partial'))).toMatchObject({ status: 'partial', output: { a: 1, b: 2 } });
});

test('a step that outlasts its timeout fails', async () => {
  const slow = component('echo', { params: { ms: 60_000 } });
  const run = await fabric.run(workflow({ name: 'flow' }).step('slow', slow, { timeoutMs: 20 }).build());
  expect(statuses(run)).toEqual({ slow: 'failed' });
});

test('a model merges tolerant branches', async () => {
  const model = scriptedModel(['Merged.']);
  const run = await fabric.run(only(parallel({ a: () => 'x', b: boom }, { tolerant: true, merge: llm() })), {
    model,
  });
  expect(run).toMatchObject({ status: 'ok', output: 'Merged.' });
  expect(JSON.parse(lastMessage(model.calls[0]))).toEqual({ a: 'x', b: null });
});

test('a loop that reaches its bound says so', async () => {
  const run = await fabric.run(only(loop(1, (s) => s.input * 2, { max: 3, until: (s) => s.input > 100 })));
  expect(run).toMatchObject({ output: 8, warnings: [expect.stringContaining('limit of 3')] });
});

test("a person's answer is parsed by its schema", async () => {
  const plain = await fabric.run(only(ask('How many?', { answer: z.int() })));
  expect(plain.pending).toMatchObject([{ path: 'main:person', text: 'How many?' }]);

  const program = only(ask('Who?', { answer: z.object({ name: z.string().trim() }) }));
  const paused = await fabric.run(program);
  const run = await fabric.resume(paused.run_id, { program, answer: { name: ' Ada ' } });
  expect(run.output).toEqual({ name: 'Ada' });
});

test.each([{ run: ({ n }) => n + 1 }, { step: (s) => s.input.n + 1 }])(
  'approval is asked only for a call that can be made (%#)',
  async (work) => {
    const program = only(tool({ name: 'pay', input: z.object({ n: z.number() }), approval: true, ...work }));
    expect((await fabric.run(program, { payload: { n: 'x' } })).status).toBe('failed');
    const answered = async (answer) =>
      fabric.resume((await fabric.run(program, { payload: { n: 1 } })).run_id, { program, answer });
    expect((await answered(true)).output).toBe(2);
    expect((await answered(false)).status).toBe('failed');
  },
);

test('the agents of one conversation share what was said, and no other does', async () => {
  const flow = workflow({ name: 'chat', conversation: 'id', context: [memory('chat', { kind: 'window' })] })
    .step('first', llm({ prompt: (s) => s.payload.text }))
    .step('second', llm({ prompt: 'And so?' }))
    .build();
  const model = scriptedModel(() => 'Noted.');
  const heard = () => model.calls.map((call) => JSON.stringify(call.messages).includes('I am Ada.'));
  await fabric.run(flow, { payload: { id: 'a', text: 'I am Ada.' }, model });
  await fabric.run(flow, { payload: { id: 'a', text: 'Who am I?' }, model });
  await fabric.run(flow, { payload: { id: 'b', text: 'Who am I?' }, model });
  expect(heard()).toEqual([true, true, true, true, false, false]);
});
