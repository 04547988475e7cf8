import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { loadFabric, openRun } from 'heddle';
import { agent, ask, mcpTool, mcpTools, skill, tool, workflow, z } from 'heddle/builder';
import { scriptedModel, scriptedReply } from 'heddle/testing';
import { afterAll, beforeAll, beforeEach, describe, expect, test, vi } from 'vitest';
import { openWorkspace } from '../../../src/fabric/workspace.ts';
import { lastMessage, only } from '../../builder/support.ts';
import { plan, step, testFabric } from '../../support/fabric.ts';
import { tempFolder } from '../../support/files.ts';
import { LONG_ID, shopServer } from './shop-server.js';

const TOKEN = 'a-made-up-token';
const DSN = `db://${TOKEN}:a-password@db`;
const PROGRAM = fileURLToPath(new URL('shop-server.js', import.meta.url));
const CLERK = `---
kind: llm
description: Looks up stock.
tools: [{ mcp: shop, only: [stock, say], approval: [say] }]
options: { check_grounding: true }
---`;

const heard = [];
const statuses = [];
const sessions = new Map();
const cleanups = [];
const http = createServer(async (request, response) => {
  if (request.headers.authorization !== `Bearer ${TOKEN}`) return void response.writeHead(401).end();
  const isInSession = request.method === 'POST' && request.headers['mcp-session-id'];
  if (isInSession && statuses.length > 0) return void response.writeHead(statuses.shift()).end();
  let transport = sessions.get(request.headers['mcp-session-id']);
  if (!transport) {
    transport = new StreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (id) => void sessions.set(id, transport),
      onsessionclosed: (id) => void sessions.delete(id),
    });
    await shopServer((what) => heard.push(what)).connect(transport);
  }
  await transport.handleRequest(request, response);
});

