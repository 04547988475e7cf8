import { agent, skill, tool, z } from 'heddle/builder';
import { expect, test } from 'vitest';
import { checkContext } from '../../src/core/context/check.ts';
import { only, refusals } from './support.ts';

const adding = (amount, rest = {}) =>
  tool({ name: 'add', description: 'Adds.', input: z.object({}), step: () => amount, ...rest });

const offering = (own, skills) => () =>
  only(agent({ tools: [own], context: [skill('sums', { description: 'Sums.', tools: [skills] })] }));

test('two tools that differ only in their code cannot share a name', () => {
  expect(refusals(offering(adding(1), adding(2)))).toEqual([expect.stringMatching(/^duplicate at /)]);
  const running = (name) => ({ name: 'add', description: 'Adds.', node: { kind: 'tool', tool: name } });
  expect(checkContext({ tools: [running('a'), running('b')] })).toMatchObject([{ type: 'duplicate' }]);
});

test.each([false, true])('one tool may be offered twice (approval: %s)', (approval) => {
  const add = adding(1, { approval });
  expect(refusals(offering(add, add))).toEqual([]);
});
