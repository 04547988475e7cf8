import { readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { loadFabric } from 'heddle';
import { agentCards, loadOrgChart, loadOrgCharts, loadPromptPack } from 'heddle/formats';
import { scriptedModel, scriptedReply, scriptedServer } from 'heddle/testing';
import { describe, expect, onTestFinished, test } from 'vitest';
import { journalFile } from '../../src/adapters/store/home.ts';
import { DEFAULT_LIMITS } from '../../src/core/contracts/settings.ts';
import { cappedBy } from '../../src/fabric/run-options.ts';
import { folderOf, openFolder } from '../../src/formats/folder.ts';
import { heddle } from '../support/cli.ts';
import { tempFolder } from '../support/files.ts';

const prompt = (id, rest = {}) => ({ id, name: id, version: '1.0.0', system_template: 'Be brief.', ...rest });
const pack = (rest) =>
  JSON.stringify(
    {
      id: 'desk',
      name: 'Desk',
      version: '1.0.0',
      template_engine: { version: 'v1', syntax: '{{variable}}' },
      ...rest,
    },
    null,
    '\t',
  );
const GREETER = pack({
  prompts: {
    greet: prompt('greet', {
      system_template: 'Greet for {{shop}}.',
      variables: [{ name: 'shop', type: 'string', required: true }],
    }),
    part: prompt('part'),
  },
  agents: { entry: 'greet', members: { greet: { description: 'Greets.' } } },
});
const DESK = pack({
  prompts: { intake: prompt('intake'), ship: prompt('ship', { tools: ['track'] }) },
  tools: { track: { name: 'track', description: 'Finds a parcel.' } },
  workflow: {
    version: 1,
    entry: 'intake',
    states: {
      intake: { prompt_task: 'intake', orchestration: 'external', on_event: { Approved: 'ship' } },
      ship: { prompt_task: 'ship', on_event: {} },
    },
  },
});
const chart = (name) => `name: ${name}
structure:
  roles:
    writer: { capabilities: [poetry] }
workflow:
  name: write
  steps:
    - { type: assign, role: writer, task: 'Write on \${input.task} for \${input.reader}' }
`;

describe('reading', () => {
  test.each([
    ['a repeated key in JSON', 'a.json', '{\n  "prompts": {},\n  "prompts": {}\n}', { line: 3, column: 3 }],
    ['a bare word in JSON', 'a.json', '{\n  "prompts": tru\n}', { line: 2 }],
    ['a tab in YAML', 'a.yaml', 'prompts:\n\ta: 1\n', { line: 2, type: 'yaml_error' }],
    ['Prism', 'a.prism', 'const a = 1', { msg: expect.stringContaining('plan takes its place') }],
  ])('locates %s', async (_, name, text, expected) => {
    const cwd = tempFolder({ [name]: text });
    await expect(loadPromptPack(name, { cwd })).rejects.toMatchObject({
      details: [{ file: join(cwd, name), ...expected }],
    });
  });

  test('gives a nearly right file the errors of its format, at their line', async () => {
    const text = GREETER.replace('"type": "string"', '"type": 7');
    const line = text.split('\n').findIndex((one) => one.includes('"type": 7')) + 1;
    const fabric = await loadFabric({ cwd: tempFolder({ 'a.json': text }) });
    await expect(fabric.run('a.json')).rejects.toMatchObject({ details: [{ line }] });
  });

  test('refuses one format in place of the other', async () => {
    const cwd = tempFolder({ 'a.json': GREETER });
    await expect(loadOrgChart('a.json', { cwd })).rejects.toThrow('is not an org-chart');
  });

  test('keeps what is read beside a document, and reads nothing outside its folder', () => {
    const root = tempFolder({ 'in/a.txt': 'a', 'b.txt': 'b' });
    symlinkSync(join(root, 'b.txt'), join(root, 'in/link.txt'));
    const folder = openFolder(join(root, 'in'), DEFAULT_LIMITS);
    expect(['a.txt', '../b.txt', 'link.txt'].map((path) => folder.read(path))).toEqual([
      'a',
      undefined,
      undefined,
    ]);
    expect(folderOf(folder.copy()).read('a.txt')).toBe('a');
  });
});

test("a program's caps only lower the run's", () => {
  const budget = { max_tool_calls: 5, max_llm_calls: 5, max_wall_time_sec: null };
  const caps = { max_tool_calls: 9, max_llm_calls: 2, max_wall_time_sec: 60 };
  expect(cappedBy(budget, caps)).toEqual({ max_tool_calls: 5, max_llm_calls: 2, max_wall_time_sec: 60 });
});

test('runs a loaded pack with its variables, and gives its cards', async () => {
  const cwd = tempFolder({ 'a.json': GREETER });
  const model = scriptedModel(['Hello.']);
  const fabric = await loadFabric({ cwd, model });
  const program = await loadPromptPack('a.json#greet', { cwd });
  const result = await fabric.run(program, { instruction: 'Hi', params: { shop: 'Acme' } });
  expect(result.answer.text).toBe('Hello.');
  expect(JSON.stringify(model.calls)).toContain('Greet for Acme.');
  expect(await agentCards('a.json', { cwd })).toMatchObject({ greet: { description: 'Greets.' } });
});

test('finds an org-chart in a folder by its name', async () => {
  const cwd = tempFolder({
    'patterns/a.yaml': chart('poets'),
    'patterns/b.yml': chart('bards'),
    'patterns/c.yaml': 'a: 1',
  });
  const model = scriptedModel(['A poem.']);
  const fabric = await loadFabric({ cwd, model });
  expect([...(await loadOrgCharts('patterns', { cwd })).keys()]).toEqual(['poets', 'bards']);
  await expect(fabric.run('patterns#poet')).rejects.toMatchObject({
    details: [{ hint: expect.stringContaining('poets') }],
  });
  const result = await fabric.run('patterns/#poets', { instruction: 'rain', params: { reader: 'Ann' } });
  expect(result.status).toBe('ok');
  expect(JSON.stringify(model.calls)).toContain('Write on rain for Ann');
});

test('an external workflow resumes and verifies in other processes, with its file gone', async () => {
  const cwd = tempFolder({ 'desk.json': DESK, 'tools.mjs': 'export const track = () => "In Leeds";' });
  const fabric = await loadFabric({ cwd, model: scriptedModel(['Noted.']) });
  const paused = await fabric.run('desk.json', { instruction: 'Send it', tools: { track: () => 'Lost' } });
  expect(paused.status).toBe('paused');
  rmSync(join(cwd, 'desk.json'));
  const journal = () => readFileSync(journalFile(join(cwd, '.heddle'), paused.run_id), 'utf8');
  const before = journal();

  const call = scriptedReply({ tool_calls: [{ name: 'track', arguments: {} }] });
  const server = await scriptedServer([call, 'It is in Leeds.']);
  onTestFinished(() => server.close());
  const options = {
    cwd,
    env: { HEDDLE_BASE_URL: server.url, HEDDLE_MODEL: 'scripted', HEDDLE_HOME: undefined },
  };
  const resume = ['resume', 'last', '--answer', 'Approved', '--json'];
  const refused = await heddle(resume, options);
  expect(refused.stderr).toContain('--tools FILE');
  expect(journal()).toBe(before);

  const resumed = (await heddle([...resume, '--tools', 'tools.mjs'], options)).json();
  expect(resumed).toMatchObject({ status: 'ok', output: { state: 'ship', reply: 'It is in Leeds.' } });
  expect(resumed.steps.find(({ kind }) => kind === 'tool').result).toBe('In Leeds');
  rmSync(join(cwd, 'tools.mjs'));
  expect((await heddle(['verify', 'last'], options)).status).toBe(0);
});
