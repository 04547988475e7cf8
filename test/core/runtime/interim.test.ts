import { expect, test } from 'vitest';
import { studio } from '../../audit/programs.ts';
import { skill } from '../../support/fabric.ts';

const part = { id: 'part', component: 'say', params: { value: '{{item.result}}' } };
const total = { id: 'total', component: 'say', params: { value: '{{each.result}}' } };
const body = [{ id: 'each', for_each: '$params.items', do: [part] }, total];
const FILES = {
  'fabric.md': '---\n---\n',
  ...skill(
    'say',
    { params: { value: {} } },
    {
      code: 'export default ({ params }) => ({ result: { n: [params.value].flat().length } });',
      body: '## Answer\nIt has {{result.n}}.',
    },
  ),
  ...skill('looping', {
    kind: 'pipeline',
    params: { items: { type: 'array' } },
    steps: [{ id: 'again', loop: body, max_iterations: 1 }],
  }),
};

// Beyond 100 parts, a step's `uses` names their group alone.
test.each([3, 101])('the %i parts of a map that a loop reads are not in its answer', async (length) => {
  const { outcome } = await studio(FILES).run('looping', {
    params: { items: Array.from({ length }, (_, at) => at) },
  });
  expect(outcome.answer.text).toBe(`It has ${length}.`);
});

test('the parts of a large map that nothing reads stay in the answer', async () => {
  const steps = [
    { id: 'again', loop: [body[0], { ...total, params: { value: [1, 2] } }], max_iterations: 1 },
  ];
  const unread = skill('looping', { kind: 'pipeline', params: { items: { type: 'array' } }, steps });
  const params = { items: Array(101).fill(0) };
  const { outcome } = await studio({ ...FILES, ...unread }).run('looping', { params });
  expect(outcome.answer.text.match(/It has 1\./g)).toHaveLength(101);
});
