import { copyFileSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { builtCli, heddle } from '../support/cli.ts';
import { ECHO, plan, skill, step } from '../support/fabric.ts';
import { penguinsCsv, tempFolder } from '../support/files.ts';

const NOISY = skill(
  'noisy',
  {},
  {
    code: `process.stdout.write('loading\\n');
      export default () => (console.log('log'), process.stdout.write('raw\\n'), { result: { n: 1 } });`,
  },
);
const folder = tempFolder(
  { 'fabric.md': '---\nroot: analyst\n---\n', 'secret.csv': 'a\n1\n', 'data/x.txt': '', ...NOISY, ...ECHO },
  afterAll,
);
const client = new Client({ name: 'test', version: '1' });
const faults = [];
const inputs = { data: 'penguins.csv' };
const call = (name, args, options) => client.callTool({ name, arguments: args }, undefined, options);
const run = async (name, args) => (await call(name, args)).structuredContent;

beforeAll(async () => {
  copyFileSync(penguinsCsv, join(folder, 'data/penguins.csv'));
  symlinkSync(join(folder, 'secret.csv'), join(folder, 'data/link.csv'));
  client.onerror = (error) => faults.push(error);
  const args = [builtCli, 'mcp', '--root', 'data'];
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args, cwd: folder, stderr: 'ignore' }),
  );
});
afterAll(() => client.close());

test('it lists the components with their params and ports', async () => {
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name)).toEqual(
    expect.arrayContaining(['ask', 'inspect', 'guide', 'run_plan', 'why', 'verify', 'anova', 'noisy']),
  );
  expect(tools.find(({ name }) => name === 'anova').inputSchema).toMatchObject({
    required: expect.arrayContaining(['response', 'inputs']),
    properties: { response: { type: 'string' }, inputs: { required: ['data'] } },
  });
});

test('a component gives the value that R gives, which why traces and verify computes again', async () => {
  const fit = await run('anova', { response: 'body_mass_g', factors: ['species'], inputs });
  // summary(aov(body_mass_g ~ species, penguins))
  expect(fit.steps[0].result.table.species.f).toBeCloseTo(343.626275205481, 9);
  expect(fit.answer).toContain('F(2, 339) = 343.6');
  expect(fit.method[0]).toContain('penguins.csv: 344 rows');
  expect(fit.claims).toContainEqual(expect.objectContaining({ text: '343.6', basis: 'computed' }));

  const { matches } = await run('why', { run: fit.run_id, number: '343.6' });
  expect(matches[0]).toMatchObject({ steps: [{ component: 'anova' }], inputs: [{ file: 'penguins.csv' }] });
  expect(await run('verify', { run: fit.run_id, head: fit.head })).toMatchObject({ ok: true });
});

test('a plan builds on an earlier call, and its run holds the whole lineage', async () => {
  const [{ id }] = (await run('filter', { where: 'species == "Gentoo"', inputs })).steps;
  const mean = await run('run_plan', {
    plan: plan(
      step(
        'mass',
        'aggregate',
        { measures: { mean: 'mean(body_mass_g)' } },
        { inputs: { data: `${id}.data` } },
      ),
      step('back', 'echo', { value: '{{mass.result.values.mean}}' }),
    ),
  });
  // mean(penguins$body_mass_g[penguins$species == "Gentoo"], na.rm = TRUE)
  expect(mean.steps[1].result.value).toBeCloseTo(5076.0162601626, 8);
  const { matches } = await run('why', { run: mean.run_id, number: 'mass.result.values.mean' });
  expect(matches[0].steps.map(({ component }) => component)).toEqual(['filter', 'aggregate']);
  expect(await run('verify', { run: mean.run_id })).toMatchObject({ ok: true, checked: { steps: 3 } });
});

test('ask answers, and reports its progress', async () => {
  const heard = [];
  const args = { question: 'Does body mass differ by species?', inputs };
  const { content } = await call('ask', args, { onprogress: ({ message }) => heard.push(message) });
  expect(content[0].text).toContain('F(2, 339) = 343.6');
  expect(heard).toContain('Reading penguins.csv');
});

test.each(['../secret.csv', join(folder, 'secret.csv'), 'link.csv'])(
  'path %# leads out, and is refused',
  async (path) => {
    const refused = (loc) => ({
      isError: true,
      structuredContent: { errors: [{ details: [{ type: 'path_not_allowed', loc }] }] },
    });
    expect(await call('summary', { inputs: { data: path } })).toMatchObject(refused(['inputs', 'data']));
    expect(await call('ask', { question: 'Describe', inputs: { a: { path } } })).toMatchObject(
      refused(['inputs', 'a']),
    );
    expect(await call('inspect', { path })).toMatchObject(refused(['path']));
    expect(await call('verify', { run: path })).toMatchObject(refused(['run']));
  },
);

test('what a pack prints stays out of the protocol', async () => {
  expect(await run('noisy', {})).toMatchObject({ status: 'ok' });
  expect(faults.filter((error) => error instanceof SyntaxError)).toEqual([]);
});

test('a cancelled call ends its run as cancelled', async () => {
  const stop = new AbortController();
  const slow = call('echo', { ms: 600_000 }, { signal: stop.signal, onprogress: () => stop.abort() });
  await expect(slow).rejects.toThrow();
  const runs = join(folder, '.heddle/runs');
  const journals = () => readdirSync(runs).map((id) => readFileSync(join(runs, id, 'journal.jsonl'), 'utf8'));
  await vi.waitFor(() => expect(journals().join()).toContain('"status":"cancelled"'), 30_000);
});

test('it exits when its input closes, having printed only the protocol', async () => {
  const input = `not json\n${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/list' })}\n`;
  const { status, json } = await heddle(['mcp', '--only', 'none'], { input });
  expect(status).toBe(0);
  expect(json().result.tools).toHaveLength(6);
});
