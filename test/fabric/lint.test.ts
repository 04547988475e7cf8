import { expect, test } from 'vitest';
import { lintFabric } from '../../src/fabric/lint.ts';
import { lintBody } from '../../src/fabric/lint/body.ts';
import { openWorkspace } from '../../src/fabric/workspace.ts';
import { skill } from '../support/fabric.ts';
import { tempFolder } from '../support/files.ts';

const CONTRACT = {
  params: { column: { type: 'string' }, method: { enum: ['exact', 'rough'] }, alpha: { default: 0.05 } },
  outputs: { data: { type: 'dataframe' } },
};

/** The body starts on line 4. */
async function faultsIn(body, fields = {}) {
  const dir = tempFolder(
    skill('mine', { ...CONTRACT, ...fields }, { code: 'export default () => ({});', body }),
  );
  const { problems } = await lintFabric(await openWorkspace({ dir, cwd: dir, env: {} }));
  return problems.map(({ type, line }) => `${type}:${line}`);
}

test.each([
  ['The `cutoff` param decides.', 'unknown_param:4'],
  ['## Interpreting\nIt depends on `params.cutoff`.', 'unknown_param:5'],
  ['## When to use\nWith `cutoff: 3`.', 'unknown_param:5'],
  ['## Common mistakes\nSet `cutoff` higher.', 'unknown_param:5'],
  ['## Common mistakes\n\n`colunm` must hold numbers.', 'unknown_param:6'],
  ['## Answer\nIt is {{result.x | round:2}}.\nThat is over 40.', 'ungrounded_number:6'],
  ['## Answer\nFor {{params.colum}}.', 'unknown_reference:5'],
  ['## Answer\n{{dta | table}}', 'unknown_reference:5'],
  ['## Answer\n{{result.x | precent}}', 'bad_format:5'],
])('%j is %s', async (body, fault) => {
  expect(await faultsIn(body)).toEqual([fault]);
});

test.each([
  '## Interpreting\n`columns` lists them, and `converged: false` is bad.\n## Common mistakes\nSee `columns`.',
  '## When to use\nSet `method: exact`, then pass `data` to `filter`, with `where: x > 1`.',
  '## Common mistakes\n`unknown_column` means a slip.\n```text\nSet `cutoff: 3`\n```',
  '## Answer\nThe 95% CI of {{params.column}} ends at {{mine.result.high | round:2}}.\n\n{{data | table}}',
])('%j is no problem', async (body) => {
  expect(await faultsIn(body)).toEqual([]);
});

test('faults in the frontmatter and the body come together', async () => {
  expect(await faultsIn('## Answer\nIt is 40.', { version: 'one' })).toHaveLength(2);
});

test("the built-in skills' bodies agree with their contracts", async () => {
  const { specs } = await openWorkspace({ cwd: tempFolder(), env: {} });
  expect(Object.keys(specs.drafts.skills).flatMap((name) => lintBody(specs, name))).toEqual([]);
});

test("a step's expressions are checked as far as they can be without data", async () => {
  const steps = [
    ['filter', { where: 'x >' }],
    ['filter', { where: 'sqr(x) > 1' }],
    ['derive', { columns: { a: 'x +* 2', b: 'lowr(y)' } }],
    ['aggregate', { by: '$params.by', measures: { m: 'meen(x)' } }],
    ['filter', { where: '$params.where' }],
    ['aggregate', { measures: { m: 'mean(x) / count()' } }],
    ['derive', { columns: { a: 'lower(y)', b: 'x - lag(x)' } }],
  ].map(([component, params], at) => ({ id: `s${at}`, component, params, inputs: { data: '$inputs.data' } }));
  const dir = tempFolder(
    skill('mine', {
      kind: 'pipeline',
      inputs: { data: { type: 'dataframe' } },
      params: { where: { type: 'string' }, by: { type: 'array' } },
      steps: [...steps, { id: 'sum', component: 'calc', params: { expression: 'sqr(2)' } }],
    }),
  );
  const { problems } = await lintFabric(await openWorkspace({ dir, cwd: dir, env: {} }));
  expect(problems.map(({ type, loc }) => `${type} ${loc.join('.')}`)).toEqual([
    'expression_syntax steps.0.params.where',
    'unknown_function steps.1.params.where',
    'expression_syntax steps.2.params.columns.a',
    'unknown_function steps.2.params.columns.b',
    'unknown_function steps.3.params.measures.m',
    'unknown_function steps.7.params.expression',
  ]);
});
