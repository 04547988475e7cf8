import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadFabric, openRun } from 'heddle';
import { ask as askFor, workflow, z } from 'heddle/builder';
import { expect, test } from 'vitest';
import { parseAnswer } from '../../../src/fabric/parse-answer.ts';
import { project } from '../../audit/verify/records.ts';
import { journalOf, orders, program, refusal } from './orders.ts';

test('whatever refuses a resumption leaves the journal as it was', async () => {
  const { fabric, at, cwd } = await project();
  const charged = [];
  const paused = await fabric.run(orders({ charged }), { payload: 10 });
  const before = journalOf(cwd, paused);
  const other = await loadFabric(at);
  const resume = (options) => refusal(other.resume('last', { answer: 1, program: orders(), ...options }));

  expect(await other.resume('last')).toEqual(paused);
  expect(await resume({ program: undefined })).toBe('missing_code');
  expect(await resume({ program: orders({ tip: 'Tip?' }) })).toBe('code_changed');
  expect(await resume({ program: orders({ double: ({ payload }) => payload * 3 }) })).toBe('code_changed');
  expect(await resume({ program: { ...orders(), tools: {} } })).toBe('code_changed');
  expect(await resume({ question: 'pay' })).toBe('unknown_question');
  await expect(fabric.resume('last', { answer: 'lots' })).rejects.toThrow('does not fit');
  expect(journalOf(cwd, paused)).toBe(before);

  const host = await loadFabric({ ...at, workflows: [orders({ tip: 'Tip?' }), orders({ charged })] });
  expect((await host.resume('last', { answer: 1 })).pending).toMatchObject([{ kind: 'approval' }]);
  expect(await resume({ question: 'tip' })).toBe('already_answered');
  // 2 × 10 + 1.
  expect((await fabric.resume('last', { answer: true })).output.amount).toBe(21);
  expect(await resume({ answer: true })).toBe('not_waiting');
  expect(charged).toEqual([21]);
});

test('an answer is held to rules that a JSON Schema cannot say', async () => {
  const { fabric, cwd } = await project();
  const even = askFor('An even number?', { answer: z.number().refine((n) => n % 2 === 0, 'It is odd.') });
  const steps = workflow({ name: 'even' }).step('n', even);
  await expect(fabric.run(steps)).rejects.toThrow('has not been built');
  const paused = await fabric.run(steps.build());
  const before = journalOf(cwd, paused);
  await expect(fabric.resume('last', { answer: 3 })).rejects.toMatchObject({
    details: [{ msg: 'It is odd.' }],
  });
  expect(journalOf(cwd, paused)).toBe(before);
  expect((await fabric.resume('last', { answer: 4 })).output).toBe(4);
});

test.each([z.url({ protocol: /^https$/ }), z.string().url({ protocol: /^https$/ })])(
  'an answer is held to all of its format (%#)',
  async (answer) => {
    const { fabric } = await project();
    await fabric.run(workflow({ name: 'link' }).step('url', askFor('Where?', { answer })).build());
    await expect(fabric.resume('last', { answer: 'ftp://example.com' })).rejects.toThrow('does not fit');
    expect((await fabric.resume('last', { answer: 'https://example.com' })).output).toBe(
      'https://example.com',
    );
  },
);

const ask = (id) => ({ kind: 'ask', id, question: { value: `${id}?` } });

test('several questions are answered by path, and a program with no code needs none', async () => {
  const { fabric, at, verify } = await project();
  const both = program('both', [{ kind: 'graph', id: 'all', nodes: [ask('a'), ask('b')] }]);
  expect((await fabric.run(both)).pending.map(({ path }) => path)).toEqual(['all/a:person', 'all/b:person']);
  const other = await loadFabric(at);
  expect(await refusal(other.resume('last', { answer: 1 }))).toBe('ambiguous_question');
  expect((await other.resume('last', { answer: null, question: 'b' })).pending).toHaveLength(1);
  expect((await other.resume('last', { answer: 1 })).output).toEqual({ a: 1, b: null });
  expect(await verify('last')).toMatchObject({ ok: true, checked: { answers: 2, functions: 0 } });
});

