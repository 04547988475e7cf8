import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readTurns } from '../../src/adapters/store/conversations.ts';
import { ask, each, openMemory, tool, workflow, z } from '../../src/builder.ts';
import { loadFabric } from '../../src/index.ts';
import { scriptedModel, scriptedReply } from '../../src/testing.ts';
import { plan, skill, step, testFabric } from '../support/fabric.ts';

const inputs = { sales: 'sales.csv' };
const PLAN = plan(
  step('only', 'filter', { where: 'group == "b"' }),
  step('sum', 'aggregate', { measures: { total: 'sum(amount)' } }, { inputs: { data: 'only.data' } }),
);
const ANSWER = 'It is {{sum.result.values.total}}.';
const mine = (n) => skill('mine', {}, { code: `export default () => ({ result: { n: ${n} } });` });

/** A run that is cancelled while it waits for its answer. */
async function cancelled({ files, written = PLAN, ...options } = {}) {
  const fabric = await testFabric(files);
  const controller = new AbortController();
  const model = scriptedModel([written, () => (controller.abort(), scriptedReply({ delay_ms: 60_000 }))]);
  const result = await fabric.ask('Total of b?', { inputs, model, signal: controller.signal, ...options });
  expect(result.status).toBe('cancelled');
  const reopen = (changes = {}) => {
    for (const [name, text] of Object.entries(changes)) writeFileSync(join(fabric.cwd, name), text);
    return loadFabric({ cwd: fabric.cwd, env: {} });
  };
  return { fabric, id: result.run_id, file: fabric.recordOf(result).file, reopen };
}

test('a cancelled run goes on without its file or the cache, and then only gives its result', async () => {
  const { fabric, id, file } = await cancelled();
  rmSync(join(fabric.cwd, 'sales.csv'));
  rmSync(join(fabric.cwd, '.heddle/cache/steps'), { recursive: true });
  const result = await fabric.resume('last', { model: scriptedModel([ANSWER]) });
  expect(result).toMatchObject({ run_id: id, answer: { text: 'It is 60.' }, usage: { llm_calls: 2 } });
  const stored = readFileSync(file);
  expect(await fabric.resume(id.slice(0, 10))).toEqual(result);
  expect(readFileSync(file)).toEqual(stored);
});

test('a journal that is cut anywhere resumes to the same answer, with only the calls that it lacks', async () => {
  const fabric = await testFabric();
  const whole = await fabric.ask('Total of b?', { inputs, model: scriptedModel([PLAN, ANSWER]) });
  const { file } = fabric.recordOf(whole);
  const lines = readFileSync(file, 'utf8').split(/(?<=\n)/);
  for (let kept = 1; kept < lines.length; kept++) {
    const torn = kept % 2 === 0;
    writeFileSync(file, lines.slice(0, kept).join('') + (torn ? lines[kept].slice(0, 90) : ''));
    const calls = lines.slice(0, kept).filter((line) => JSON.parse(line).entry.kind === 'model').length;
    const events = [];
    const model = scriptedModel([PLAN, ANSWER].slice(calls));
    const result = await fabric.resume('last', {
      model,
      cache: false,
      onEvent: (event) => events.push(event),
    });
    expect({ ...result, head: whole.head }).toEqual(whole);
    expect(events[1]).toEqual({ type: 'run_resumed', run_id: whole.run_id, recorded_calls: calls, torn });
  }
});

test('calls made before the stop count against the recorded budget', async () => {
  const { fabric, id } = await cancelled({ budget: { max_llm_calls: 2 } });
  const model = scriptedModel(['It is 61.', ANSWER]);
  const result = await fabric.resume(id, { model });
  expect([model.calls.length, result.usage.llm_calls]).toEqual([1, 2]);
});

test("the run's clock goes on from where it stopped", async () => {
  const { fabric, id } = await cancelled({ written: scriptedReply({ content: PLAN, delay_ms: 50 }) });
  const { end, entries } = fabric.recordOf({ run_id: id });
  const later = fabric.recordOf(await fabric.resume(id, { model: scriptedModel([ANSWER]) })).entries;
  expect(later[entries.length + 1].at).toBeGreaterThanOrEqual(end.at);
});

