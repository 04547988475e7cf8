import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { scriptedModel } from '../../../src/testing.ts';
import { plan, problems, SALES, skill, step } from '../../support/fabric.ts';
import { projectRoot } from '../../support/files.ts';
import { serve, testServer } from '../../support/server.ts';
import { raw, refusalOf } from './support.ts';

const token = 'a-token-for-tests';
const authorization = `Bearer ${token}`;
const FILES = {
  'open/sales.csv': SALES,
  'opened/sales.csv': SALES,
  'plan.json': JSON.stringify(plan(step('a', 'echo'))),
  'flow.mjs': 'throw new Error("It was loaded.");',
  ...skill(
    'name_file',
    { params: { file: { format: 'path' } } },
    { code: 'export default ({ params }) => ({ result: params });' },
  ),
  ...skill('piped', {
    kind: 'pipeline',
    params: { where: { type: 'string' } },
    steps: [step('inner', 'name_file', { file: '$params.where' })],
  }),
  ...skill('crash', {}, { code: 'export default () => { throw new Error(`In ${import.meta.url}`); };' }),
};

const endings = [];
afterAll(() => Promise.all(endings.map((end) => end())));
let server;
const model = scriptedModel(() => plan(step('a', 'name_file', { file: 'sales.csv' })));

beforeAll(async () => {
  const access = { token, allowHosts: ['heddle.test'], allowOrigins: ['https://app.test'], roots: ['open'] };
  const limits = { maxUploadBytes: 4096, maxJsonBytes: 1024, threads: 1 };
  server = await testServer(FILES, { ...access, ...limits, model }, (end) => endings.push(end));
}, 60_000);

const send = (path, options = {}) =>
  raw(server.url, path, { ...options, headers: { authorization, ...options.headers } });
const post = (path, text, headers = {}) =>
  send(path, { method: 'POST', chunks: [text], headers: { 'content-type': 'application/json', ...headers } });
const run = async (request) => (await server.post('/runs', { ...request, wait: true })).body;

describe('who may call', () => {
  test.each(['/runs', '/metrics', '/openapi.json', '/page/runs/x', '/a2a', '/elsewhere'])(
    '%s needs the token',
    async (path) => {
      const none = await raw(server.url, path);
      const wrong = await send(path, { headers: { authorization: `${authorization}x` } });
      expect([none, wrong].map(refusalOf)).toEqual(['401 unauthorized', '401 unauthorized']);
      expect([none.body.message, wrong.body.message]).toEqual([
        'This server needs a token.',
        'The token is wrong.',
      ]);
      expect(none.headers['www-authenticate']).toBe('Bearer');
    },
  );

  test('the health check needs none', async () => {
    expect((await raw(server.url, '/health')).status).toBe(200);
  });

  test.each([
    [{ host: 'other.test' }, '403 host_not_allowed'],
    [{ host: 'localhost.other.test:80' }, '403 host_not_allowed'],
    [{ host: '127.0.0.1.other.test' }, '403 host_not_allowed'],
    [{ origin: 'https://other.test' }, '403 origin_not_allowed'],
    [{ origin: 'http://127.0.0.1:1' }, '403 origin_not_allowed'],
    [{ origin: 'null' }, '403 origin_not_allowed'],
    [{ 'sec-fetch-site': 'cross-site' }, '403 origin_not_allowed'],
  ])('%j is refused', async (headers, refusal) => {
    expect(refusalOf(await send('/health', { headers }))).toBe(refusal);
    expect(refusalOf(await post('/inputs?name=a.csv', SALES, headers))).toBe(refusal);
  });

  test.each([
    { host: 'localhost:9' },
    { host: '[::1]:9' },
    { host: 'heddle.test', origin: 'https://heddle.test' },
    { origin: 'https://app.test' },
    { 'sec-fetch-site': 'cross-site', 'sec-fetch-dest': 'document' },
  ])('%j is let in', async (headers) => {
    expect((await send('/runs', { headers })).status).toBe(200);
  });

  test('a form is no request', async () => {
    const form = await post('/runs', '{"target":"echo"}', { 'content-type': 'text/plain' });
    const upload = await post('/inputs?name=a.csv', SALES, {
      'content-type': 'multipart/form-data; boundary=x',
    });
    expect([form, upload].map(refusalOf)).toEqual(Array(2).fill('415 unsupported_media_type'));
  });
});

describe('starting', () => {
  const failure = (options) =>
    serve({ cwd: server.cwd, env: {}, port: 0, ...options }).catch((error) => error);

  test.each(['0.0.0.0', '::', 'heddle.test'])('%s is refused without a token', async (host) => {
    expect((await failure({ host })).details).toMatchObject([{ type: 'token_required' }]);
  });

  test('a port in use, a root that is not there and a misspelt option are named', async () => {
    const { port } = new URL(server.url);
    expect((await failure({ port: Number(port) })).message).toBe(`Port ${port} on 127.0.0.1 is in use.`);
    expect((await failure({ roots: ['absent'] })).message).toBe('"absent" is not a folder.');
    expect((await failure({ tokn: token })).details[0].hint).toBe('Did you mean "token"?');
  });
});

