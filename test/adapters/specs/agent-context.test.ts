import { expect, test } from 'vitest';
import { agent, codeSkill, load, md } from './fixtures.ts';

const HOUSE_STYLE = {
  '.agents/skills/house-style/SKILL.md': md('name: house-style\ndescription: How we write.', 'Plainly.'),
};

/** `yaml` starts at line 3. */
const desk = (yaml, others = {}) =>
  load({ ...agent('desk', `kind: llm\n${yaml}`), ...HOUSE_STYLE, ...others });

const told = ({ problems }) => problems.map(({ line, type, hint }) => [line, type, hint]);

test('every flavour lowers to a slot, a trigger and a cache setting', () => {
  const { problems, warnings, spec } = desk(
    `max_rounds: 4
tools: [count, {agent: clerk, name: ask_clerk, approval: yes}]
context:
  - steering: Be brief.
  - {instruction: Wrap up., when: turn.round > 2}
  - {instruction: Check it., after: count}
  - {skill: billing, description: Bills., body: Be exact., tools: [count]}
  - {agent_skill: house-style, preload: true}
  - {fact: plan, value: {seats: 5}, slot: messages}
  - {memory: chat, kind: window, turns: 6}
  - {retrieval: manuals, top_k: 2, threshold: 0.5}
gate:
  after: [{when: error.status == 429, then: fallback}]
  fallback: [backup]`,
    agent('clerk', 'kind: llm'),
  );
  expect([...problems, ...warnings]).toEqual([]);
  const { tools, max_rounds, injections, gate } = spec.agents.desk;
  expect(spec.root).toBe('desk');
  expect(max_rounds).toBe(4);
  expect(tools).toEqual([
    { name: 'count', component: 'count' },
    { name: 'ask_clerk', agent: 'clerk', approval: true },
  ]);
  expect(injections.map((one) => [one.id, one.flavour, one.slot, one.trigger.on, one.cache])).toEqual([
    ['steering', 'steering', 'system', 'always', true],
    ['instruction', 'instruction', 'system', 'rule', false],
    ['instruction', 'instruction', 'messages', 'tool_return', false],
    ['billing', 'skill', 'system', 'read_skill', true],
    ['house-style', 'skill', 'system', 'always', true],
    ['plan', 'fact', 'messages', 'always', true],
    ['chat', 'memory', 'messages', 'always', false],
    ['manuals', 'retrieval', 'messages', 'always', false],
  ]);
  expect(injections.slice(-2).map(({ content }) => content.recall)).toEqual([
    { store: 'chat', kind: 'window', turns: 6 },
    { store: 'manuals', kind: 'search', top_k: 2, threshold: 0.5 },
  ]);
  expect(gate).toMatchObject({ fallback: ['backup'], after: [{ then: 'fallback' }] });
});

test('an agent without the new keys gains none', () => {
  const keys = Object.keys(desk('').spec.agents.desk);
  expect(keys.filter((key) => ['tools', 'injections', 'gate', 'max_rounds'].includes(key))).toEqual([]);
});

test.each([
  ['tools:\n  - count\n  - cuont', 5, 'unknown_tool', 'Did you mean "count"?'],
  ['tools: [desk]', 3, 'unknown_tool', 'That is an agent: write "{agent: desk}".'],
  ['tools: [{agent: desk}]', 3, 'self_reference'],
  ['tools: [{agent: dsek}]', 3, 'unknown_agent', 'Did you mean "desk"?'],
  ['tools: [count, count]', 3, 'duplicate'],
  ['tools: [{component: count, aproval: true}]', 3, 'extra_forbidden', 'Did you mean "approval"?'],
  ['tools: [{component: count, name: read_skill}]', 3, 'reserved_name', 'Give this tool another name.'],
  ['tools: count\ncontext: [{instruction: A., after: count}]', 3, 'list_type', 'Write ["count"].'],
  ['tools: [count]\ncontext: [{instruction: A., after: cuont}]', 4, 'unknown_tool', 'Did you mean "count"?'],
  ['context: [{steerng: A.}]', 3, 'missing', 'Did you mean "steering"?'],
  ['context:\n  - steering: A.\n    fact: b', 5, 'conflict', 'Start each item with "- ".'],
  ['context: [{instruction: A.}]', 3, 'missing', 'What always holds is "steering".'],
  ['context:\n  - instruction: A.\n    when: turn.rond > 1', 5, 'unknown_reference', 'Did you mean "round"?'],
  [
    'context: [{instruction: A., when: round > 1}]',
    3,
    'unknown_reference',
    expect.stringContaining('turn.round'),
  ],
  ['context: [{instruction: A., when: turn.round >}]', 3, 'expression_syntax', expect.any(String)],
  ['context: [{agent_skill: house-stile}]', 3, 'unknown_skill', 'Did you mean "house-style"?'],
  ['context: [{fact: a}]', 3, 'missing'],
  ['context:\n  - {fact: a, value: 1}\n  - {fact: a, value: 2}', 5, 'duplicate', 'Rename one of them.'],
  ['context: [{memory: a, kind: facts, turns: 2}]', 3, 'extra_forbidden', 'That is for "kind: window".'],
  [
    'gate: {after: [{when: error.staus == 1, then: fail}]}',
    3,
    'unknown_reference',
    expect.stringContaining('"error.status"'),
  ],
  ['gate: {after: [{when: attempt > 1, then: fallback}]}', 3, 'missing', expect.stringContaining('fallback')],
])('%j has one fault', (yaml, line, type, hint) => {
  expect(told(desk(yaml))).toEqual([[line, type, hint]]);
});

test('a faulty item hides no fault in the next', () => {
  const loaded = desk('context:\n  - steerng: A.\n  - {skill: b, description: B., tools: [7, cuont]}');
  expect(loaded.problems.map(({ loc }) => loc.join('.'))).toEqual([
    'context.0.steerng',
    'context.1.tools.0',
    'context.1.tools.1',
  ]);
});

test('a skill cannot offer without approval a tool that needs it elsewhere', () => {
  const loaded = desk(
    'tools: [{component: count, approval: true}]\ncontext: [{skill: a, description: A., tools: [count]}]',
  );
  expect(told(loaded)).toEqual([[4, 'duplicate', expect.any(String)]]);
});

test('only an llm agent has tools', () => {
  const loaded = load(agent('desk', 'kind: planner\ntools: [count]'));
  expect(told(loaded)).toEqual([[3, 'extra_forbidden', 'Make it "kind: llm", or remove the key.']]);
});

test('agents that call each other as tools are a circle', () => {
  const loaded = desk('tools: [{agent: clerk}]', agent('clerk', 'kind: llm\ntools: [{agent: desk}]'));
  expect(loaded.problems.map(({ type }) => type)).toEqual(['cycle']);
});

test('an agent is set aside with a broken tool', () => {
  const loaded = desk('tools: [tally]', codeSkill('tally', 'params: 3'));
  expect(Object.keys(loaded.brokenAgents)).toEqual(['desk']);
  expect(loaded.problems).toHaveLength(1);
});
