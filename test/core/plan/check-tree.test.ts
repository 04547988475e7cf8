import { expect, test } from 'vitest';
import { parseExpression } from '../../../src/core/expressions/parse.ts';
import { checkTree } from '../../../src/core/plan/check-tree.ts';
import { describeTree } from '../../../src/core/plan/describe-tree.ts';

const params = { column: { type: 'string', required: true }, digits: { type: 'integer' } };
const spec = { skills: { mean: { name: 'mean', params, inputs: { data: {} } } }, agents: { analyst: {} } };
const when = (text) => parseExpression(text, 4000);
const value = (id, fill = 1, rest = {}) => ({ kind: 'value', id, value: { fill }, ...rest });
const mean = (rest) => ({ kind: 'step', id: 'm', component: 'mean', ...rest });
const treeOf = (...nodes) => ({ version: 1, root: { kind: 'sequence', id: 'flow', nodes } });
const found = (...nodes) =>
  checkTree(treeOf(...nodes), spec).map(({ type, loc }) => `${type} at ${loc.join('.')}`);

test('every problem comes at once, under the ids around it', () => {
  const tools = [
    { name: 't', component: 'men' },
    { name: 't', agent: 'analist' },
  ];
  const nodes = [
    mean({ params: { colum: 'x', digits: 1.5 }, inputs: { dta: 'later.data' } }),
    { kind: 'model', id: 'say', prompt: { value: 'Hi' }, tools, stop_on: ['u'], cite: ['m', 'n'] },
    { kind: 'loop', id: 'again', body: value('b', '{{item.result}}'), max_iterations: Infinity },
    value('later', 1, { when: when('m.x > 1'), on_error: { attempts: 0 } }),
    value('later'),
    value('input'),
  ];
  expect(found(...nodes).sort()).toEqual([
    'duplicate_id at later',
    'duplicate_id at say.tools.t',
    'extra_forbidden at m.params.colum',
    'int_type at m.params.digits',
    'reserved_id at input',
    'unbounded_loop at again.max_iterations',
    'unknown_agent at say.tools.t',
    'unknown_component at say.tools.t',
    'unknown_port at m.inputs.dta',
    'unknown_reference at again.b.value',
    'unknown_reference at later.when',
    'unknown_reference at m.inputs.dta',
    'unknown_reference at say.cite',
    'unknown_tool at say.stop_on',
    'value_error at later.attempts',
  ]);
  expect(checkTree(treeOf(mean({ component: 'men' })), spec)[0].hint).toBe('Did you mean "mean"?');
});

test('params that code or a reference will supply are left to the run', () => {
  expect(found(mean({ args: { call: 'f' } }))).toEqual([]);
  expect(found(mean({ params: { column: 'x', digits: '{{payload.result.n}}' } }))).toEqual([]);
  expect(found(mean({ args: { value: {} } }))).toEqual(['missing at m.params.column']);
});

test('a node sees what the executor will give it, and no more', () => {
  const graph = (rest) => ({ kind: 'graph', id: 'g', nodes: [value('a'), value('b', '{{a.result}}', rest)] });
  expect(found(graph({ depends_on: ['a'] }))).toEqual([]);
  expect(found(graph({}))).toEqual(['unknown_reference at g.b.value']);
  expect(found(graph({ sees: ['a'] }), value('c', '{{a.result}}'))).toEqual(['unknown_reference at c.value']);
  const body = { kind: 'sequence', id: 's', nodes: [value('x', '{{previous.result}}')] };
  expect(
    found({ kind: 'loop', id: 'l', body, until: when('x.result > s.result'), max_iterations: 2 }),
  ).toEqual([]);
  expect(found(value('a', 1, { compensate: value('undo', '{{a.result}}') }))).toEqual([]);
});

test('a tree too deep for the stack is refused, and a long one is not', () => {
  let deep = value('leaf');
  for (let depth = 0; depth < 20_000; depth++) deep = { kind: 'sequence', id: 's', nodes: [deep] };
  expect(checkTree(treeOf(deep), spec).map(({ type }) => type)).toEqual(['too_deep']);
  const nodes = Array.from({ length: 5000 }, (_, n) => value(`n${n + 1}`, `{{n${n}.result}}`));
  expect(found(value('n0'), ...nodes)).toEqual([]);
});

test('a tree is described with one line for each node', () => {
  const pay = { kind: 'tool', id: 'pay', tool: 'charge', approval: true, compensate: value('back') };
  const cases = [{ when: when('m.result.n > 1'), then: pay }];
  const first = mean({ params: { column: 'x' }, on_error: { attempts: 3, backoff_ms: 10 } });
  expect(
    describeTree(treeOf(first, { kind: 'branch', id: 'pick', cases, otherwise: value('no', 0) })),
  ).toEqual([
    'flow: in sequence',
    '├─ m: mean(column = "x"); 3 attempts, backing off from 10 ms',
    '└─ pick: the first case that holds',
    '   ├─ if m.result.n > 1 → pay: tool charge; needs approval',
    '   │  └─ to undo → back: 1',
    '   └─ otherwise → no: 0',
  ]);
});
