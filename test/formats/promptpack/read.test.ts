import { describe, expect, it } from 'vitest';
import { readPack } from '../../../src/formats/promptpack/read/read-pack.ts';

const prompt = (fields = {}) => ({
  id: 'p',
  name: 'P',
  version: '1.0.0',
  system_template: 'Help.',
  ...fields,
});
const pack = (fields = {}) => ({
  id: 'desk',
  name: 'Desk',
  version: '1.0.0',
  template_engine: { version: 'v1', syntax: '{{variable}}' },
  prompts: { greet: prompt() },
  ...fields,
});
const greeting = (fields, rest = {}) => pack({ prompts: { greet: prompt(fields) }, ...rest });
const state = (fields = {}) => ({ prompt_task: 'greet', ...fields });
const flow = (states, rest = {}) => pack({ workflow: { version: 1, entry: 'a', states, ...rest } });
const ask = (id, fields = {}) => ({ id, kind: 'prompt', prompt_task: 'greet', ...fields });
const composed = (...steps) => pack({ compositions: { c: { version: 1, steps } } });
const gate = (predicate, then = 'z') => ({ id: 'gate', kind: 'branch', predicate, then });
const both = {
  id: 'both',
  kind: 'parallel',
  branches: [ask('x'), ask('y')],
  reduce: { strategy: 'barrier', into: 'all' },
};
const search = { name: 'search', description: 'Finds.' };
const listed = (findings) => findings.map(({ type, loc }) => `${type} at ${loc.join('.')}`);
const STEPS = 'compositions.c.steps';