test.each([
  ['no model', {}, 'none is configured now'],
  ['an answer that nobody asked for', { answer: 'yes' }, 'not waiting for an answer'],
])('with %s, it is refused and nothing is written', async (_, options, message) => {
  const { fabric, id, file } = await cancelled();
  const stored = readFileSync(file);
  await expect(fabric.resume(id, options)).rejects.toThrow(message);
  expect(readFileSync(file)).toEqual(stored);
  await expect(fabric.resume('nothing')).rejects.toThrow('There is no run "nothing"');
});

test('changed code is refused only if its result differs', async () => {
  const { id, file, reopen } = await cancelled({ files: mine(2), written: plan(step('m', 'mine')) });
  const stored = readFileSync(file);
  const model = scriptedModel(['It is {{m.result.n}}.']);
  await expect((await reopen(mine(3))).resume(id, { model })).rejects.toThrow(
    'The code of "mine" has changed since the run started, and now gives another result.n.',
  );
  expect(readFileSync(file)).toEqual(stored);
  expect((await (await reopen(mine('1 + 1'))).resume(id, { model })).answer.text).toBe('It is 2.');
});

test('resuming in a fabric that lacks the code leaves the run able to go on', async () => {
  const fabric = await testFabric(mine(2));
  const { run_id: id } = await fabric.run('mine', { signal: AbortSignal.abort() });
  const other = await testFabric({}, { HEDDLE_HOME: join(fabric.cwd, '.heddle') });
  await expect(other.resume(id)).rejects.toThrow('The run needs the code of "mine"');
  expect((await fabric.resume(id)).steps[0].result.n).toBe(2);
});

test('a run that is still going cannot be resumed', async () => {
  const fabric = await testFabric();
  let refusal;
  const meddle = async () => ((refusal = await fabric.resume('last').catch((error) => error)), PLAN);
  expect((await fabric.ask('Total of b?', { inputs, model: scriptedModel([meddle, ANSWER]) })).status).toBe(
    'ok',
  );
  expect(refusal.details[0].type).toBe('run_locked');
});

test('a resumed turn replaces the cancelled one', async () => {
  const { fabric, id } = await cancelled({ conversation: 'c' });
  const { head } = await fabric.resume(id, { model: scriptedModel([ANSWER]) });
  expect(readTurns(join(fabric.cwd, '.heddle'), 'c')).toMatchObject([
    { turn: { head, answer: { text: 'It is 60.' }, sources: { q1_sum: {} } }, inputs: [{ name: 'sales' }] },
  ]);
});

test.each([
  ['its conversation', { conversation: 'c' }],
  ['its tenant', {}],
])('a run that is resumed after %s was forgotten stays forgotten', async (_, whose) => {
  const owner = { tenant: 't', conversation: 'c' };
  const { fabric, id } = await cancelled(owner);
  const home = join(fabric.cwd, '.heddle');
  await openMemory({ home }).forget({ tenant: 't', ...whose });
  expect((await fabric.resume(id, { model: scriptedModel([ANSWER]) })).status).toBe('ok');
  await fabric.resume(id);
  const later = await fabric.run('preview', { inputs, ...owner });
  expect(readTurns(home, 'c', 't').map(({ turn }) => turn.run_id)).toEqual([later.run_id]);
});

test('calls that were stopped before they started cost a resumed run nothing', async () => {
  const called = [];
  const run = (n) => (called.push(n) === 1 ? Promise.reject(new Error('It broke.')) : n);
  const send = tool({ name: 'send', description: 'Sends.', input: z.number(), run });
  const flow = workflow({ name: 'later' })
    .step(
      'all',
      each(() => [1, 2, 3], send),
      { onError: 'continue' },
    )
    .step('go', ask('Go on?'))
    .step(
      'last',
      send.with(() => 4),
    )
    .build();
  const fabric = await testFabric();
  const paused = await fabric.run(flow, { budget: { max_tool_calls: 2, max_parallel: 1 } });
  const { output } = await fabric.resume(paused.run_id, { answer: 'Yes' });
  expect([called, output]).toEqual([[1, 4], 4]);
});
