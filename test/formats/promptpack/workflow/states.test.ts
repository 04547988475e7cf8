import { readFileSync } from 'node:fs';
import { scriptedReply } from 'heddle/testing';
import { describe, expect, test } from 'vitest';
import { evalScores } from '../../../../src/formats/promptpack/checks/scores.ts';
import { problems } from '../../../support/fabric.ts';
import { fire, set, turn, workflowRunner } from '../../../support/pack-workflows.ts';

const skill = (name) => [`know/${name}/SKILL.md`, `---\nname: ${name}\ndescription: Advice.\n---\nBe brief.`];
const runner = await workflowRunner(Object.fromEntries(['billing', 'repairs'].map(skill)));
const END = { terminal: true };
const NOTES = { notes: { type: 'text/plain', mode: 'append' } };
const line = (first = {}, second = {}) => ({
  a: { on_event: { Go: 'b' }, ...first },
  b: { ...END, ...second },
});
const said = ({ messages }) => messages.slice(1).map(({ role, content }) => `${role}: ${content}`);
const offered = ({ tools = [] }) => tools.map(({ name }) => name);

describe('an internal state', () => {
  test('hands its context and artifacts to the next, as text that is never expanded', async () => {
    const script = [
      turn('Moving on.', set('notes', '{{workflow_context}}'), fire('Go', '{{x}}')),
      'All 3 done.',
    ];
    const { result, model } = await runner.start(line({ artifacts: NOTES }), script, {
      template: 'Context <{{workflow_context}}>, notes <{{artifacts.notes}}>',
    });
    expect(model.calls[0].messages[0].content).toContain('Context <>, notes <>');
    expect(model.calls[1].messages[0].content).toContain('Context <{{x}}>, notes <{{workflow_context}}>');
    expect(offered(model.calls[1])).toEqual(['workflow__set_artifact']);
    const artifacts = { notes: '{{workflow_context}}' };
    const transitions = [{ from: 'a', event: 'Go', to: 'b', artifacts }];
    expect(result.output).toEqual({ state: 'b', reply: 'All 3 done.', calls: [], artifacts, transitions });
    expect(result.answer).toMatchObject({ text: 'All 3 done.', claims: [{ value: 3, basis: 'quoted' }] });
  });

  test('sends an undeclared event or artifact back to the model', async () => {
    const script = [turn('', set('nots', 'x'), fire('Leave')), turn('', fire('Go')), 'Done.'];
    const { result, model } = await runner.start(line({ artifacts: NOTES }), script);
    const [artifact, event] = model.calls[1].messages.slice(-2);
    expect(artifact.content).toContain('Expected "notes", but got "nots"');
    expect(event.content).toContain('Expected "Go", but got "Leave"');
    expect([result.status, result.output.artifacts]).toEqual(['ok', {}]);
  });

  test('waits for the user after a reply with no event, within one visit', async () => {
    const run = await runner.start(line({ max_visits: 1 }), ['Which one?', turn('', fire('Go')), 'Done.']);
    expect(run.result.pending).toMatchObject([{ text: 'Which one?', details: { state: 'a', events: [] } }]);
    expect((await run.answer('Go')).status).toBe('ok');
    expect(said(run.model.calls[1])).toEqual(['user: Hello', 'assistant: Which one?', 'user: Go']);
  });
});

test('a transient state starts from the latest message, and any other keeps the conversation', async () => {
  const lastSent = async (persistence) => {
    const run = await runner.start(line({}, { persistence }), ['Which?', turn('Good.', fire('Go')), 'Done.']);
    await run.answer('This');
    return said(run.model.calls[2]);
  };
  expect(await lastSent('transient')).toEqual(['user: This']);
  const kept = ['user: Hello', 'assistant: Which?', 'user: This', 'assistant: Good.'];
  expect(await lastSent('persistent')).toEqual([...kept, expect.stringContaining('"Go"')]);
});

