import {
  agent,
  branch,
  component,
  each,
  llm,
  loop,
  parallel,
  sequence,
  tool,
  workflow,
  z,
} from 'heddle/builder';
import { expect, test } from 'vitest';
import { only, refusals } from './support.ts';

const named = (name, rest = {}) => tool({ name, description: 'A tool.', run: () => 1, ...rest });
const start = workflow({ name: 'test' });

test('a workflow lowers to the same frozen JSON each time, and a step changes no earlier chain', () => {
  const base = start.step('a', () => 1).step('b', llm({ prompt: (s) => s.a, system: () => 'x' }));
  const first = base.build();
  const longer = base.step('c', () => 2).build();

  expect(base.build().tree).toEqual(first.tree);
  expect(JSON.parse(JSON.stringify(first.tree))).toStrictEqual(first.tree);
  expect(Object.keys(first.functions)).toEqual(['a', 'b', 'b#2']);
  expect(longer.tree.root.nodes.map(({ id }) => id)).toEqual(['a', 'b', 'c']);
  expect(() => first.tree.root.nodes.pop()).toThrow(TypeError);
});

test('a long chain stays flat, with short names', () => {
  let chain = start;
  for (let index = 0; index < 5000; index++) chain = chain.step(`s${index}`, (s) => s.input + 1);
  const { tree, functions } = chain.build();
  expect(tree.root.nodes.at(-1)).toEqual({ kind: 'value', id: 's4999', value: { call: 's4999' } });
  expect(Object.keys(functions)).toHaveLength(5000);
});

test('grounding is on once there is something to refer to', () => {
  const grounding = (block) => only(block).tree.root.nodes[0].grounding;
  const tools = [named('t')];
  expect([llm(), agent({}), agent({ tools, grounding: false })].map(grounding)).toEqual([
    false,
    false,
    false,
  ]);
  expect([agent({ tools }), llm({ cite: ['payload'] })].map(grounding)).toEqual([true, true]);
});

test.each([
  [loop(() => 1), 'unbounded_loop at main.max'],
  ...[0, -1, 1.5, Infinity, NaN, '3'].map((max) => [loop(() => 1, { max }), 'unbounded_loop at main.max']),
  [loop(() => 1, { maxIterations: 3 }), 'extra_forbidden at main.maxIterations'],
  [llm({ output: z.object({ on: z.date() }) }), 'not_json at main.output'],
  [llm({ output: z.set(z.string()) }), 'not_json at main.output'],
  [llm({ output: { type: 'object' } }), 'value_error at main.output'],
  [llm({ promt: 'x' }), 'extra_forbidden at main.promt'],
  [llm({ tools: [] }), 'extra_forbidden at main.tools'],
  [agent({ tools: [named('t'), named('t')] }), 'duplicate_tool at main.tools.1'],
  [agent({ tools: [named('echo'), component('echo')] }), 'duplicate at main.tools.1'],
  [parallel({ a: named('t'), b: named('t') }), 'duplicate_tool at main.b'],
  [agent({ tools: [() => 1] }), 'tool_type at main.tools.0'],
  [agent({ tools: [named('t', { description: undefined })] }), 'missing at main.tools.0'],
  [agent({ tools: [named('t', { input: z.string() })] }), 'dict_type at main.tools.0'],
  [agent({ tools: [component('echo', { params: {} })] }), 'extra_forbidden at main.tools.0.params'],
  [component('echo', { approval: true }), 'extra_forbidden at main.approval'],
  [tool({ name: 't' }), 'value_error at main'],
  [named('two words'), 'string_pattern_mismatch at main.name'],
  [parallel({}), 'value_error at main'],
  [parallel({ item: () => 1 }), 'reserved_id at main.item'],
  [parallel({ ['__proto__']: () => 1, a: () => 1 }), 'invalid_id at main.__proto__'],
  [each([new Map()], () => 1), 'not_json at main.list'],
  [branch({ a: { when: 'x ==', then: () => 1 } }), 'expression_syntax at main.a.when'],
  [branch({ a: { when: true, then: () => 1 } }), 'condition_type at main.a.when'],
  [branch({ a: { when: () => true } }), 'missing at main.a.then'],
  [sequence(() => {}), 'sequence_type at main'],
  [sequence((steps) => steps), 'too_short at main'],
  [start.step('a', () => 1), 'step_type at main'],
])('bad use %# is refused with its place', (step, problem) => {
  expect(refusals(() => only(step))).toEqual([problem]);
});

test('every problem is reported at once', () => {
  const chain = workflow({ name: 'bad', payload: z.bigint() })
    .step('a', () => 1)
    .step('a', () => 1)
    .step('input', () => 1)
    .step('a/b', () => 1)
    .step('c', () => 1, { retry: { attempts: 0 }, timeout: 5 });
  expect(refusals(chain.build)).toEqual([
    'not_json at payload',
    'duplicate_id at a',
    'reserved_id at input',
    'invalid_id at a/b',
    'greater_than_equal at c.retry.attempts',
    'extra_forbidden at c.timeout',
  ]);
});

test('a conversation is found by a path or a function', () => {
  const by = (conversation, payload) => only(() => 1, { conversation }).conversationOf(payload);
  expect(by('user.id', { user: { id: 7 } })).toBe('7');
  expect(by((payload) => `chat-${payload.id}`, { id: 'a' })).toBe('chat-a');
  expect(by('user.id', {})).toBeUndefined();
  expect(() => by('user', { user: {} })).toThrow("A conversation's id");
});