test('a question is withdrawn when a parallel failure stops it', async () => {
  const { fabric, verify } = await project();
  const boom = () => new Promise((_, reject) => setTimeout(reject, 10, new Error('It broke.')));
  const nodes = [ask('a'), { kind: 'tool', id: 'b', tool: 'boom', args: { value: null } }];
  const racing = program('p', [{ kind: 'graph', id: 'all', nodes, on_failure: 'fail_fast' }], {
    tools: { boom },
  });
  expect(await fabric.run(racing)).toMatchObject({ status: 'failed', errors: [{ message: 'It broke.' }] });
  expect((await verify('last')).status).toBe('verified');
});

test('of two who answer at once, the slower does not answer the next question', async () => {
  const { fabric } = await project();
  await fabric.run(program('two', [ask('a'), ask('b')]));
  const ends = await Promise.all([1, 2].map((answer) => refusal(fabric.resume('last', { answer }))));
  expect(ends.filter((end) => end === 'no refusal')).toHaveLength(1);
  expect((await fabric.resume('last')).pending).toMatchObject([{ path: 'b:person' }]);
});

test('an answer that an engine has taken does not answer the next question when it is repeated', async () => {
  const { fabric, at, cwd, journalFile } = await project();
  const paused = await fabric.run(program('two', [ask('a'), ask('b')]));
  const atFirst = journalOf(cwd, paused);
  const answered = await fabric.resume('last', { answer: 1 });
  const atSecond = journalOf(cwd, paused);
  writeFileSync(journalFile(paused.run_id), atFirst);

  const through = async (carry) =>
    (await loadFabric({ ...at, engine: { check() {}, carry } })).resume('last', { answer: 1 });
  await expect(through(() => Promise.reject(new Error('The line broke.')))).rejects.toThrow(
    'The line broke.',
  );
  const seeOut = async () => {
    writeFileSync(journalFile(paused.run_id), atSecond);
    return answered;
  };
  expect(await refusal(through(seeOut))).toBe('already_answered');
});

test('a checkpoint goes to another home and back, and is answered once in each', async () => {
  const [here, there] = [await project(), await project()];
  const send = async (from, to, name) => (await openRun('last', from.at)).export(join(to.cwd, name));
  const flow = orders();
  const paused = await here.fabric.run(flow, { payload: 10, inputs: here.inputs });
  await send(here, there, 'first.zip');
  expect(await there.fabric.resume('first.zip')).toEqual(paused);
  expect(existsSync(join(there.home, 'runs'))).toBe(false);

  await there.fabric.resume('first.zip', { answer: 5, program: flow });
  expect(await refusal(there.fabric.resume('first.zip', { answer: true }))).toBe('already_answered');
  await send(there, here, 'second.zip');
  expect((await here.fabric.resume('second.zip', { answer: true })).output.amount).toBe(25);
  expect((await here.verify('last', { program: flow })).status).toBe('verified');

  await there.fabric.resume('last', { answer: false });
  await send(there, here, 'third.zip');
  expect(await refusal(here.fabric.resume('third.zip'))).toBe('forked_run');
});

test.each([
  ['42', undefined, 42],
  ['yes', undefined, 'yes'],
  ['42', { type: 'string' }, '42'],
  ['null', { type: 'string' }, 'null'],
  ['no', { enum: ['yes', 'no'] }, 'no'],
  ['No', { type: 'boolean' }, false],
  ['{"n": 1}', { type: 'object' }, { n: 1 }],
])('--answer %s for the schema %j is %j', (text, schema, value) => {
  expect(parseAnswer(text, { kind: 'question', text: 'Well?', schema })).toEqual(value);
});
