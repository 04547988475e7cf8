import { openRun } from 'heddle';
import { afterAll, describe, expect, test } from 'vitest';
import { lintFabric } from '../../src/fabric/lint.ts';
import { lintTrees } from '../../src/fabric/lint/trees.ts';
import { openWorkspace } from '../../src/fabric/workspace.ts';
import { checkPlan } from '../../src/core/plan/check.ts';
import { lowerPlan } from '../../src/core/plan/lower.ts';
import { takesParams } from '../../src/core/plan/references.ts';
import { DEFAULT_LIMITS } from '../../src/core/contracts/settings.ts';
import { BROKEN, plan, problems, skill, statuses, step, stepAt, testFabric } from '../support/fabric.ts';

const inputs = { data: 'sales.csv' };
const echo = (id, value, rest) => step(id, 'echo', { value }, rest);
const broken = (id, rest) => step(id, 'echo', BROKEN, rest);
const from = (source) => ({ inputs: { data: source } });
const total = (id, source) => step(id, 'aggregate', { measures: { total: 'sum(amount)' } }, from(source));
const pipeline = (name, fields) =>
  skill(name, { kind: 'pipeline', inputs: { data: { type: 'dataframe' } }, ...fields });

const FAULTY = `---
name: faulty
version: 1.0.0
kind: pipeline
description: Has four faults.
steps:
  - id: again
    loop:
      - { id: a, component: ecko }
      - id: pick
        cases:
          - when: $params.deep
            do:
              - { id: b, component: echo, retry: { attempts: 0 } }
---
`;

const run = (...steps) => fabric.run(plan(...steps), { inputs });
const fabric = await testFabric(
  {
    'skills/faulty/SKILL.md': FAULTY,
    'flows.mjs': `const root = { kind: 'sequence', id: 'f', nodes: [{ kind: 'step', id: 'a', component: 'ecko' }] };
      export const flow = { name: 'flow', tree: { version: 1, root }, functions: {}, tools: {} };`,
    ...pipeline('totals', {
      params: { groups: { type: 'array' }, sums: { type: 'boolean', default: true } },
      steps: [
        {
          id: 'each',
          when: '$params.sums',
          for_each: '$params.groups',
          as: 'name',
          do: [
            step('rows', 'filter', { where: 'group == g', values: { g: '{{name.result}}' } }),
            total('sum', 'rows.data'),
          ],
        },
      ],
    }),
  },
  {},
  afterAll,
);

test('a pipeline answers for each item, with claims that name the steps inside, and verifies', async () => {
  const result = await fabric.run('totals', { inputs, params: { groups: ['a', 'b'] } });
  // 1 + 2 + 6, and 10 + 20 + 30.
  expect(result.answer.text).toMatch(/^a\n\n.*\b9\n\nb\n\n.*\b60$/);
  expect(result.answer.claims.filter(({ value }) => typeof value === 'number')).toMatchObject([
    { value: 9, basis: 'computed', path: 'totals/each[0]/do/sum' },
    { value: 60, basis: 'computed', path: 'totals/each[1]/do/sum' },
  ]);
  const stored = await openRun(result.run_id, { cwd: fabric.cwd, env: {} });
  expect(await stored.verify()).toMatchObject({ status: 'verified' });
  const unasked = await fabric.run('totals', { inputs, params: { groups: ['a'], sums: false } });
  expect(statuses(unasked)).toEqual({ totals: 'ok' });
});

test('a loop carries a table, and what only fed its steps is no answer', async () => {
  const loop = [
    step('top', 'aggregate', { measures: { x: 'max(amount)' } }, from('previous.data')),
    step(
      'drop',
      'filter',
      { where: 'amount < x', values: { x: '{{top.result.values.x}}' } },
      from('previous.data'),
    ),
  ];
  const trim = {
    id: 'trim',
    start: { data: 'all.data' },
    loop,
    until: 'drop.result.n_rows <= 3',
    max_iterations: 9,
  };
  const result = await run(step('all', 'filter', { where: 'amount > 0' }), trim, total('sum', 'trim.data'));
  // 30, 20 and 10 go, which leaves 1 + 2 + 6.
  expect(result.answer.claims.map(({ value, path }) => [value, path])).toEqual([[9, 'sum']]);
});

test('a loop carries a value', async () => {
  const double = step('twice', 'calc', { expression: '2 * x', values: { x: '{{previous.result.value}}' } });
  const result = await run({
    id: 'grow',
    start: { result: { value: 3 } },
    loop: [double],
    max_iterations: 3,
  });
  expect(result.answer.claims).toMatchObject([{ value: 24, path: 'grow[2]/twice' }]);
});

test('cases go on past a step that was skipped, and a group of skipped steps is skipped', async () => {
  const cases = [{ when: 'off.result.value > 0', do: [echo('yes', '{{off.result.value}}')] }];
  const result = await run(
    echo('off', 1, { when: 'false' }),
    { id: 'pick', cases, otherwise: [echo('no', 2)] },
    { id: 'idle', sequence: [echo('inner', '{{off.result.value}}')] },
    echo('after', '{{idle.result.value}}'),
  );
  expect(statuses(result)).toEqual({
    off: 'skipped',
    'pick/no': 'ok',
    'idle/inner': 'skipped',
    after: 'skipped',
  });
});

