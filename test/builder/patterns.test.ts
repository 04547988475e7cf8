import { debate, llm, mapReduce, reflexion, selfConsistency, swarm, treeOfThoughts, z } from 'heddle/builder';
import { scriptedModel } from 'heddle/testing';
import { beforeEach, expect, test } from 'vitest';
import { testFabric } from '../support/fabric.ts';
import { boom, lastMessage, only, refusals } from './support.ts';

let fabric;
beforeEach(async () => {
  fabric = await testFabric();
});

const run = (step, options) => fabric.run(only(step), { payload: 'the task', ...options });

test('reflexion shows each draft the earlier feedback, and stops when the critic is content', async () => {
  const critic = llm({ output: z.object({ done: z.boolean(), feedback: z.string() }) });
  const model = scriptedModel([
    'Dull',
    { done: false, feedback: 'Shine' },
    'Bright',
    { done: true, feedback: '' },
  ]);
  const { output } = await run(reflexion(llm(), critic, { max: 5 }), { model });
  expect(output).toMatchObject({ draft: 'Bright', done: true });
  expect(JSON.parse(lastMessage(model.calls[2]))).toEqual({
    task: 'the task',
    trials: [{ draft: 'Dull', feedback: 'Shine' }],
  });
});

test('a wider beam finds the line that a greedy search misses', async () => {
  const scores = { a: 2, b: 1, aa: 3, ab: 3, ba: 9, bb: 0 };
  const search = (keep) =>
    run(
      treeOfThoughts(
        (s) => 'ab'[s.input.option],
        (s) => scores[s.input.thoughts.join('')],
        { depth: 2, breadth: 2, keep },
      ),
    );
  expect((await search(1)).output).toEqual({ thoughts: ['a', 'a'], score: 3 });
  expect((await search(2)).output).toEqual({ thoughts: ['b', 'a'], score: 9 });
});

test.each([
  [['x', 'y', ' y\n'], { answer: 'y', votes: 2, tied: false }],
  [['x', 'y', 'y', 'x'], { answer: 'x', votes: 2, tied: true }],
  [[{ a: 1, b: 2 }, 0, { b: 2, a: 1 }], { answer: { a: 1, b: 2 }, votes: 2 }],
  [[undefined, null, null, false], { answer: false, votes: 1, tally: [{ answer: false, votes: 1 }] }],
])('code counts the votes in %j', async (answers, expected) => {
  const sampler = ({ index }) => (answers[index] === undefined ? boom() : answers[index]);
  expect((await run(selfConsistency(sampler, { samples: answers.length }))).output).toMatchObject(expected);
});

test('each sample is a call of its own, and votes by its key', async () => {
  const model = scriptedModel(['So: yes', 'Thus: no', 'Hence: no']);
  const { output } = await run(selfConsistency(llm(), { samples: 3, key: (text) => text.split(': ')[1] }), {
    model,
  });
  expect(output.tally.map(({ votes }) => votes)).toEqual([2, 1]);
});

test('an election with no votes fails', async () => {
  expect((await run(selfConsistency(boom, { samples: 2 }))).errors[0].message).toContain('No sample');
});

test('debaters hear the earlier rounds, and the judge hears all', async () => {
  const count = (s) => `heard ${s.input.transcript.length}`;
  const { output } = await run(debate({ pro: count, con: count }, count, { rounds: 2 }));
  expect(output.verdict).toBe('heard 4');
  expect(output.transcript.map((speech) => Object.values(speech).join(' '))).toEqual([
    '1 pro heard 0',
    '1 con heard 0',
    '2 pro heard 2',
    '2 con heard 2',
  ]);
});

test.each([
  ['abcde', '(((AB)(CD))((E)))'],
  ['a', '(A)'],
  ['', '()'],
])('map-reduce keeps the order of %j', async (letters, expected) => {
  const step = mapReduce(
    [...letters],
    (s) => s.item.toUpperCase(),
    (s) => `(${s.input.join('')})`,
    { fanIn: 2 },
  );
  expect(await run(step)).toMatchObject({ output: expected, warnings: [] });
});

test('a swarm hands over until the router names nobody, or the bound', async () => {
  const agents = { triage: () => 'billing', billing: (s) => `Refunded after ${s.input.turns[0].agent}.` };
  const router = (s) => (s.input.turns.length === 1 ? s.input.turns[0].text : undefined);
  const ended = await run(swarm(agents, router, { max: 5 }));
  expect(ended.output).toMatchObject({ text: 'Refunded after triage.', next: null });
  const cut = await run(swarm(agents, () => 'triage', { max: 2 }));
  expect([cut.output.turns.length, cut.output.next, cut.warnings.length]).toEqual([2, 'triage', 1]);
  const lost = await run(swarm(agents, () => 'biling', { max: 2 }));
  expect(lost.errors[0].details[0].hint).toBe('Did you mean "billing"?');
});

test('a bad size is refused', () => {
  expect(refusals(() => selfConsistency(llm(), { samples: 0 }))).toEqual([
    'greater_than_equal at size.samples',
  ]);
  expect(refusals(() => mapReduce([], llm(), llm(), { fanIn: 1 }))).toEqual([
    'greater_than_equal at size.fanIn',
  ]);
  expect(refusals(() => debate({ a: llm() }, llm()))).toEqual(['missing at size.rounds']);
});