describe('reading a PromptPack', () => {
  it('fills in the defaults', () => {
    const { pack: read } = readPack(greeting({ validators: [{ type: 'regex' }] }));
    expect(read.prompts.greet).toMatchObject({
      tool_policy: { tool_choice: 'auto', max_rounds: 5, max_tool_calls_per_turn: 10 },
      validators: [{ enabled: true, fail_on_violation: false }],
    });
  });

  it('reports faults of shape and of reference together, with near names', () => {
    const { problems } = readPack(greeting({ version: '1', tools: ['serch'] }, { tools: { search } }));
    expect(problems).toMatchObject([
      { loc: ['prompts', 'greet', 'version'], msg: 'Expected a version such as "1.0.0", but got "1".' },
      { loc: ['prompts', 'greet', 'tools', 0], hint: 'Did you mean "search"?' },
    ]);
  });

  it.each([
    ['a misspelt section', greeting({ tools: ['search'] }, { tool: { search } }), 'extra_forbidden at tool'],
    [
      'a section of the wrong type',
      greeting({ tools: ['search'] }, { tools: [search] }),
      'dict_type at tools',
    ],
    ['no prompts', pack({ prompts: {} }), 'value_error at prompts'],
    [
      'a reserved key',
      pack({ fragments: JSON.parse('{"__proto__":"x"}') }),
      'reserved_name at fragments.__proto__',
    ],
    ['an inherited name', greeting({ tools: ['constructor'] }), 'unknown_tool at prompts.greet.tools.0'],
    ['half a skill', pack({ skills: [{ name: 'a', description: 'b' }] }), 'missing at skills.0.instructions'],
    [
      'a lost fragment',
      greeting({ system_template: '{{fragments.x}}' }),
      'unknown_fragment at prompts.greet.system_template',
    ],
    [
      'a fragment cycle',
      pack({ fragments: { a: '{{fragments.b}}', b: '{{fragments.a}}' } }),
      'cycle at fragments.a',
    ],
    [
      'a lost member',
      pack({ agents: { entry: 'great', members: { great: {} } } }),
      'unknown_prompt at agents.members.great',
    ],
    [
      'a lost state',
      flow({ a: state({ on_event: { go: 'ends' } }), end: state() }),
      'unknown_state at workflow.states.a.on_event.go',
    ],
    ['a state with no work', flow({ a: {} }), 'missing at workflow.states.a.prompt_task'],
    [
      'a misspelt key',
      flow({ a: { prompt_tsak: 'greet' } }),
      'extra_forbidden at workflow.states.a.prompt_tsak',
    ],
    [
      'a misspelt mode',
      flow({ a: { orchestration: 'compositon' } }),
      'literal_error at workflow.states.a.orchestration',
    ],
    [
      'a lost composition',
      flow({ a: { orchestration: 'composition', composition: 'c' } }),
      'unknown_composition at workflow.states.a.composition',
    ],
    ['a misspelt kind', composed(ask('a', { kind: 'promt' })), `literal_error at ${STEPS}.0.kind`],
    ['a repeated id', composed(both, ask('x')), `duplicate_step at ${STEPS}.1.id`],
    ['a cycle of steps', composed(ask('a', { depends_on: ['b'] }), ask('b')), `step_cycle at ${STEPS}.0`],
    [
      'a branch that goes back',
      composed(ask('z'), gate({ path: '${input}', exists: true })),
      `step_cycle at ${STEPS}.0`,
    ],
    [
      'a later output',
      composed(ask('a', { input: '${b.output}' }), ask('b')),
      `step_order at ${STEPS}.0.input`,
    ],
    [
      'a lost step',
      composed(ask('a', { input: { q: 'See ${b.output}' } })),
      `unknown_step at ${STEPS}.0.input.q`,
    ],
    [
      'a path with no output',
      composed(ask('a'), ask('b', { input: '${a.text}' })),
      `bad_reference at ${STEPS}.1.input`,
    ],
    [
      'a part of a parallel step',
      composed(both, ask('b', { input: '${x.output}' })),
      `no_output at ${STEPS}.1.input`,
    ],
    [
      'a lost part',
      composed(both, ask('b', { input: '${both.output.all.w}' })),
      `unknown_branch at ${STEPS}.1.input`,
    ],
    [
      'a bare path',
      composed(gate({ not: { path: 'input.x', exists: true } }), ask('z')),
      `bad_reference at ${STEPS}.0.predicate.not.path`,
    ],
    [
      'half a comparison',
      composed(gate({ path: '${input}', op: 'equals' }), ask('z')),
      `missing at ${STEPS}.0.predicate.value`,
    ],
  ])('gives one problem for %s', (_, value, problem) => {
    const read = readPack(value);
    expect([listed(read.problems), read.warnings, read.pack]).toEqual([[problem], [], undefined]);
  });

  const loop = (fields) => ({
    a: state({ on_event: { go: 'b' } }),
    b: state({ on_event: { back: 'a' }, ...fields }),
  });

  it.each([
    [
      'a spaced name',
      pack({ tools: { search: { ...search, name: 'Web Search' } } }),
      'tool_name at tools.search.name',
    ],
    ['a newer field', flow({ a: state({ control: 'agent' }) }), 'newer_field at workflow.states.a.control'],
    [
      'a newer field of a step',
      composed(ask('a', { provider: 'fast' })),
      `newer_field at ${STEPS}.0.provider`,
    ],
    ['a stray key of a step', composed(ask('a', { inptu: 'x' })), `ignored_key at ${STEPS}.0.inptu`],
    [
      'an undeclared eval',
      composed(ask('a', { modifiers: { eval: ['tone'] } })),
      `unknown_eval at ${STEPS}.0.modifiers.eval.0`,
    ],
    [
      'an undeclared artifact',
      greeting({ system_template: '{{artifacts.x}}' }),
      'unknown_artifact at prompts.greet.system_template',
    ],
    [
      'a variable of a fragment',
      greeting({ system_template: '{{fragments.a}}' }, { fragments: { a: '{{who.name}}' } }),
      'undeclared_variable at prompts.greet.system_template',
    ],
    ['an unreachable state', flow({ a: state(), b: state() }), 'unreachable_state at workflow.states.b'],
    ['a loop with no bound', flow(loop()), 'unbounded_loop at workflow.states.a'],
    [
      'a bound that leads back in',
      flow(loop({ max_visits: 2, on_max_visits: 'a' })),
      'unbounded_loop at workflow.states.a',
    ],
  ])('only warns of %s', (_, value, warning) => {
    const read = readPack(value);
    expect([read.problems, listed(read.warnings)]).toEqual([[], [warning]]);
  });

  it.each([
    ['visits', flow(loop({ max_visits: 2 }))],
    ['a budget', flow(loop(), { engine: { budget: { max_total_visits: 9 } } })],
    ['the caller', flow(loop({ orchestration: 'external' }))],
  ])('accepts a loop bounded by %s', (_, value) => {
    expect(readPack(value)).toMatchObject({ problems: [], warnings: [] });
  });

  it('refuses nesting that would overflow the stack', () => {
    const deep = Array.from({ length: 5000 }).reduce((not) => ({ not }), { path: '${input}', exists: true });
    expect(readPack(composed(gate(deep), ask('z'))).problems.map(({ type }) => type)).toEqual(['too_deep']);
  });
});
