import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseExpression } from '../../../src/core/expressions/parse.ts';
import { BROKEN, problems, statuses, stepAt, testFabric } from '../../support/fabric.ts';

const echo = (id, params = {}, rest = {}) => ({ kind: 'step', id, component: 'echo', params, ...rest });
const when = (text) => parseExpression(text, 4000);
const valueAt = (run, path) => stepAt(run, path).result.value;
const run = async (...args) => (await testFabric()).runTree(...args);
const undoable = (id, rest = {}) =>
  echo(id, { value: id }, { compensate: echo('undo', { value: `{{${id}.result.value}}` }), ...rest });

describe('branch', () => {
  test.each([
    [9, 'pick/high'],
    [3, 'pick/middle'],
    [0, 'pick/low'],
  ])('takes the first case that holds for %d', async (value, path) => {
    const cases = [
      { when: when('n.result.value > 5'), then: echo('high') },
      { when: when('n.result.value > 1'), then: echo('middle') },
    ];
    const pick = { kind: 'branch', id: 'pick', depends_on: ['n'], cases, otherwise: echo('low') };
    expect(statuses(await run([echo('n', { value }), pick]))).toEqual({ n: 'ok', [path]: 'ok' });
  });

  test('passes on a failure that its case tolerates', async () => {
    const otherwise = echo('bad', BROKEN, { on_error: { continue: true } });
    const result = await run([
      { kind: 'branch', id: 'pick', cases: [], otherwise },
      echo('next', {}, { depends_on: ['pick'] }),
    ]);
    expect([result.status, statuses(result)]).toEqual(['ok', { 'pick/bad': 'failed', next: 'ok' }]);
  });
});

test('only a join of any runs after a skipped dependency, which reads as null', async () => {
  const depends_on = ['taken', 'passed'];
  const value = ['{{taken.result.value}}', '{{passed.result.value}}'];
  const result = await run([
    echo('taken', { value: 1 }),
    echo('passed', {}, { when: when('false') }),
    echo('any', { value }, { depends_on, join: 'any' }),
    echo('all', { value }, { depends_on }),
  ]);
  expect(valueAt(result, 'any')).toEqual([1, null]);
  expect([result.status, statuses(result).all]).toEqual(['ok', 'skipped']);
});

describe('map', () => {
  test('lists results in the order of its items, whichever ends first', async () => {
    const body = echo('one', { value: ['{{index.result}}', '{{item.result}}'], ms: '{{item.result}}' });
    const result = await run([
      { kind: 'map', id: 'each', over: { value: [20, 0] }, body },
      echo('last', { value: '{{each.result.0.value}}' }, { depends_on: ['each'] }),
    ]);
    expect(Object.keys(statuses(result))).toEqual(['each[0]/one', 'each[1]/one', 'last']);
    expect(stepAt(result, 'last')).toMatchObject({ result: { value: [0, 20] }, uses: ['each[0]/one'] });
  });

  test('traces an item to its list, not to the condition', async () => {
    const body = echo('one', { value: '{{item.result}}' });
    const each = {
      kind: 'map',
      id: 'each',
      over: { fill: '{{list.result.value}}' },
      body,
      depends_on: ['gate', 'list'],
      when: when('gate.result.value'),
    };
    const result = await run([echo('gate', { value: true }), echo('list', { value: [7] }), each]);
    expect(stepAt(result, 'each[0]/one').uses).toEqual(['list']);
  });

  test('fails on what is not a list', async () => {
    expect(problems(await run([{ kind: 'map', id: 'each', over: { value: 3 }, body: echo('one') }]))).toEqual(
      ['list_type at over'],
    );
  });
});

describe('loop', () => {
  const body = echo('turn', { value: ['{{index.result}}', '{{previous.result.value[0]}}'] });
  const loop = { kind: 'loop', id: 'again', body, until: when('turn.result.value[0] >= 2') };

  test('sees the previous result, and ends when its condition holds', async () => {
    const { steps, warnings } = await run([{ ...loop, max_iterations: 9 }]);
    expect(steps.map(({ result }) => result.value)).toEqual([
      [0, null],
      [1, 0],
      [2, 1],
    ]);
    expect(warnings).toEqual([]);
  });

  test('stops at its bound, and says so', async () => {
    const { steps, warnings } = await run([{ ...loop, max_iterations: 2 }]);
    expect([steps.length, warnings]).toEqual([2, [expect.stringContaining('limit of 2 iterations')]]);
  });

  test('goes on after a failure that its body tolerates', async () => {
    const flaky = echo('turn', { fails: 1 }, { on_error: { continue: true } });
    const result = await run([{ kind: 'loop', id: 'again', body: flaky, max_iterations: 2 }]);
    expect(statuses(result)).toEqual({ 'again[0]/turn': 'failed', 'again[1]/turn': 'ok' });
  });
});