test('an external state refuses a wrong event untouched, and stays for a message', async () => {
  const states = line({ orchestration: 'external', on_event: { Go: 'b', Redo: 'a' } });
  const run = await runner.start(states, ['Ready.', 'Still ready.', 'Done.'], {
    template: '<{{workflow_context}}>',
  });
  expect(offered(run.model.calls[0])).toEqual([]);
  const journal = () => readFileSync(runner.fabric.recordOf(run.result).file, 'utf8');
  const before = journal();
  for (const wrong of ['Stop', { event: 'Stop' }]) {
    const { details } = await run.answer(wrong).catch((error) => error);
    expect(details[0].msg).toBe('Expected one of "Go", "Redo", but got "Stop".');
  }
  expect(journal()).toBe(before);
  expect((await run.answer({ message: 'Sure?' })).pending[0].details.reply).toBe('Still ready.');
  expect((await run.answer({ event: 'Go', context: 'Signed' })).output.state).toBe('b');
  expect(run.model.calls[2].messages[0].content).toContain('<Signed>');
});

test.each([
  ['{"event": "No"}', { Yes: 'b', No: 'c' }, 'c'],
  ['Yes', { Yes: 'b', No: 'c' }, 'b'],
  ['Anything', { Yes: 'b' }, 'b'],
  ['Anything', { Yes: 'b', No: 'c' }, undefined],
  ['{"event": "No"}', { Yes: 'b' }, undefined],
])('a composition that gives %s, with the events %j, leads to %s', async (reply, events, state) => {
  const a = { orchestration: 'composition', composition: 'pick', prompt_task: undefined, on_event: events };
  const steps = [{ id: 'turn', kind: 'prompt', prompt_task: 'work', input: '${input}' }];
  const pack = { compositions: { pick: { version: 1, steps } } };
  const { result } = await runner.start({ a, b: END, c: END }, [reply, 'Done.'], { pack });
  expect([result.status, result.output?.state]).toEqual([state ? 'ok' : 'paused', state]);
});

test('a state narrows the skills on offer', async () => {
  const states = line({ skills: './know/billing' }, { skills: 'none' });
  const pack = { skills: ['./know'] };
  const { model } = await runner.start(states, [turn('', fire('Go')), 'Done.'], { pack });
  const named = (call) => ['billing', 'repairs'].filter((name) => JSON.stringify(call).includes(name));
  expect(model.calls.map(named)).toEqual([['billing'], []]);
});

test('a session eval scores every reply, once', async () => {
  const params = { patterns: ['Welcome', 'Bye'] };
  const evals = [{ id: 'polite', type: 'contains', trigger: 'on_session_complete', params }];
  const { result } = await runner.start(line(), [turn('Welcome.', fire('Go')), 'Bye.'], { pack: { evals } });
  expect(evalScores(result)).toMatchObject([{ eval: 'polite', passed: true }]);
});

describe('a spent budget', () => {
  const cycle = { a: { on_event: { Again: 'a' }, artifacts: NOTES } };
  const again = turn('More.', set('notes', 'x'), fire('Again'));
  const stall = scriptedReply({ content: 'Late.', delay_ms: 60_000 });

  test.each([
    ['max_total_visits', 2, again],
    ['max_tool_calls', 4, again],
    ['max_wall_time_sec', 2, stall],
  ])('of %s keeps the state and the artifacts', async (name, limit, third) => {
    const { result } = await runner.start(cycle, [again, again, third], { budget: { [name]: limit } });
    expect(result).toMatchObject({ status: 'partial', errors: [{ category: 'budget' }] });
    expect(problems(result)).toEqual([expect.stringContaining(name)]);
    expect(result.output).toMatchObject({ state: 'a', reply: 'More.', artifacts: { notes: 'xx' } });
    expect(await runner.verifies(result)).toBe(true);
  });
});

test('the journal grows in step with the visits', async () => {
  const states = { a: { on_event: { Again: 'a' }, persistence: 'transient' } };
  const sizeAfter = async (visits) => {
    const script = () => turn('A long reply. '.repeat(40), fire('Again'));
    const { result } = await runner.start(states, script, { budget: { max_total_visits: visits } });
    const { effects } = runner.fabric.recordOf(result);
    return JSON.stringify([[...effects.values()], result]).length;
  };
  expect((await sizeAfter(40)) / (await sizeAfter(10))).toBeLessThan(4.2);
});