test('a tolerant group gives what it has to the step that merges, and a strict one fails', async () => {
  const each = (rest) => ({
    id: 'each',
    for_each: [0, 1e9],
    do: [step('e', 'echo', { fails: '{{item.result}}' })],
    ...rest,
  });
  const both = { id: 'both', parallel: [echo('a', 1), broken('b')], tolerant: true };
  const merge = echo('merge', ['{{each.result}}', '{{both.result}}']);
  const tolerant = await run(each({ tolerant: true }), both, merge);
  expect(tolerant.status).toBe('ok');
  expect(stepAt(tolerant, 'merge').result.value).toMatchObject([
    [{ value: null }, null],
    { a: { value: 1 } },
  ]);
  expect(stepAt(tolerant, 'merge').uses).toEqual(expect.arrayContaining(['each[0]/e', 'both/a']));
  const strict = await run(each({}), both, merge);
  expect([strict.status, stepAt(strict, 'merge').status, strict.errors.length]).toEqual([
    'partial',
    'skipped',
    1,
  ]);
});

test('a list whose every item fails has no answer', async () => {
  const result = await run({ id: 'each', for_each: ['a'], do: [broken('b')] });
  expect([result.status, result.answer.text]).toEqual(['failed', '']);
});

test('a rollback undoes what finished, and none of it is an answer', async () => {
  const compensate = { component: 'echo', params: { value: '{{a.result.value}}' } };
  const flaky = step('a', 'echo', { value: 5, fails: 1 }, { retry: { attempts: 2 }, compensate });
  const slow = step('b', 'echo', { ms: 60_000 }, { timeout_ms: 5 });
  const result = await fabric.run({ ...plan({ id: 's', sequence: [flaky, slow] }), on_failure: 'rollback' });
  expect(statuses(result)).toEqual({ 's/a': 'rolled_back', 's/a/undo': 'ok', 's/b': 'failed' });
  expect([result.status, result.answer.text, stepAt(result, 's/a/undo').result.value]).toEqual([
    'failed',
    '',
    5,
  ]);
});

test("an item of a list that a model passed in is still held to a model's limits", () => {
  const each = (list) => ({ id: 'g', for_each: list, do: [echo('a', '{{item.result}}')] });
  const isModelWritten = ({ params }) => takesParams(params);
  const lowering = { spec: { skills: {}, limits: DEFAULT_LIMITS }, inputs: {}, isModelWritten };
  const { nodes } = lowerPlan({ steps: [each('$params.paths'), each(['own.csv'])] }, lowering);
  expect(nodes.map(({ body }) => body.model_written)).toEqual([true, false]);
});

describe('before anything runs', () => {
  const keep = (id, rest) => step(id, 'select', { columns: ['group'] }, rest);
  const loop = (steps, rest) => ({ id: 'g', loop: steps, max_iterations: 2, ...rest });
  test.each([
    [
      'unknown_reference at steps.1.params.value',
      { id: 'g', sequence: [echo('a', 1)] },
      echo('b', '{{a.result}}'),
    ],
    [
      'unknown_reference at steps.0.sequence.0.params.value',
      { id: 'g', sequence: [echo('a', '{{b.result}}'), echo('b', 1)] },
    ],
    ['value_error at steps.1.parallel.0.id', echo('a', 1), { id: 'g', parallel: [echo('a', 1)] }],
    ['value_error at steps.0', { id: 'g', sequence: [echo('a', '{{b.result}}')] }, echo('b', '{{g.result}}')],
    ['value_error at steps.0.do.0.id', { id: 'g', for_each: [1], do: [echo('item', 1)] }],
    ['list_type at steps.0.for_each', { id: 'g', for_each: 'a, b', do: [echo('a', 1)] }],
    ['missing at steps.0.max_iterations', { id: 'g', loop: [echo('a', 1)] }],
    ['extra_forbidden at steps.0.paralel', { id: 'g', paralel: [echo('a', 1)] }],
    ['extra_forbidden at steps.0.loop', { id: 'g', sequence: [echo('a', 1)], loop: [] }],
    ['dict_type at steps.0.sequence.0', { id: 'g', sequence: ['echo'] }],
    ['unknown_output at steps.0.loop.0.inputs.data', loop([keep('a', from('previous.data'))])],
    ['unknown_output at steps.0.start.data', loop([echo('a', 1)], { start: { data: '$inputs.data' } })],
    [
      'column_not_found at steps.1.params.measures.total',
      { id: 'g', sequence: [keep('a')] },
      total('b', 'g.data'),
    ],
    [
      'unknown_component at steps.0.compensate.component',
      echo('a', 1, { compensate: { component: 'ecko' } }),
    ],
  ])('%s', async (problem, ...steps) => {
    expect(problems(await run(...steps))).toEqual([problem]);
  });

  test("a model's plan may hold no group and no policy", async () => {
    const { spec } = (await openWorkspace({ cwd: fabric.cwd, env: {} })).specs;
    const inspect = async () => ({ problems: [], outputs: {} });
    const checking = { spec, inputs: {}, inspect, question: '', isModelWritten: () => true };
    const nested = plan({ id: 'g', sequence: [echo('a', 1)] }, echo('b', 1, { retry: { attempts: 9 } }));
    const refused = (await checkPlan(nested, checking, { maxSteps: 50 })).filter(
      ({ type }) => type === 'extra_forbidden',
    );
    expect(refused.map(({ loc }) => loc.at(-1))).toEqual(['sequence', 'retry']);
  });

  test('lint gives each fault its line, and checks the workflows of a module', async () => {
    const workspace = await openWorkspace({ cwd: fabric.cwd, env: {} });
    const found = (await lintFabric(workspace)).problems.map(({ type, line }) => `${type}:${line}`);
    expect(found.sort()).toEqual([
      'greater_than_equal:14',
      'missing:7',
      'unknown_component:9',
      'unknown_reference:12',
    ]);
    expect(await lintTrees(workspace, 'flows.mjs')).toMatchObject([
      { problems: [{ loc: ['flow', 'a', 'component'] }] },
    ]);
    expect(await lintTrees(workspace, 'totals')).toMatchObject([
      { tree: { root: { nodes: [{ kind: 'map' }] } } },
    ]);
  });
});