let fabric;
beforeAll(async () => {
  await once(http.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${http.address().port}/mcp`;
  const shop = { url, token_env: 'SHOP_TOKEN' };
  const servers = {
    shop: {
      ...shop,
      header_env: { 'X-Dsn': 'SHOP_DSN' },
      max_result_bytes: 5000,
      open_to_components: ['orders.list'],
    },
    hasty: { ...shop, timeout_s: 0.2 },
    stranger: { url },
    keyless: { url, token_env: 'UNSET_TOKEN' },
    local: {
      command: process.execPath,
      args: [PROGRAM, '--stdio'],
      env: { A: 'b' },
      secrets: ['SHOP_TOKEN'],
    },
    absent: { command: './no-such-program' },
    crashing: { command: process.execPath, args: ['-e', 'console.error("no database")'] },
  };
  const files = {
    'fabric.md': `---\n${JSON.stringify({ root: 'clerk', mcp_servers: servers })}\n---\n`,
    'agents/clerk/AGENT.md': CLERK,
  };
  const env = { SHOP_TOKEN: TOKEN, SHOP_DSN: `${DSN}\n`, OTHER: 'x' };
  fabric = await testFabric(files, env, (done) => cleanups.push(done));
});
beforeEach(() => void heard.splice(0));
afterAll(async () => {
  http.close().closeAllConnections();
  for (const done of cleanups) await done();
});

const calling = (name, args = {}) => scriptedReply({ tool_calls: [{ name, arguments: args }] });
const callOnce = (server, name, args = {}, options = {}) =>
  fabric.run(only(mcpTool(server, name).with(() => args)), options);
const faultOf = ({ errors }) => errors[0].details[0];
const offeredIn = (request) => request.tools.map(({ name }) => name);

/** From a fabric that declares no server. */
async function verified(run, workflows = []) {
  const stored = await openRun(run.run_id, {
    home: join(fabric.cwd, '.heddle'),
    cwd: tempFolder(),
    workflows,
  });
  return stored.verify();
}

describe('an agent', () => {
  test('cites a result as quoted, and its run verifies with no server', async () => {
    const model = scriptedModel([
      calling('shop_stock'),
      calling('shop_stock', { sku: 'A' }),
      'There are {{shop_stock_2.result.count}} left.',
    ]);
    const run = await fabric.ask('How many are left?', { model });
    expect(run).toMatchObject({ status: 'ok', answer: { text: 'There are 417 left.' } });
    expect(run.answer.claims).toMatchObject([{ basis: 'quoted' }]);
    expect(offeredIn(model.calls[0])).toEqual(['shop_stock', 'shop_say']);
    expect(lastMessage(model.calls[1])).toMatch(/^Error: .*sku/s);
    expect(sessions.size).toBe(0);
    expect(await verified(run)).toMatchObject({ ok: true });
    // Eleven tools, four to a page.
    expect(heard).toEqual(['list', 'list', 'list', 'stock']);

    const record = fabric.recordOf(run);
    expect(JSON.stringify([record.spec, record.entries])).not.toMatch(
      /127\.0\.0\.1|shop-server|TOKEN|made-up/,
    );
  });

  test('waits for approval, and resumes without listing again', async () => {
    const model = scriptedModel([calling('shop_say', { text: 'hello' }), 'It was said.']);
    const paused = await fabric.ask('Say hello.', { model });
    expect([paused.status, heard.splice(0).includes('say')]).toEqual(['paused', false]);
    const run = await fabric.resume(paused.run_id, { answer: true, model });
    expect([run.status, heard]).toEqual(['ok', ['say']]);
  });

  test('gets names that it can call, none twice, and no tool whose schema is unusable', async () => {
    const mine = tool({ name: 'shop_stock', description: 'Mine.', input: z.object({}), run: () => 'mine' });
    const model = scriptedModel([calling('shop_orders_list_2'), 'Done.']);
    const run = await fabric.run(only(agent({ prompt: 'Go.', tools: [mcpTools('shop'), mine] })), { model });
    const names = offeredIn(model.calls[0]);
    expect(new Set(names).size).toBe(12);
    expect(names.filter((name) => !/^[\w-]{1,64}$/.test(name))).toEqual([]);
    expect(names).toEqual(expect.arrayContaining(['shop_stock', 'shop_stock_2', 'shop_orders_list']));
    expect(heard.at(-1)).toBe('orders.list');
    expect(run.warnings.join()).toContain('The schema of "unusable"');
  });

  test.each([
    [{ only: ['stok'] }, { type: 'unknown_tool', hint: 'Did you mean "stock"?' }],
    [{ approval: ['sey'] }, { type: 'unknown_tool' }],
    [{ only: ['unusable'] }, { type: 'invalid_schema' }],
  ])('fails before any model call with %j', async (options, fault) => {
    const flow = only(agent({ prompt: 'Go.', tools: [mcpTools('shop', options)] }));
    expect(faultOf(await fabric.run(flow, { model: scriptedModel([]) }))).toMatchObject(fault);
  });

  test('is told of a failed call, and pays for the listing and the calls', async () => {
    const model = scriptedModel([calling('shop_refuse', { text: 'Closed.' }), calling('shop_photo')]);
    const flow = only(agent({ prompt: 'Go.', tools: [mcpTools('shop')] }));
    const run = await fabric.run(flow, { model, budget: { max_tool_calls: 2 } });
    expect(lastMessage(model.calls[1])).toContain('says that "refuse" failed: Closed.');
    expect([run.errors.at(-1).category, heard.at(-1)]).toEqual(['budget', 'refuse']);
  });

  test('asks a server only once a skill that has its tools is read', async () => {
    const shelves = skill('shelves', { description: 'Stock.', tools: [mcpTool('shop', 'stock')] });
    const model = scriptedModel([
      calling('read_skill', { name: 'shelves' }),
      calling('shop_stock', { sku: 'A' }),
      'Done.',
    ]);
    const run = await fabric.run(only(agent({ prompt: 'Go.', context: [shelves] })), { model });
    expect(model.calls.slice(0, 2).map(offeredIn)).toEqual([['read_skill'], ['read_skill', 'shop_stock']]);
    expect([run.status, heard]).toEqual(['ok', ['list', 'list', 'list', 'stock']]);
  });

  test('fails once if its server will not start', async () => {
    const run = await fabric.run(only(agent({ tools: [mcpTools('absent')] })), { model: scriptedModel([]) });
    expect([run.status, ...run.errors.map(({ message }) => message)]).toEqual([
      'failed',
      'The MCP server "absent" did not start: its command was not found.',
    ]);
  });
});

describe('a step', () => {
  test.each([
    ['say', { text: '{"a": [1]}' }, { a: [1] }],
    ['say', { text: '{"id": 9007199254740993, "n": 6e23}' }, { id: '9007199254740993', n: 6e23 }],
    ['ticket', {}, { id: LONG_ID }],
    ['say', { text: `key ${TOKEN}` }, 'key [SHOP_TOKEN]'],
    ['say', { text: `{"${DSN}": "${DSN}"}` }, { '[SHOP_DSN]': '[SHOP_DSN]' }],
    ['photo', {}, ['A shelf', { type: 'image', media_type: 'image/png', bytes: 3, left_out: true }]],
  ])('reads the result of %s %j', async (name, args, output) => {
    expect((await callOnce('shop', name, args)).output).toEqual(output);
  });

  test.each([
    ['shop', 'refuse', { text: TOKEN }, 'tool_error', 'failed: [SHOP_TOKEN]'],
    ['shop', 'nothing', {}, 'mcp_error', 'No such tool'],
    ['shop', 'say', 'text', 'dict_type', 'takes an object'],
    ['shop', 'say', { text: 'a', times: 6000 }, 'result_lost', '6002 bytes'],
    ['shop', 'say', { text: 'a', times: 17e6 }, 'mcp_disconnected', 'more than 16777216 bytes'],
    ['hasty', 'hang', {}, 'mcp_timeout', 'within 0.2 s'],
    ['local', 'say', { text: 'a', times: 17e6 }, 'mcp_disconnected', 'more than 16777216 bytes'],
    ['stranger', 'stock', {}, 'mcp_unavailable', 'HTTP 401'],
    ['keyless', 'stock', {}, 'missing_secret', 'UNSET_TOKEN'],
    ['crashing', 'stock', {}, 'mcp_unavailable', 'It last wrote: no database'],
  ])('fails clearly: %s %s %j', async (server, name, args, type, words) => {
    const fault = faultOf(await callOnce(server, name, args));
    expect(fault).toMatchObject({ type, msg: expect.stringContaining(words) });
  });

  test.each([
    [429, 'mcp_unavailable', 1],
    [503, 'mcp_unavailable', 1],
    [404, 'mcp_disconnected', 2],
  ])('after HTTP %i fails with %s, and has used %i sessions', async (status, type, count) => {
    const used = new Set();
    const stock = mcpTool('shop', 'stock').with(() => ({ sku: 'A' }));
    const note = (...next) =>
      tool({
        name: `note${next.length}`,
        description: 'Notes the session.',
        input: z.unknown(),
        run() {
          used.add([...sessions.keys()].at(-1));
          return statuses.push(...next);
        },
      });
    const flow = workflow({ name: 'busy' })
      .step('first', stock)
      .step('before', note(status))
      .step('second', stock, { onError: 'continue' })
      .step('third', stock)
      .step('after', note())
      .build();
    const { steps } = await fabric.run(flow);
    expect(JSON.stringify(steps.find(({ id }) => id === 'second'))).toContain(type);
    expect([heard, used.size]).toEqual([['stock', 'stock'], count]);
  });

  test('cannot name a server that is not declared', async () => {
    await expect(callOnce('shopp', 'stock')).rejects.toMatchObject({
      details: [{ type: 'unknown_server', hint: 'Did you mean "shop"?' }],
    });
  });

  test('is cancelled with its run', async () => {
    const stop = new AbortController();
    const running = callOnce('shop', 'hang', {}, { signal: stop.signal });
    await vi.waitUntil(() => heard.includes('hang'), { timeout: 10_000, interval: 5 });
    stop.abort();
    expect((await running).status).toBe('cancelled');
    expect(heard).toEqual(['hang', 'cancelled']);
  });

  test('fails at once when the connection breaks', async () => {
    const running = callOnce('shop', 'hang');
    await vi.waitUntil(() => heard.includes('hang'), { timeout: 10_000, interval: 5 });
    http.closeAllConnections();
    expect(faultOf(await running).type).toBe('mcp_disconnected');
  });

  test('is not resumed by a fabric that lacks its server, and stays resumable', async () => {
    const stock = mcpTool('shop', 'stock').with(() => ({ sku: 'A' }));
    const flow = workflow({ name: 'later' }).step('go', ask('Go?')).step('stock', stock).build();
    const { run_id: id } = await fabric.run(flow);
    const bare = await loadFabric({
      cwd: tempFolder(),
      home: join(fabric.cwd, '.heddle'),
      workflows: [flow],
    });
    await expect(bare.resume(id, { answer: 'yes' })).rejects.toThrow('mcp:shop/stock');
    expect((await fabric.resume(id)).output).toEqual({ sku: 'A', count: 417 });
  });
});

test('a process gets only what is declared, starts again after it dies, and ends with the run', async () => {
  const flow = workflow({ name: 'local' })
    .step('die', mcpTool('local', 'die'), { onError: 'continue' })
    .step(
      'ticket',
      mcpTool('local', 'ticket').with(() => ({})),
    )
    .step(
      'env',
      mcpTool('local', 'environment').with(() => ({})),
    )
    .build();
  writeFileSync(join(fabric.cwd, 'pids'), '');
  const run = await fabric.run(flow);
  const { PATH, ...given } = run.output;
  if (process.platform === 'linux') expect(given).toEqual({ A: 'b', SHOP_TOKEN: '[SHOP_TOKEN]' });
  expect(run.steps.find(({ id }) => id === 'ticket').result).toEqual({ id: LONG_ID });
  expect(given).not.toHaveProperty('OTHER');
  expect(JSON.stringify(run.steps)).toContain('it ended. It last wrote: out of shelves');
  expect(await verified(run, [flow])).toMatchObject({ ok: true });
  const pids = readFileSync(join(fabric.cwd, 'pids'), 'utf8').trim().split('\n');
  expect(pids).toHaveLength(2);
  for (const pid of pids) expect(() => process.kill(Number(pid), 0)).toThrow('ESRCH');
});

describe('source_inspect', () => {
  const inspect = (tool) => {
    const source = { type: 'mcp', server: 'shop', tool, records_path: 'items' };
    return fabric.run(plan(step('look', 'source_inspect', { source })));
  };

  test('takes its sample from a tool', async () => {
    const run = await inspect('orders.list');
    expect(run.steps.at(-1).result.columns).toMatchObject([
      { name: 'order_id', type: 'bigint', null_rate: 0 },
      { name: 'total', type: 'double', null_rate: 0.5 },
    ]);
    expect(await verified(run)).toMatchObject({ ok: true });
    expect(heard).toEqual(['orders.list']);
  });

  test("leaves the server's name out of the DAG", async () => {
    const source = {
      type: 'mcp',
      server: 'shop',
      url: 'https://shop.example/mcp',
      tool: 'orders.list',
      records_path: 'items',
    };
    const params = { source, dag_id: 'orders', catalog: 'lake', table: 'orders', load_mode: 'append' };
    const run = await fabric.run('ingest_to_lakehouse', { params });
    const code = await (await openRun(run.run_id, { cwd: fabric.cwd })).output('dag_code');
    expect(code).toContain('https://shop.example/mcp');
    expect(code).not.toContain('"server"');
  });

  test('calls only what the fabric opens', async () => {
    expect([faultOf(await inspect('stock')).type, heard]).toEqual(['tool_not_allowed', []]);
  });
});

test('faulty declarations are all located, and repeat no secret', async () => {
  const cwd = tempFolder({ 'agents/clerk/AGENT.md': CLERK });
  const faultsOf = async (servers) => {
    writeFileSync(join(cwd, 'fabric.md'), `---\n${JSON.stringify({ mcp_servers: servers })}\n---\n`);
    const { problems } = (await openWorkspace({ cwd, env: {} })).specs;
    expect(JSON.stringify(problems)).not.toContain(TOKEN);
    return problems.map(({ loc }) => loc.join('.').replace('mcp_servers.', '')).sort();
  };
  expect(
    await faultsOf({
      a: { timeout_s: 1 },
      b: { url: `http://me:${TOKEN}@localhost/mcp`, args: [] },
      c: { url: 'http://localhost/mcp', token_env: TOKEN },
      'd/e': { command: 'x', env: { KEY: '${KEY}' } },
    }),
  ).toEqual(['a', 'b.args', 'b.url', 'c.token_env', 'd/e', 'd/e.env.KEY']);
  expect(await faultsOf({ shops: { command: 'x' } })).toEqual(['tools.0']);
});
