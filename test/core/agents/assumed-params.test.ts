import { expect, test } from 'vitest';
import { studio } from '../../audit/programs.ts';
import { skill } from '../../support/fabric.ts';

test.each([
  ['a component', {}, 'export default () => ({ result: {} });'],
  ['a pipeline', { kind: 'pipeline', steps: [{ id: 'a', component: 'calc', params: { expression: '1' } }] }],
])('the method names a param that the answer of %s shows', async (_, fields, code) => {
  const body = '## Answer\nOver {{params.months}} months.';
  const files = skill('recent', { params: { months: { default: 3 } }, ...fields }, { code, body });
  const { outcome } = await studio({ 'fabric.md': '---\n---\n', ...files }).run('recent');
  expect(outcome.method).toContain('Not computed, but assumed: 3 (the param months).');
});
