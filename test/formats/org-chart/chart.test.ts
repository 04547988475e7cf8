import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { openRun } from 'heddle';
import { scriptedModel } from 'heddle/testing';
import { afterAll, expect, test } from 'vitest';
import { plan, step, testFabric } from '../../support/fabric.ts';

const agent = (name, capabilities) => ({
  [`agents/${name}/AGENT.md`]: `---\nname: ${name}\nkind: llm\ncapabilities: [${capabilities}]\n---\nYou are ${name}.`,
});
const fabric = await testFabric({}, {}, afterAll);
const ROLES = { boss: { singleton: true }, hand: { minInstances: 2, description: 'Does the work.' } };
const assign = (role, task) => ({ type: 'assign', role, task });
const parallel = (...steps) => ({ type: 'parallel', steps });
const taskOf = ({ messages }) => messages.at(-1).content;

function run(steps, script = taskOf, { on = fabric, roles = ROLES, workflow, ...options } = {}) {
  writeFileSync(
    join(on.cwd, 'team.yaml'),
    JSON.stringify({ structure: { roles }, workflow: { steps, ...workflow } }),
  );
  return on.run('team.yaml', { model: scriptedModel(script), ...options });
}

test('an instance handles one message at a time, and others work beside it', async () => {
  const log = [];
  const { output } = await run(
    [parallel(...['a', 'b', 'c'].map((task) => assign('hand', task)))],
    async (request) => {
      log.push(taskOf(request));
      if (taskOf(request) === 'a') {
        while (!log.includes('b')) await sleep(1);
        await sleep(10);
        log.push('a ended');
      }
      return 'Done.';
    },
  );
  expect(output.output.map(({ instance }) => instance)).toEqual(['hand-1', 'hand-2', 'hand-1']);
  expect(log.slice(2)).toEqual(['a ended', 'c']);
});

test('inputs take defaults, text in them stays text, and what is missing warns', async () => {
  const input = { topic: 'string', tone: { type: 'string', default: 'dry' }, extra: 'string' };
  const steps = [
    assign('boss', '${input.topic}|${input.tone}|${input.extra}|${step_1_result}'),
    assign('hand', '${step_0_result.content}<${step_0_result.nope}>'),
  ];
  const result = await run(steps, taskOf, { workflow: { input }, instruction: '${input.tone} {{x}}' });
  expect(result.output.output.text).toBe('${input.tone} {{x}}|dry||<>');
  for (const path of ['input.extra', 'step_1_result', 'step_0_result.nope'])
    expect(result.warnings.filter((text) => text.includes(`\${${path}}`))).toHaveLength(1);
});

test('nested steps review and combine what came just before, and an instance remembers', async () => {
  const requests = [];
  const inner = [parallel(assign('hand', 'x'), assign('hand', 'y')), { type: 'aggregate', method: 'best' }];
  const replies = { plan: 'Go.', x: 'X\nCONFIDENCE: 0.25', y: 'Y\nCONFIDENCE: 0.75' };
  const steps = [
    assign('boss', 'plan'),
    { type: 'sequential', steps: [...inner, { type: 'approve', approver: 'boss' }] },
    parallel(
      ...['best', 'round_robin', 'availability'].map((criteria) => ({
        type: 'select',
        role: 'hand',
        criteria,
      })),
    ),
  ];
  const { output } = await run(steps, (request) => {
    requests.push(request);
    return replies[taskOf(request)] ?? 'VERDICT: approve\nCONFIDENCE: 0.5';
  });
  const [, task, reply, last] = requests.at(-1).messages.map(({ content }) => content);
  expect([task, reply, last.includes('"Y'), last.includes('"X')]).toEqual(['plan', 'Go.', true, false]);
  // (0.25 + 0.75 + 0.5) / 3: the aggregate's pick is not counted twice.
  expect(output).toMatchObject({
    output: ['hand-2', 'hand-1', 'hand-1'],
    confidence: 0.5,
    confidence_sources: ['self-reported'],
  });
});

