import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import { ListRootsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { openRun } from '../../src/audit/stored-run.ts';
import { openWorkspace } from '../../src/fabric/workspace.ts';
import { bounded } from '../../src/serve/mcp/bounded.ts';
import { confine } from '../../src/serve/mcp/roots.ts';
import { serveMcp } from '../../src/serve/mcp/server.ts';
import { plan, problems, SALES, step } from '../support/fabric.ts';
import { tempFolder } from '../support/files.ts';

const STRAY = `x\n${Array.from({ length: 40 }, (_, row) => row).join('\n')}\nprivate remark\n`;
const cwd = tempFolder({ 'sales.csv': SALES, 'inner/sales.csv': SALES, 'stray.csv': STRAY }, afterAll);
const workspace = await openWorkspace({ cwd, env: {} });
const inputs = { data: 'sales.csv' };
const TOTAL = { measures: { total: 'sum(amount)' } };

async function connect(options = {}, roots = undefined) {
  const [near, far] = InMemoryTransport.createLinkedPair();
  const client = new Client(
    { name: 'test', version: '1' },
    { capabilities: roots && { roots: { listChanged: true } } },
  );
  if (roots) {
    const list = () => ({ roots: roots().map((path) => ({ uri: pathToFileURL(path).href })) });
    client.setRequestHandler(ListRootsRequestSchema, list);
  }
  const served = serveMcp(workspace, far, options);
  await client.connect(near);
  onTestFinished(() => client.close().then(() => served));
  const call = (name, args) => client.callTool({ name, arguments: args });
  return {
    client,
    run: async (name, args) => (await call(name, args)).structuredContent,
    text: async (name, args) => (await call(name, args)).content[0].text,
  };
}

test("a call is checked as a model's plan is, and each problem is placed among the arguments", async () => {
  const { run } = await connect();
  const faults = async (name, args) => problems(await run(name, args));
  expect(await faults('filter', { where: 'amont > 1', inputs })).toEqual(['column_not_found at where']);
  expect(await faults('derive', { columns: { x: '17 * 23' }, inputs })).toEqual([
    'ungrounded_constant at columns.x',
  ]);
  expect(await faults('summary', { inputs: { data: [{ a: 1 }] } })).toEqual(['string_type at inputs.data']);
  expect(await faults('summary', {})).toEqual(['missing at inputs.data']);
  expect(await faults('summary', { inputs: { data: { from: 'a.b' } } })).toEqual([
    'unknown_reference at inputs.data.from',
  ]);
  expect(await faults('repo_index', { root: '..' })).toEqual(['path_not_allowed at root']);
  expect(await faults('inspect', { path: '.heddle/.gitignore' })).toEqual(['path_not_allowed at path']);
  const typed = plan(step('a', 'summary', {}, { inputs: { data: [[1]] } }));
  expect(await faults('run_plan', { plan: typed })).toEqual(['string_type at plan.steps.0.inputs.data']);
  expect(await faults('run_plan', { plan: { objective: 'x', steps: [7] } })).toEqual([
    'dict_type at plan.steps.0',
  ]);
});

test('a chain reads the file as it was, and owns up to the numbers that the model chose', async () => {
  const { run } = await connect();
  writeFileSync(join(cwd, 'edited.csv'), SALES);
  await run('filter', { where: 'amount > 5', inputs: { data: 'edited.csv' } });
  writeFileSync(join(cwd, 'edited.csv'), 'amount\n1000\n');
  const from = { data: { from: 'filter_1.data' } };
  const sum = await run('aggregate', { ...TOTAL, inputs: from });
  // 6 + 10 + 20 + 30
  expect(sum).toMatchObject({ steps: [{ result: { values: { total: 66 } } }], warnings: [] });
  expect(sum.method.join('\n')).toContain('The model chose 5');
  const values = { total: '{{aggregate_2.result.values.total}}' };
  const above = await run('filter', { where: 'amount > total / 4', values, inputs });
  // 20 and 30 exceed 16.5.
  expect(above.steps[0].result.n_rows).toBe(2);
  expect(problems(await run('filter', { where: 'nope > 1', inputs: from }))).toEqual([
    'column_not_found at where',
  ]);
});

test('a chain holds a step that took the first table as "data", and refuses two steps of one id', async () => {
  const { run } = await connect();
  const first = step('a', 'filter', { where: 'group == "a"' });
  const second = step('b', 'sort', { by: ['amount'] }, { inputs: { data: 'a.data' } });
  await run('run_plan', { plan: plan(first, second), inputs: { sales: 'sales.csv' } });
  const sum = await run('aggregate', { ...TOTAL, inputs: { data: { from: 'b.data' } } });
  expect(sum.steps[0].result.values.total).toBe(9);
  const clash = await run('run_plan', { plan: plan({ ...first, inputs: { data: 'b.data' } }) });
  expect(clash.errors[0].message).toContain('two different steps with the id "a"');
});

test('neither inspect nor an error shows a cell', async () => {
  const { text } = await connect();
  const profile = await text('inspect', { path: 'stray.csv' });
  const error = await text('aggregate', { measures: { m: 'mean(x)' }, inputs: { data: 'stray.csv' } });
  expect(profile).toContain('41 rows');
  expect(error).toContain('Row 41');
  expect(profile + error).not.toContain('private remark');
});

test("the client's roots narrow the server's, never widen them, and may change", async () => {
  let roots = [join(cwd, 'inner')];
  const { client, run } = await connect({}, () => roots);
  const outer = { inputs: { data: join(cwd, 'sales.csv') } };
  expect(problems(await run('summary', outer))).toEqual(['path_not_allowed at inputs.data']);
  expect((await run('summary', { inputs })).status).toBe('ok');
  roots = [join(cwd, '..')];
  await client.sendRootsListChanged();
  expect((await run('summary', outer)).status).toBe('ok');
  expect(problems(await run('inspect', { path: '../other.csv' }))).toEqual(['path_not_allowed at path']);
  roots = undefined;
  await client.sendRootsListChanged();
  expect(problems(await run('summary', outer))).toEqual(['roots_unavailable at ']);
});

test('a bundle inside the roots verifies', async () => {
  const { run } = await connect();
  const { run_id: id } = await run('summary', { inputs });
  await (await openRun(id, { cwd, env: {} })).export('run.zip');
  expect(await run('verify', { run: 'run.zip' })).toMatchObject({ ok: true, run_id: id });
  expect(problems(await run('why', { run: 'nothing', number: 1 }))).toEqual(['unknown_run at run']);
});

test('tools are narrowed by domain or name, and guide still knows the rest', async () => {
  const { client, text } = await connect({ tools: ['text', 'anova'] });
  const names = (await client.listTools()).tools.map(({ name }) => name);
  expect(names).toEqual(expect.arrayContaining(['ask', 'keywords', 'anova']));
  expect(names).not.toContain('filter');
  expect(await text('guide', {})).toContain('filter: ');
  expect(await text('guide', { name: 'anova' })).toContain('How to read it');
  expect(await text('guide', { name: 'anovva' })).toContain('Did you mean "anova"?');
  const [transport] = InMemoryTransport.createLinkedPair();
  await expect(serveMcp(workspace, transport, { tools: ['statistic'] })).rejects.toThrow('no domain');
});

test('a long result is cut to fit, keeps its fields, and says so', () => {
  const long = { rows: Array.from({ length: 5000 }, (_, row) => ({ row })), n: 5000 };
  const { value, cut } = bounded(long, 500);
  expect([cut, value.n, value.rows[0]]).toEqual([true, 5000, { row: 0 }]);
  expect(JSON.stringify(value).length).toBeLessThanOrEqual(500);
  expect(bounded(long, 1e6)).toEqual({ value: long });
});

test("path params keep to a fabric's roots, even if those are the working directory", async () => {
  const outer = tempFolder({ 'own/fabric.md': '---\nroot: analyst\nroots: [.]\n---\n' });
  const own = join(outer, 'own');
  expect(confine(await openWorkspace({ cwd: own, env: {} }), [outer]).specs.roots).toEqual([own]);
  expect(confine(workspace, [outer]).specs.roots).toEqual([outer]);
});
