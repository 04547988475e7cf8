import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { problems } from '../support/fabric.ts';
import { fire, set, turn, workflowRunner } from '../support/pack-workflows.ts';
import { sharedPath } from '../support/shared.ts';

// One pack preloads a skill that was not published with it, so the fabric lends one of that name.
const runner = await workflowRunner({
  'skills/compliance/SKILL.md': '---\nname: compliance\ndescription: The rules.\n---\nFollow the law.',
});
const pathOf = (file) => sharedPath('examples', 'promptpack', file);
const packAt = (file) => parse(readFileSync(pathOf(file), 'utf8'));
const entered = ({ output }) => output.transitions.map(({ to }) => to);

/** What a template reads, though its prompt does not declare it. */
const UNDECLARED = { 'spec/rfc0009-codegen-agent.yaml': { plan: 'A plan' } };

function start(file, script) {
  const { tools = {}, prompts } = packAt(file);
  const needed = Object.values(prompts).flatMap(({ variables = [] }) =>
    variables.filter((one) => one.required),
  );
  const samples = { string: 'some text', number: 1, boolean: true, object: {}, array: [] };
  const sampleOf = ({ example, validation, type }) => example ?? validation?.enum?.[0] ?? samples[type];
  return runner.startFile(pathOf(file), script, {
    tools: Object.fromEntries(Object.keys(tools).map((key) => [key, () => 'It worked.'])),
    variables: { ...UNDECLARED[file], ...Object.fromEntries(needed.map((one) => [one.name, sampleOf(one)])) },
  });
}

describe('codegen-loop', () => {
  const FILE = 'spec/codegen-loop.json';
  const planned = turn('The plan.', fire('PlanReady'));
  const attempt = (sha, event) => [
    turn('', set('commit_sha', sha), set('iteration_log', `${sha};`), fire('CodeReady')),
    turn('', set('test_report', { event }), fire(event)),
  ];

  test('ends in done on a pass', async () => {
    const script = [planned, ...attempt('a', 'TestsFailed'), ...attempt('b', 'TestsPassed'), 'Built.'];
    const { result, model } = await start(FILE, script);
    expect(entered(result)).toEqual(['implement', 'test', 'implement', 'test', 'done']);
    expect(result).toMatchObject({ status: 'ok', answer: { text: 'Built.' }, output: { state: 'done' } });
    const logs = result.output.transitions.map(({ artifacts }) => artifacts.iteration_log);
    expect(logs).toEqual([undefined, 'a;', 'a;', 'a;b;', 'a;b;']);
    expect(model.calls.at(-1).messages[0].content).toContain('(commit b)');
    expect(await runner.verifies(result)).toBe(true);
  });

  test('ends in review after five failed visits', async () => {
    const script = [planned, ...[...'abcde'].flatMap((sha) => attempt(sha, 'TestsFailed')), 'Stuck.'];
    const { result } = await start(FILE, script);
    expect(entered(result).filter((state) => state === 'implement')).toHaveLength(5);
    expect(result).toMatchObject({ status: 'ok', output: { artifacts: { iteration_log: 'a;b;c;d;e;' } } });
    expect(result.output.transitions.at(-1)).toMatchObject({ to: 'review', instead_of: 'implement' });
    expect(await runner.verifies(result)).toBe(true);
  });

  test('stops on its budget of 200 tool calls', async () => {
    // After the plan's one call, each turn makes 10 + 14 + 2 = 26. Seven bring that to 183, and the eighth is cut.
    const round = (length, call) => turn('', ...Array.from({ length }, () => call));
    const busy = (index) => [
      round(10, { name: 'run_shell', arguments: { command: 'make' } }),
      round(14, set('iteration_log', '.')),
      turn('', set('commit_sha', `c${index}`), fire(index % 2 ? 'TestsFailed' : 'CodeReady')),
    ];
    const { result } = await start(FILE, [planned, ...[0, 1, 2, 3, 4, 5, 6, 7].flatMap(busy)]);
    expect(problems(result)).toEqual([expect.stringMatching(/^budget_exceeded .*max_tool_calls$/)]);
    expect(result).toMatchObject({
      status: 'partial',
      output: { state: 'test', artifacts: { commit_sha: 'c6' } },
    });
    expect(await runner.verifies(result)).toBe(true);
  });
});

test('ops-remediation waits for approval, and goes on', async () => {
  const events = (...names) => names.map((name) => turn('', fire(name)));
  const script = [
    ...events('DiagnosisReady', 'FixProposed'),
    'Restart it?',
    ...events('FixApplied', 'Healthy'),
    'Over.',
  ];
  const run = await start('spec/rfc0009-ops-remediation.yaml', script);
  expect(run.result.pending[0].details).toMatchObject({
    state: 'await_approval',
    events: ['Approved', 'Rejected'],
  });
  const result = await run.answer('Approved');
  expect(entered(result)).toEqual(['propose', 'await_approval', 'execute', 'verify', 'postmortem']);
  expect(await runner.verifies(result)).toBe(true);
});

const WITH_WORKFLOW = ['spec', 'promptkit', 'promptarena']
  .flatMap((folder) => readdirSync(pathOf(folder)).map((file) => `${folder}/${file}`))
  .filter((file) => packAt(file).workflow);

test.each(WITH_WORKFLOW)('%s runs to an end or a pause', async (file) => {
  let fired = 0;
  const { result } = await start(file, ({ tools = [] }) => {
    const transition = tools.find(({ name }) => name === 'workflow__transition');
    return transition && fired++ < 6
      ? turn('', fire(transition.parameters.properties.event.enum[0]))
      : 'Thank you.';
  });
  expect(result.errors).toEqual([]);
  expect(['ok', 'paused']).toContain(result.status);
  // Only a run that has ended can be verified.
  expect(await runner.verifies(result)).toBe(result.status === 'ok');
});