test('a role is filled by the agent that has most of its capabilities', async () => {
  const roles = {
    singer: { capabilities: ['verse', 'Song'] },
    writer: { capabilities: ['verse'], minInstances: 2 },
    cook: {},
  };
  const steps = [parallel(...['singer', 'writer', 'writer', 'cook'].map((role) => assign(role, 'Go.')))];
  const on = await testFabric({
    'fabric.md': '---\nroot: bard\n---\n',
    ...agent('poet', 'verse'),
    ...agent('bard', 'verse, song'),
  });
  const { output } = await run(steps, () => 'Done.', { on, roles });
  expect(output.agents_used.map(({ agent }) => agent)).toEqual(['bard', 'bard', 'poet', 'model']);
});

test("the analyst's numbers stay computed in the team's answer, and a model's are quoted", async () => {
  const roles = { numbers: { capabilities: ['analyst'] }, boss: {} };
  const total = step('sum', 'aggregate', { measures: { total: 'sum(amount)' } });
  const script = [plan(total), 'The total is {{sum.result.values.total}}.', 'I make it 70.'];
  const steps = [
    { type: 'sequential', steps: [assign('numbers', 'Total amount?'), assign('boss', 'Guess.')] },
  ];
  const result = await run(steps, script, { roles, inputs: { data: 'sales.csv' } });
  const claims = result.answer.claims.map(({ value, basis }) => [value, basis]);
  expect(claims).toEqual([
    [69, 'computed'],
    [70, 'quoted'],
  ]);
  expect(result.answer.claims[0].path).toMatch(/analyst\/sum$/);
  expect((await (await openRun(result.run_id, { cwd: fabric.cwd })).verify()).status).toBe('verified');
});

const review = (subject) => ({ type: 'review', reviewer: 'boss', subject });

test.each(['VERDICT: REQUEST_CHANGES', 'VERDICT: approve\nVERDICT: no', 'Verdict - needs work'])(
  '%j goes back to the model',
  async (line) => {
    const { output } = await run([review('Work')], [`${line}\nCONFIDENCE: 0.9`, 'VERDICT: revise']);
    expect(output.output).toMatchObject({ verdict: 'revise', approved: false });
  },
);

test('a path with no $ and a misspelt field warn on loading', async () => {
  const check = { type: 'condition', check: 'step_1_result.aproved', then: assign('hand', 'b') };
  const { warnings } = await run(
    [assign('hand', 'a'), review('step_0_result'), check],
    ['A', 'VERDICT: approve'],
  );
  expect(warnings.join()).toMatch(
    /"step_0_result" is sent as that very text[^]*no field "aproved"[^]*approved/,
  );
});

test('a split vote says so, and the footer says what its mean rests on', async () => {
  const steps = [
    parallel(assign('hand', 'a\nCONFIDENCE: 0.5'), assign('hand', 'b')),
    { type: 'aggregate', method: 'majority' },
  ];
  const { output, warnings, method } = await run(steps);
  expect(output.output).toBeNull();
  expect(output.text).toMatch(/^There was no majority[^]*0\.50 \(averaged by code.*left out/);
  expect(warnings.join()).toContain('no majority');
  expect(method.join()).not.toContain('worked out on the way');
});

test('a misspelt input does not leave the default in force in silence', async () => {
  const workflow = { input: { measure: { type: 'string', default: 'mass' } } };
  const params = { mesure: 'length' };
  const { warnings } = await run([assign('hand', '${input.measure}')], taskOf, { workflow, params });
  expect(warnings).toEqual(['The chart declares no input "mesure". Did you mean "measure"?']);
});

test('an instance remembers its earlier branches of the same parallel, nested ones too', async () => {
  const seen = {};
  const boss = (task) => assign('boss', task);
  const steps = [
    boss('a'),
    parallel(boss('b'), assign('hand', 'x'), parallel(boss('c'), boss('d'))),
    boss('e'),
  ];
  await run(steps, ({ messages }) => {
    const tasks = messages.filter(({ role }) => role === 'user').map(({ content }) => content);
    seen[tasks.at(-1)] = tasks.join('');
    return 'Done.';
  });
  expect(seen).toEqual({ a: 'a', b: 'ab', x: 'x', c: 'abc', d: 'abcd', e: 'abcde' });
});

test('a file that no role can read warns', async () => {
  const { warnings } = await run([assign('boss', 'Look.')], taskOf, { inputs: { data: 'sales.csv' } });
  expect(warnings).toContainEqual(expect.stringContaining('the input files are not read'));
});
