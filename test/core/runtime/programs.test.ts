import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { lineageOf } from '../../../src/core/runtime/lineage.ts';
import { problems, stepAt, testFabric } from '../../support/fabric.ts';

/** What only tools and people say. */
const SAID = 'hearsay';
const MAY_FAIL = { on_error: { continue: true } };

const functions = {
  read: (state, name) => state[name] ?? null,
  params: (state, name) => ({ value: state[name] ?? null }),
  pair: (state, name) => [state[name] ?? null, 0],
  never: () => false,
  broken: () => JSON.parse('{'),
  sum: ({ input }) => input.reduce((total, { value }) => total + value, 0),
  words: ({ input }) => `The total is ${input}.`,
};

const call = (name, given = null) => ({ call: name, with: given });
const value = (id, formula, rest = {}) => ({ kind: 'value', id, value: formula, ...rest });
const echo = (id, params, rest = {}) => ({ kind: 'step', id, component: 'echo', params, ...rest });
const sequence = (id, nodes, rest = {}) => ({ kind: 'sequence', id, nodes, ...rest });
const compensate = { kind: 'tool', id: 'undo', tool: 'undo', args: call('read', 'input') };
const work = (id, args = {}, rest = {}) => ({
  kind: 'tool',
  id,
  tool: 'work',
  args: { value: args },
  compensate,
  ...rest,
});

const fabric = await testFabric({}, {}, afterAll);

/** `log` has a piece of work's number when it is done, and its negative when it is undone. */
function programOf(nodes, rest = {}) {
  const log = [];
  const tries = new Map();
  const tools = {
    async work({ ms, fails = 0 }, { idempotencyKey: key, signal }) {
      if (ms) await sleep(ms, null, { signal });
      tries.set(key, (tries.get(key) ?? 0) + 1);
      if (tries.get(key) <= fails) throw new Error('It broke.');
      return { said: SAID, token: log.push(log.length + 1) };
    },
    undo: ({ token }) => log.push(-token),
  };
  return { log, name: 'flow', tree: { version: 1, root: sequence('flow', nodes, rest) }, functions, tools };
}

async function run(nodes, rest, on = fabric) {
  const program = programOf(nodes, rest);
  return { ...(await on.run(program)), log: program.log };
}

test('a loop whose condition throws still has its iterations undone', async () => {
  const loop = { kind: 'loop', id: 'l', body: work('w'), until: call('broken'), max_iterations: 3 };
  expect(await run([loop], { on_failure: 'rollback' })).toMatchObject({ status: 'failed', log: [1, -1] });
});

test('a loop carries its latest result past an iteration that fails', async () => {
  const body = echo('e', { value: '{{index.result}}', fails: '{{index.result}}' }, MAY_FAIL);
  const result = await run([{ kind: 'loop', id: 'l', body, max_iterations: 2 }]);
  expect(result).toMatchObject({ status: 'ok', output: { value: 0 } });
});

test('a group is undone before it is tried again', async () => {
  const flaky = echo('e', { value: 'once', fails: 1 });
  const result = await run([sequence('s', [work('w'), flaky], { on_error: { attempts: 2 } })]);
  expect(result).toMatchObject({ status: 'ok', log: [1, -1, 3] });
});

test('a partial sequence gives what finished, and runs nothing later', async () => {
  const result = await run([value('a', { value: 1 }), work('b', { fails: 1 }), work('c')], {
    on_failure: 'partial',
  });
  expect(result).toMatchObject({ status: 'partial', log: [] });
  expect(result.output).toEqual({ a: 1 });
});

test('a spent budget is never passed over, even by a step that may fail, but lets a rollback run', async () => {
  const poor = await testFabric({ 'fabric.md': '---\nroot: analyst\nbudget: { max_tool_calls: 1 }\n---\n' });
  expect((await run([work('a'), work('b', {}, MAY_FAIL)], {}, poor)).status).toBe('partial');
  const result = await run([work('a'), work('b')], { on_failure: 'rollback' }, poor);
  expect(problems(result)).not.toContain('compensation_failed at a');
  expect(stepAt(result, 'a').status).toBe('rolled_back');
});

test('a pause inside a timeout resumes under the deadline that it had', async () => {
  const ask = { kind: 'ask', id: 'q', question: { value: 'Go on?' } };
  const program = programOf([sequence('s', [ask, value('v', call('read', 'q'))], { timeout_ms: 60_000 })]);
  const paused = await fabric.run(program);
  const clockOf = (result) => fabric.recordOf(result).effects.get('s:clock').outcome;
  const started = clockOf(paused);
  const resumed = await fabric.resume(paused.run_id, { answer: 'yes', program });
  expect(resumed).toMatchObject({ status: 'ok', output: 'yes' });
  expect(clockOf(resumed)).toEqual(started);
});

