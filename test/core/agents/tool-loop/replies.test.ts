import { expect, test } from 'vitest';
import { scriptedModel, scriptedReply } from '../../../../src/testing.ts';
import { plan, problems, statuses, step, stepAt } from '../../../support/fabric.ts';
import {
  calls,
  claimsOf,
  component,
  errorTypes,
  MEAN,
  modelNode,
  resultsIn,
  runTask,
  sharedFabric,
} from './support.ts';

const agent = (name, fields) => ({
  [`agents/${name}/AGENT.md`]: `---\n${JSON.stringify({ name, description: 'An agent under test.', ...fields })}\n---\nHelp.`,
});

const fabric = sharedFabric({
  'fabric.md': '---\nroot: clerk\nbudget: {max_depth: 2}\n---\n',
  ...agent('clerk', { kind: 'llm', tools: ['aggregate'], options: { check_grounding: true } }),
  ...agent('boss', {
    kind: 'supervisor',
    strategy: 'sequential',
    synthesize: false,
    sub_agents: ['first', 'second'],
  }),
  ...agent('first', { kind: 'llm', tools: ['aggregate'], options: { check_grounding: true } }),
  ...agent('second', { kind: 'llm', tools: ['aggregate'], options: { check_grounding: true } }),
  ...agent('planner', { kind: 'planner', interpret: 'llm' }),
});

const CITED = 'The mean is {{aggregate_1.result.values.mean}}.';
const AVERAGE = { kind: 'step', id: 'avg', component: 'aggregate', params: MEAN };
const NUMBERS = {
  type: 'object',
  properties: { mean: { type: 'number' }, note: { type: 'string' } },
  required: ['mean'],
};

test('history, attachments and settings are sent as given', async () => {
  const history = [
    { role: 'user', content: 'Hello.' },
    { role: 'assistant', content: 'Hi.' },
  ];
  const attachments = [{ media_type: 'image/png', data: 'AAAA' }];
  const settings = { temperature: 0.5, max_tokens: 300, sampling: { top_p: 0.9 } };
  const task = {
    system: { value: 'Be brief.' },
    history: { value: history },
    attachments: { value: attachments },
  };
  const { sent } = await runTask(fabric, { ...task, ...settings, grounding: false }, ['Fine.']);

  expect(sent[0]).toMatchObject({ ...settings, reveal: 'all' });
  expect(sent[0].messages).toEqual([
    { role: 'system', content: 'Be brief.' },
    ...history,
    { role: 'user', content: 'Go.', attachments },
  ]);
});

test('a history that is no list of messages fails before any call', async () => {
  const { result } = await runTask(
    fabric,
    { history: { value: [{ role: 'robot', content: 'Hello.' }] } },
    [],
  );

  expect(problems(result)).toEqual(['literal_error at m.history.0.role']);
});

test("a check's problems go back, and its value is the result", async () => {
  const polite = ({ reply }) =>
    reply.includes('please') ? { value: reply.toUpperCase() } : { problems: ['Say please.'] };
  const { result, sent } = await runTask(fabric, { check: { call: 'polite' } }, ['Go', 'Go please'], {
    functions: { polite },
  });

  expect(sent[1].messages.at(-1).content).toContain('Say please.');
  expect([result.output, result.answer.text]).toEqual(['GO PLEASE', 'GO PLEASE']);
});

test.each(['length', 'max_tokens'])('a reply cut off for "%s" is echoed only in part', async (reason) => {
  const { sent } = await runTask(fabric, {}, [
    scriptedReply({ content: 'word '.repeat(1000), finish_reason: reason }),
    'Short.',
  ]);

  expect(sent[1].messages.at(-2).content).toHaveLength(500);
});

test('a field that is one reference stays computed, through a later step too', async () => {
  const next = (id, field) => ({ kind: 'value', id, value: { fill: `{{m.result.${field}}}` } });
  const nodes = [
    AVERAGE,
    modelNode({ cite: ['avg'], output: NUMBERS }),
    next('a', 'note'),
    next('b', 'mean'),
  ];
  const { result, sent } = await runTask(fabric, nodes, [
    { mean: 12 },
    { mean: '{{avg.result.values.mean}}', note: 'Low.' },
  ]);

  expect(sent[0].messages[1].content).toContain('mean = 11.5');
  expect(stepAt(result, 'a').basis).toBe('quoted');
  expect(stepAt(result, 'b')).toMatchObject({ result: 11.5, basis: 'computed', uses: ['avg'] });
});

test("a number from the author's prompt may be repeated, but not one from another model's words", async () => {
  const words = 'The limit is 40 units.';
  const own = await runTask(fabric, { prompt: { value: words } }, [words]);
  const nodes = [
    modelNode({ grounding: false }, 'first'),
    modelNode({ prompt: { fill: '{{first.result}}' } }),
  ];
  const relayed = await runTask(fabric, nodes, () => words);

  expect([own.result.status, relayed.result.status]).toEqual(['ok', 'failed']);
});