describe('error policy', () => {
  test('retries with a wait that doubles, and no more often than it may', async () => {
    const fabric = await testFabric();
    const on_error = { attempts: 3, backoff_ms: 2 };
    const result = await fabric.runTree([
      echo('a', { value: 'a', fails: 2 }, { on_error }),
      echo('b', { value: 'b', fails: 3 }, { on_error }),
    ]);
    const { effects } = fabric.recordOf(result);
    expect(statuses(result)).toEqual({ a: 'ok', b: 'failed' });
    expect(['a:sleep', 'a:sleep#2'].map((path) => effects.get(path).request.ms)).toEqual([2, 4]);
  });

  test('a timeout fails the node, on replay too', async () => {
    const fabric = await testFabric();
    const result = await fabric.runTree([echo('slow', { ms: 600_000 }, { timeout_ms: 10 })]);
    expect(problems(result)).toEqual(['timed_out at ']);
    expect(await fabric.replay(result)).toEqual(result);
  });

  test('fail-fast stops work in flight, and reports only the cause', async () => {
    const result = await run([echo('slow', { ms: 600_000 }), echo('bad', BROKEN)], {
      on_failure: 'fail_fast',
    });
    expect(statuses(result)).toEqual({ slow: 'skipped', bad: 'failed' });
    expect(result.errors.map((error) => error.step_id)).toEqual(['bad']);
  });

  test('a rollback undoes what finished, last first', async () => {
    const fabric = await testFabric();
    const nodes = [
      undoable('a'),
      undoable('b', { depends_on: ['a'] }),
      undoable('c', { params: BROKEN, depends_on: ['b'] }),
    ];
    const result = await fabric.runTree(nodes, { on_failure: 'rollback' });
    const undone = [...fabric.recordOf(result).effects.values()].filter(({ path }) =>
      path.endsWith('undo:compute'),
    );
    expect(undone.map(({ request }) => request.params.value)).toEqual(['b', 'a']);
  });

  test('a rollback undoes what each failed attempt finished', async () => {
    const inner = {
      kind: 'graph',
      id: 'g',
      nodes: [undoable('a'), echo('bad', BROKEN)],
      on_error: { attempts: 2 },
    };
    expect(statuses(await run([inner], { on_failure: 'rollback' }))).toMatchObject({
      'g/a/undo': 'ok',
      'g/a#2/undo': 'ok',
    });
  });
});

test('a node never sees a sibling that it did not wait for', async () => {
  const late = echo('late', { value: '{{quick.result.value}}' }, { depends_on: ['slow'] });
  const result = await run([echo('quick', { value: 1 }), echo('slow', { ms: 20 }), late]);
  expect(problems(result)).toEqual(['unknown_reference at params.value']);
});

test.each([
  ['cycle', [echo('a', {}, { depends_on: ['b'] }), echo('b', {}, { depends_on: ['a'] })]],
  ['duplicate_id', [echo('a'), echo('a')]],
])('a graph with a %s runs nothing', async (type, nodes) => {
  const result = await run(nodes);
  expect([result.steps, problems(result)]).toEqual([[], [`${type} at `]]);
});

test('any graph, with any delays and failures, ends as its dependencies say and replays alike', async () => {
  const fabric = await testFabric();
  const anyNode = fc.record({ ms: fc.nat(3), luck: fc.nat(4), needs: fc.array(fc.nat(), { maxLength: 3 }) });
  const anyGraph = fc.array(anyNode, { minLength: 1, maxLength: 9 });
  const anyPolicy = fc.constantFrom('continue', 'fail_fast', 'rollback');
  const property = fc.asyncProperty(
    anyGraph,
    anyPolicy,
    fc.integer({ min: 1, max: 4 }),
    async (drawn, policy, slots) => {
      const expected = {};
      const nodes = drawn.map(({ ms, luck, needs }, index) => {
        const depends_on = index === 0 ? [] : needs.map((need) => `n${need % index}`);
        const canRun = depends_on.every((id) => expected[id] === 'ok');
        expected[`n${index}`] = !canRun ? 'skipped' : luck === 0 ? 'failed' : 'ok';
        return undoable(`n${index}`, { depends_on, params: { ms, ...(luck === 0 && BROKEN) } });
      });
      const result = await fabric.runTree(
        nodes.reverse(),
        { on_failure: policy },
        { budget: { max_parallel: slots } },
      );
      if (policy === 'continue') expect(statuses(result)).toEqual(expected);
      expect(await fabric.replay(result)).toEqual(result);
    },
  );
  await fc.assert(property, { numRuns: 40 });
});
