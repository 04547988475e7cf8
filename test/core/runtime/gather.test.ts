import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { testFabric } from '../../support/fabric.ts';

const value = (id, call, rest = {}) => ({ kind: 'value', id, value: { call }, ...rest });
const loop = (body) => ({ kind: 'loop', id: 'all', gather: 'so_far', max_iterations: 5, body });
const functions = {
  next: ({ so_far }) => so_far.reduce((sum, one) => sum + one, 1),
  index: ({ index }) => index,
  count: ({ all }) => all.length,
};
const program = (nodes, tools = {}) => ({
  name: 'gathering',
  tree: { version: 1, root: { kind: 'sequence', id: 'root', nodes } },
  functions,
  tools,
});
const calling = loop({ kind: 'tool', id: 'work', tool: 'work', args: { call: 'index' } });
const budgeted = (budget) => testFabric({ 'fabric.md': `---\nroot: analyst\nbudget: ${budget}\n---\n` });

test('a loop shows its body the results so far, and gives them all', async () => {
  const fabric = await testFabric();
  const result = await fabric.run(program([loop(value('one', 'next'))]));
  // Each is one more than the sum of those before it.
  expect(result.output).toEqual([1, 2, 4, 8, 16]);
  expect(result.steps.at(-1).uses).toEqual(['all[3]/one']);
});

test('a gathering loop keeps its results when a budget ends it, but not on another failure', async () => {
  const fabric = await budgeted('{max_tool_calls: 2}');
  const spent = await fabric.run(program([calling], { work: (index) => index }));
  expect(spent).toMatchObject({ status: 'partial', output: [0, 1], errors: [{ category: 'budget' }] });

  const work = (index) => (index === 0 ? index : Promise.reject(new Error('It broke.')));
  expect((await fabric.run(program([calling], { work }))).status).toBe('failed');
});

test('only an overtime value is worked out once the wall time is spent', async () => {
  const fabric = await budgeted('{max_wall_time_sec: 0.05}');
  const work = (_, { signal }) => sleep(60_000, null, { signal });
  const run = (rest) => fabric.run(program([calling, value('count', 'count', rest)], { work }));
  const result = await run({ overtime: true });
  expect(result).toMatchObject({ status: 'partial', output: 0, errors: [{ category: 'budget' }] });
  expect(await fabric.replay(result)).toEqual(result);
  expect((await run({})).status).toBe('failed');
});