test("a nested model's claims are cited by the outer one", async () => {
  const node = modelNode({ tools: [component('aggregate')] }, 'inner');
  const { result, told } = await runTask(
    fabric,
    { tools: [{ name: 'ask', description: 'Asks.', parameters: {}, node }] },
    [calls(['ask']), calls(['aggregate', MEAN]), CITED, 'It is {{ask_1.aggregate_1.result.values.mean}}.'],
  );

  expect(told[0]).toContain('The mean is {{ask_1.aggregate_1.result.values.mean}}.');
  expect(claimsOf(result)).toEqual([[11.5, 'computed', 'm/ask_1/aggregate_1']]);
});

const PLANNED = [plan(step('avg', 'aggregate', MEAN)), 'The mean is {{avg.result.values.mean}}.'];

test("an agent's steps are cited by the model that called it", async () => {
  const { result } = await runTask(fabric, { tools: [{ name: 'ask', agent: 'planner' }] }, [
    calls(['ask', { instruction: 'Find the mean.' }]),
    ...PLANNED,
    'It is {{ask_1.avg.result.values.mean}}.',
  ]);

  expect(claimsOf(result)).toEqual([[11.5, 'computed', 'm/ask_1/avg']]);
  expect(await fabric.verify(result)).toMatchObject({ ok: true });
});

test("an agent node's step results stay computed", async () => {
  const read = { kind: 'value', id: 'read', value: { fill: '{{p.result.step_results.avg.values.mean}}' } };
  const { result } = await runTask(
    fabric,
    [{ kind: 'agent', id: 'p', agent: 'planner', instruction: 'Mean?' }, read],
    PLANNED,
  );

  expect(stepAt(result, 'read')).toMatchObject({ result: 11.5, basis: 'computed', uses: ['planner/avg'] });
});

test('a call beyond max_depth is refused, and the model that made it can still reply', async () => {
  const nest = (tool) => ({
    name: 'ask',
    description: 'Asks.',
    parameters: {},
    node: modelNode({ tools: [tool] }),
  });
  const script = (request) =>
    resultsIn(request).length > 0 ? 'Done.' : calls(['ask', { instruction: 'Again.' }]);
  const { result, sent } = await runTask(
    fabric,
    { tools: [nest(nest({ name: 'ask', agent: 'clerk' }))] },
    script,
  );

  expect(errorTypes(resultsIn(sent[3]))).toEqual(['budget_exceeded']);
  expect(result).toMatchObject({ status: 'ok', agents: [] });
});

test('an llm agent with tools runs through the same loop', async () => {
  const ask = (script) =>
    fabric.ask('What is the mean?', { inputs: { sales: 'sales.csv' }, model: scriptedModel(script) });
  const result = await ask([calls(['aggregate', MEAN]), CITED]);
  const stubborn = await ask([calls(['aggregate', MEAN]), 'It is 12.', 'It is 12.']);

  expect(statuses(result)).toEqual({ 'clerk/aggregate_1': 'ok' });
  expect(claimsOf(result)).toEqual([[11.5, 'computed', 'clerk/aggregate_1']]);
  expect(stubborn).toMatchObject({
    status: 'partial',
    agents: [{ status: 'partial' }],
    errors: [{ category: 'llm_output' }],
  });
  expect(await fabric.verify(result)).toMatchObject({ ok: true });
});

test("a call never takes the id of a colleague's result", async () => {
  const total = calls(['aggregate', { measures: { total: 'sum(amount)' } }]);
  const model = scriptedModel([
    calls(['aggregate', MEAN]),
    CITED,
    total,
    `${CITED} The total is {{aggregate_2.result.values.total}}.`,
  ]);
  const result = await fabric.run('boss', { instruction: 'Sum up.', inputs: { sales: 'sales.csv' }, model });

  expect(claimsOf(result).slice(-2)).toEqual([
    [11.5, 'computed', 'boss/first/aggregate_1'],
    [69, 'computed', 'boss/second/aggregate_2'],
  ]);
});

test('a number that a check takes out of its wrapping stays computed', async () => {
  const task = { cite: ['avg'], output: NUMBERS, check: { call: 'take' } };
  const functions = { take: ({ reply }) => ({ value: reply.mean }) };
  const nodes = [AVERAGE, modelNode(task), { kind: 'value', id: 'next', value: { fill: '{{m.result}}' } }];
  const { result } = await runTask(fabric, nodes, [{ mean: '{{avg.result.values.mean}}' }], { functions });

  expect(stepAt(result, 'next')).toMatchObject({ result: 11.5, basis: 'computed' });
});

test('a gate moves a failing call to another alias', async () => {
  const script = ({ model }) => (model === 'spare' ? 'Fine.' : scriptedReply({ status: 401 }));
  const { result } = await runTask(fabric, { gate: { fallback: ['spare'] } }, script);

  expect(result.output).toBe('Fine.');
});

test('a reference that the prompt spells out is filled in, and other copied braces stay', async () => {
  const mean = '{{avg.result.values.mean}}';
  const prompt = { value: `Give ${mean} as the mean and as a note, and keep {{avg.name}} as the label.` };
  const nodes = [AVERAGE, modelNode({ prompt, cite: ['avg'], output: NUMBERS })];
  const { result } = await runTask(fabric, nodes, [{ mean, note: mean, label: '{{avg.name}}' }]);

  expect(result.output).toEqual({ mean: 11.5, note: '11.5', label: '{{avg.name}}' });
});