test('what code makes of computed results is computed, and leads back to every item', async () => {
  const body = echo('e', { value: '{{item.result}}' });
  const map = { kind: 'map', id: 'm', over: { fill: '{{list.result.value}}' }, body };
  const nodes = [echo('list', { value: [20, 22] }), map, value('total', call('sum'))];
  const number = await run(nodes);
  expect(number.answer.claims).toMatchObject([
    { value: 42, basis: 'computed', ref: 'total.result', path: 'total' },
  ]);
  expect(lineageOf(number.steps, 'total').map(({ path }) => path)).toEqual([
    'list',
    'm[0]/e',
    'm[1]/e',
    'total',
  ]);
  const { answer } = await run([...nodes, value('text', call('words'))]);
  expect(answer).toMatchObject({
    text: 'The total is 42.',
    claims: [{ value: 42, basis: 'computed', path: 'text' }],
  });
});

const name = fc.constantFrom('input', 'input', 'item', 'previous', 'kept');
const policy = fc.record(
  {
    on_error: fc.constantFrom({ attempts: 2 }, { attempts: 2, backoff_ms: 1 }, { continue: true }),
    timeout_ms: fc.constantFrom(4, 60_000, 60_000),
    with: name.map((from) => ({ kept: call('read', from) })),
  },
  { requiredKeys: [] },
);
const numbered = (nodes) => nodes.map((node, index) => ({ ...node, id: `${node.id}${index}` }));
const leaf = fc.oneof(
  {
    weight: 5,
    arbitrary: fc
      .record({ ms: fc.nat(5), fails: fc.constantFrom(0, 0, 0, 1, 9) })
      .map((args) => work('w', args)),
  },
  { weight: 2, arbitrary: name.map((from) => value('v', call('read', from))) },
  { weight: 2, arbitrary: name.map((from) => echo('e', {}, { args: call('params', from) })) },
  { weight: 4, arbitrary: fc.constant({ kind: 'ask', id: 'q', question: { value: 'Well?' } }) },
);

/** The ids of nodes whose parts run at once start with `par`. */
function nodesOf(depth) {
  const inner = depth > 0 && nodesOf(depth - 1);
  const list = inner && fc.array(inner, { minLength: 1, maxLength: 3 }).map(numbered);
  const groups = () => [
    list.map((nodes) => sequence('s', nodes)),
    list.map((nodes) => ({ kind: 'graph', id: 'par', nodes, on_failure: 'fail_fast' })),
    fc.tuple(inner, name).map(([body, from]) => ({ kind: 'map', id: 'par', over: call('pair', from), body })),
    inner.map((body) => ({ kind: 'loop', id: 'l', body, until: call('never'), max_iterations: 2 })),
    inner.map((otherwise) => ({ kind: 'branch', id: 'b', cases: [], otherwise })),
  ];
  return fc
    .tuple(inner ? fc.oneof(leaf, ...groups()) : leaf, policy)
    .map(([node, rest]) => ({ ...node, ...rest }));
}

function ranAtOnce(a, b) {
  const [left, right] = [a, b].map(({ path }) => path.split(/\/|(?=\[)/));
  const fork = left.findIndex((part, index) => part !== right[index]);
  return fork > 0 && left[fork - 1].startsWith('par');
}

test('any tree replays alike, undoes its work once and in reverse, and keeps hearsay quoted', async () => {
  const seen = { paused: 0, undone: 0, repeated: 0 };
  const holds = async (nodes) => {
    const program = programOf([work('first'), ...numbered(nodes), work('last', { fails: 1 })], {
      on_failure: 'rollback',
    });
    let result = await fabric.run(program);
    for (; result.status === 'paused'; seen.paused++)
      result = await fabric.resume(result.run_id, {
        answer: SAID,
        question: result.pending[0].path,
        program,
      });
    expect(await fabric.replay(result)).toEqual(result);

    const finished = result.steps.filter(({ basis }) => basis);
    const done = finished.filter(({ component }) => component === 'work');
    const undoneAt = ({ result: { token } }) => program.log.indexOf(-token);
    const undone = program.log.filter((entry) => entry < 0).map((entry) => -entry);
    expect(undone.toSorted()).toEqual(done.map((step) => step.result.token).toSorted());
    for (const a of done) {
      const later = done.filter((b) => a.result.token < b.result.token && b.result.token <= undoneAt(a));
      for (const b of later) if (!ranAtOnce(a, b)) expect(undoneAt(b)).toBeLessThan(undoneAt(a));
    }
    const repeats = finished.filter(
      (step) => step.kind !== 'tool' && JSON.stringify(step.result).includes(SAID),
    );
    expect(repeats.filter(({ basis }) => basis !== 'quoted')).toEqual([]);
    seen.undone += undone.length;
    seen.repeated += repeats.length;
  };
  const trees = fc.array(nodesOf(2), { minLength: 1, maxLength: 2 });
  await fc.assert(fc.asyncProperty(trees, holds), { seed: 7, numRuns: 25 });
  expect(Math.min(...Object.values(seen))).toBeGreaterThan(0);
});
