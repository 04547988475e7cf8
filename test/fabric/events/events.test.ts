import { scriptedModel, scriptedReply } from 'heddle/testing';
import { expect, test } from 'vitest';
import { narrativeRecorder, runEvents, streamRun, usageRecorder } from '../../../src/index.ts';
import { plan, step, testFabric } from '../../support/fabric.ts';

const PLAN = plan(step('e', 'echo', { value: 'ready' }));
const paid = (content) =>
  scriptedReply({ content, usage: { input_tokens: 100, output_tokens: 10 }, cost_usd: 0.25 });
const inputs = { sales: 'sales.csv' };

async function collect(stream) {
  const events = [];
  for await (const event of stream) events.push(event);
  return events;
}

test('an invented number reaches no listener, and its draft is dropped', async () => {
  const fabric = await testFabric();
  const model = scriptedModel([PLAN, 'The total of all sales is 98765 or so.', 'It is {{e.result.value}}.']);
  const stream = streamRun((onEvent) => fabric.ask('Well?', { inputs, model, onEvent }));
  const events = await collect(stream);
  const drafts = events.map(({ type, text }) =>
    type === 'token' ? text : type === 'draft_dropped' ? '✗' : '',
  );
  expect(drafts.join('')).toBe('The total of all sales is … or so.✗It is ….');
  expect(JSON.stringify(events)).not.toContain('98765');
  expect(events.at(-1)).toMatchObject({
    type: 'run_finished',
    status: 'ok',
    usage: (await stream.result).usage,
  });
});

test('listeners that throw, reject or mutate change nothing, for the run or for each other', async () => {
  const fabric = await testFabric();
  const [events, seen] = [runEvents(), []];
  const spoil = (event) => {
    event.result.value = 'spoilt';
    throw new Error('Oops.');
  };
  events.on('step_finished', spoil);
  events.attach(() => Promise.reject(new Error('Oops.')));
  events.on('step_finished', ({ result }) => seen.push(result));
  for (const onEvent of [events, spoil]) {
    const result = await fabric.run(PLAN, { onEvent });
    expect([result.status, result.steps[0].result.value]).toEqual(['ok', 'ready']);
    expect(await fabric.replay(result)).toEqual(result);
  }
  expect(seen).toMatchObject([{ value: 'ready' }]);
});

test('tokens are wanted only while somebody listens for them', () => {
  const events = runEvents();
  events.attach(usageRecorder());
  expect(events.wantsTokens).toBe(false);
  const stop = events.on('token', () => {});
  expect(events.wantsTokens).toBe(true);
  stop();
  expect(events.wantsTokens).toBe(false);
});

test('the loop throws if the run is refused, and may be left early', async () => {
  const fabric = await testFabric();
  const refused = streamRun((onEvent) => fabric.run('nothing', { onEvent }));
  await expect(collect(refused)).rejects.toMatchObject({ category: 'usage' });
  const left = streamRun((onEvent) => fabric.run(PLAN, { onEvent }));
  for await (const { type } of left) if (type === 'run_started') break;
  expect((await left.result).status).toBe('ok');
});

test('recorders count each call once, whether they saw the whole run or only its resumption', async () => {
  const fabric = await testFabric();
  const model = scriptedModel([paid(PLAN), paid('It is {{e.result.value}}.')]);
  const [events, throughout, story, controller] = [
    runEvents(),
    usageRecorder(),
    narrativeRecorder(),
    new AbortController(),
  ];
  events.attach(throughout);
  events.attach(story);
  const stop = events.on('step_started', () => controller.abort());
  const first = await fabric.ask('Well?', { inputs, model, onEvent: events, signal: controller.signal });
  expect([first.status, throughout.total().cost_usd]).toEqual(['cancelled', 0.25]);

  stop();
  const [late, replayed] = [usageRecorder(), []];
  events.attach(late);
  events.on('model_finished', (event) => replayed.push(event.replayed));
  await fabric.resume(first.run_id, { model, onEvent: events });
  const total = { llm_calls: 2, input_tokens: 200, output_tokens: 20, cost_usd: 0.5 };
  expect([throughout.total(), late.total(), replayed]).toEqual([total, total, [true, false]]);
  expect(Object.keys(late.by('model'))).toEqual(['local-planner', 'local-writer']);
  expect(story.lines().filter((line) => line.includes('planned'))).toEqual(['analyst: planned e (echo).']);
  expect(story.lines().at(-1)).toBe('The run ended as ok, after 2 model calls.');
});

test('a pause is announced with its question', async () => {
  const fabric = await testFabric();
  const ask = { kind: 'ask', id: 'sure', question: { value: 'Go on?' } };
  const events = await collect(streamRun((onEvent) => fabric.runTree([ask], {}, { onEvent })));
  expect(events.slice(-2)).toMatchObject([
    { type: 'paused', pending: [{ text: 'Go on?' }] },
    { type: 'run_finished', status: 'paused' },
  ]);
});
