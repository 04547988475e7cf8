import { expect, test } from 'vitest';
import { describeMethod } from '../../../src/core/agents/method.ts';
import { lineageOf } from '../../../src/core/runtime/lineage.ts';

const record = (path, rest = {}) => ({
  ...{ id: path.split('/').at(-1), path, component: 'calc', status: 'ok', basis: 'computed', result: {} },
  ...{ params: {}, inputs: {}, outputs: {}, uses: [], ...rest },
});
const many = (length, make) => Array.from({ length }, (_, index) => make(index));
const methodOf = (steps) =>
  describeMethod({}, { answer: { text: '', claims: [] }, inputs: [], agents: [], steps });

test('iterations share a line, with the params that they all had, and a line for their constants', () => {
  const steps = many(1000, (x) => record(`each[${x}]/twice`, { params: { by: 2, x }, constants: [2] }));
  expect(methodOf(steps)).toEqual(['twice: calc (by: 2), 1,000 times.', 'The model chose 2 in twice.']);
});

test('a long sequence is cut short, but not its failure', () => {
  const lines = methodOf(many(1000, (x) => record(`s${x}`, x === 900 ? { status: 'failed' } : {})));
  expect(lines.slice(30)).toEqual(['s900: calc failed.', 'The trace has 969 more steps.']);
});

test('a long chain is followed to its start', () => {
  const steps = many(20_000, (x) => record(`loop[${x}]/next`, { uses: [`loop[${x - 1}]/next`] }));
  expect(lineageOf(steps, 'loop[19998]/next')).toHaveLength(19_999);
});

test('what stands on a whole stands on all that finished in it, but a part does not stand on its whole', () => {
  const steps = [
    record('each[0]/a', { uses: ['each[0]'] }),
    record('each[0]/b'),
    record('each[1]/a', { status: 'failed' }),
    record('total', { uses: ['each'] }),
  ];
  const above = (path) => lineageOf(steps, path).map((step) => step.path);
  expect(above('total')).toEqual(['each[0]/a', 'each[0]/b', 'total']);
  expect(above('each[0]/a')).toEqual(['each[0]/a']);
});