describe('bodies', () => {
  test.each([
    ['/inputs?name=a.txt', 4096],
    ['/runs', 1024],
    ['/a2a/agents/analyst', 1024],
  ])('%s takes at most %i bytes, with a length or without', async (path, limit) => {
    const text = ' '.repeat(limit + 1);
    for (const headers of [{}, { 'content-length': limit + 1 }]) {
      const refused = await post(path, text, headers);
      expect(refusalOf(refused)).toBe(
        path.startsWith('/inputs') ? '413 upload_too_large' : '413 body_too_large',
      );
      expect(refused.body.message).toContain(`${limit} bytes`);
    }
    expect((await post(path, text.slice(1))).status).not.toBe(413);
  });

  test.each([
    [`{"payload":${'['.repeat(100)}${']'.repeat(100)}}`, '400 too_deep'],
    [`{"target":"\\"${'['.repeat(200)}"}`, '400 unknown_component'],
    ['{"target":', '400 json_decode'],
    ['{"target":"a","target":"b"}', '400 json_decode'],
    ['{"payload":9007199254740993}', '400 inexact_number'],
    ['[]', '400 dict_type'],
    ['{"target":{}}', '400 missing'],
    ['{"qestion":"Why?"}', '400 extra_forbidden'],
  ])('%.30s is refused', async (text, refusal) => {
    expect(refusalOf(await post('/runs', text))).toBe(refusal);
  });

  test('a budget can be lowered, and not raised', async () => {
    const start = (max_llm_calls) =>
      server.post('/runs', { target: 'echo', budget: { max_llm_calls }, wait: true });
    expect((await start(1)).body.status).toBe('ok');
    expect(refusalOf(await start(61))).toBe('400 budget_raised');
  }, 30_000);
});

describe("the server's paths", () => {
  test.each(['..', '%2e%2e', '.%2E', '..%2f..%2fplan.json', '..%5cx', 'x/../../health'])(
    'the id %s is refused',
    async (id) => {
      for (const rest of ['', '/report'])
        expect(refusalOf(await send(`/runs/${id}${rest}`))).toBe('400 bad_path');
    },
  );

  test('only a whole id names a run', async () => {
    const { run_id: id } = await run({ target: 'echo' });
    for (const name of ['last', id.slice(0, 8)])
      expect(refusalOf(await send(`/runs/${name}/bundle`))).toBe('404 unknown_run');
    for (const name of ['%252e%252e', '%2Ftmp', 'plan.json', '%00'])
      expect((await send(`/runs/${name}/bundle`)).status).toBe(400);
  });

  test.each([
    { target: 'plan.json' },
    { target: './flow.mjs#default' },
    { target: 'summary', inputs: { data: 'sales.csv' } },
    { target: 'summary', inputs: { data: { id: '../../sales.csv' } } },
    { target: 'summary', inputs: { data: { path: 'sales.csv' } } },
  ])('%j starts no run', async (request) => {
    const { status, body } = await server.post('/runs', request);
    expect(status).toBe(400);
    expect(JSON.stringify(body)).not.toContain(server.cwd);
  });

  const byReference = (file) =>
    plan(step('a', 'echo', { value: file }), step('b', 'name_file', { file: '{{a.result.value}}' }));
  test.each([
    ['directly', (file) => ({ target: 'name_file', params: { file } })],
    ['in a plan', (file) => ({ target: plan(step('a', 'name_file', { file })) })],
    ['through a pipeline', (where) => ({ target: 'piped', params: { where } })],
    ['by reference', (file) => ({ target: byReference(file) })],
  ])('a path given %s must be under an open root', async (_, requestFor) => {
    expect((await run(requestFor('./open/sales.csv'))).status).toBe('ok');
    for (const file of ['sales.csv', 'open/../sales.csv', 'opened/sales.csv', join(server.cwd, 'sales.csv')])
      expect(JSON.stringify(await run(requestFor(file)))).toContain('path_not_allowed');
  });

  test("a model's path and a link are held to the roots too", async () => {
    expect(JSON.stringify(await run({ question: 'Name the file.' }))).toContain('path_not_allowed');
    symlinkSync(join(server.cwd, 'sales.csv'), join(server.cwd, 'open/link.csv'));
    const inspect = (path) => run({ target: 'source_inspect', params: { source: { type: 'csv', path } } });
    expect((await inspect('open/sales.csv')).status).toBe('ok');
    expect(JSON.stringify(await inspect('open/link.csv'))).toContain('path_not_allowed');
  }, 30_000);

  test("a caller's path is cut alike, whether or not it is the server's", async () => {
    const replyTo = async (folder) => [
      (await server.post('/runs', { target: 'echo', inputs: { data: `${folder}/open/x` } })).body.message,
      (await run({ target: 'name_file', params: { file: `${folder}/open/x` } })).errors[0].message,
    ];
    const right = await replyTo(server.cwd);
    expect(right[0]).toBe('There is no upload "…/x".');
    for (const wrong of [`${server.cwd}.old`, '/srv/other']) expect(await replyTo(wrong)).toEqual(right);
  }, 30_000);

  test("errors do not name the server's folders, and data is left as it is", async () => {
    const missing = {
      target: 'source_inspect',
      params: { source: { type: 'csv', path: 'open/absent.csv' } },
    };
    for (const request of [{ target: 'crash' }, missing]) {
      const result = await run(request);
      expect(problems(result)).toHaveLength(1);
      for (const path of ['/runs/ID', '/runs/ID/events', '/page/runs/ID', '/runs/ID/report']) {
        const text = await (await server.send(path.replace('ID', result.run_id))).text();
        expect
          .soft(text.match(new RegExp(`.{0,80}(${server.cwd}|${projectRoot}).{0,40}`, 'g')), path)
          .toBeNull();
      }
    }
    const value = { error: server.cwd };
    expect((await run({ target: 'echo', params: { value } })).steps[0].result.value).toEqual(value);
  }, 30_000);
});