test.each([
  ['the artifacts that a turn sets', [set('notes', { k: 'ZEBRA\nsecret' }), fire('Go')]],
  ["a transition's context", [fire('Go', 'ZEBRA secret')]],
])('a blocking validator covers %s', async (_, calls) => {
  const validators = [{ type: 'banned_words', params: { words: ['secret'] }, fail_on_violation: true }];
  const work = { id: 'work', name: 'Work', version: '1.0.0', system_template: 'Work.', validators };
  const script = [turn('Fine.', ...calls), 'Done.'];
  const { result } = await runner.start(line({ artifacts: NOTES }), script, { pack: { prompts: { work } } });
  expect(result.status).toBe('failed');
  expect(JSON.stringify(result)).toContain('a check blocked the text');
  expect(JSON.stringify(result)).not.toContain('ZEBRA');
});

describe('checks', () => {
  const prompt = (id, rest) => ({ id, name: id, version: '1.0.0', system_template: 'Do it.', ...rest });
  const blocking = (type, params) => ({ type, params, enabled: true, fail_on_violation: true });

  test.each([
    ['workflow', 'ok'],
    ['hello', 'failed'],
  ])("after a transition read the user's message: banning %s leaves the run %s", async (word, status) => {
    const validators = [blocking('banned_words', { words: [word], direction: 'input' })];
    const prompts = {
      work: prompt('work'),
      next: prompt('next', { validators, system_template: '{{input}}' }),
    };
    const script = [turn('', fire('Go')), ({ messages }) => messages[0].content];
    const { result } = await runner.start(line({}, { prompt_task: 'next' }), script, { pack: { prompts } });
    expect(result.status).toBe(status);
    if (status === 'ok') expect(result.output.reply).toBe('Hello');
    else expect(problems(result)).toEqual([expect.stringContaining('validator_blocked')]);
  });

  test('show a judge what a turn or a session hands on', async () => {
    const params = { criteria: 'Is it kind?' };
    const prompts = {
      work: prompt('work', { validators: [blocking('llm_judge', params)] }),
      next: prompt('next'),
    };
    const evals = [{ id: 'kind', type: 'llm_judge_session', trigger: 'on_session_complete', params }];
    const verdict = { score: 1, passed: true };
    const script = [turn('Fine.', set('notes', 'Rude.'), fire('Go', 'Curt.')), verdict, 'Done.', verdict];
    const states = line({ artifacts: NOTES }, { prompt_task: 'next' });
    const { model } = await runner.start(states, script, { pack: { prompts, evals } });
    const notes = { artifact: 'notes', value: 'Rude.' };
    expect([1, 3].map((call) => JSON.parse(model.calls[call].messages[1].content).handed_on)).toEqual([
      [notes, { context: 'Curt.' }],
      [notes],
    ]);
  });

  test.each([
    ['a prompt', {}],
    ['a workflow', { state: 'b' }],
  ])("of a member that is %s score its own session, and not the entry's", async (_, member) => {
    const says = (word) => [
      { id: 'says', type: 'contains', trigger: 'on_session_complete', params: { patterns: [word] } },
    ];
    const pack = {
      prompts: { work: prompt('work', { tools: ['help'] }), help: prompt('help', { evals: says('apples') }) },
      agents: { entry: 'work', members: { work: { state: 'a' }, help: member } },
      evals: says('pears'),
    };
    const script = [turn('', { name: 'help', arguments: { query: 'Which?' } }), 'Apples.', 'Pears.'];
    const { result, model } = await runner.start({ a: END, b: { ...END, prompt_task: 'help' } }, script, {
      pack,
    });
    expect(model.calls[2].messages.at(-1).content).toContain('Apples.');
    expect(evalScores(result).map(({ path, passed }) => [path.includes('help'), passed])).toEqual([
      [true, true],
      [false, true],
    ]);
  });
});
