import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Ajv from 'ajv/dist/2020.js';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { ask, workflow, z } from '../../../src/builder.ts';
import { openRun } from '../../../src/index.ts';
import { SALES } from '../../support/fabric.ts';
import { testServer } from '../../support/server.ts';
import { eventsIn, refusalOf } from './support.ts';

const refund = workflow({ name: 'refund' })
  .step('amount', ask('How much?', { answer: z.number().positive() }))
  .build();
const PACK = {
  id: 'greeter',
  name: 'Greeter',
  version: '1.0.0',
  description: 'Greets.',
  template_engine: { version: 'v1', syntax: '{{variable}}' },
  prompts: {
    greet: {
      id: 'greet',
      name: 'Greet',
      version: '1.0.0',
      system_template: 'Greet the user.',
      evals: [{ id: 'polite', type: 'contains', trigger: 'every_turn', params: { patterns: ['Hello'] } }],
    },
  },
};
const USAGE = { input_tokens: 7, output_tokens: 2, cost_usd: null };

const endings = [];
afterAll(() => Promise.all(endings.map((end) => end())));
let server, document, mean, done;

beforeAll(async () => {
  const { scriptedModel } = await import('../../../src/testing.ts');
  const scripted = scriptedModel(['Hello!']);
  const model = { complete: async (...args) => ({ ...(await scripted.complete(...args)), usage: USAGE }) };
  const options = { workflows: [refund], documents: ['greeter.pack.json'], model };
  server = await testServer(
    { 'greeter.pack.json': JSON.stringify(PACK) },
    { ...options, threads: 1, maxRunning: 1, maxQueued: 1, keepAliveMs: 5 },
    (end) => endings.push(end),
  );
  document = (await server.get('/openapi.json')).body;
  mean = {
    target: 'aggregate',
    params: { measures: { mean: 'mean(amount)' } },
    inputs: { data: await server.upload('sales.csv', SALES) },
  };
  done = (await call('post', '/runs', { ...mean, wait: true })).body;
}, 60_000);

/** Makes a request, and holds it and its response to what the OpenAPI document says of them. */
async function call(method, path, body = undefined, headers = {}) {
  const response = await (method === 'get' ? server.get(path, headers) : server.post(path, body, headers));
  const url = path.split('?')[0].replace(/^\/runs\/[^/]+/, '/runs/{id}');
  const { responses, requestBody } = document.paths[url][method];
  const problems = ({ content }, value) => {
    const ajv = new Ajv({ strict: false, validateFormats: false });
    ajv.validate({ ...content['application/json'].schema, components: document.components }, value);
    return ajv.errors;
  };
  const described = responses[response.status] ?? (response.status >= 400 && responses.default);
  expect(problems(described, response.body)).toBeNull();
  if (body && response.status < 400) expect(problems(requestBody, body)).toBeNull();
  return response;
}

test('the OpenAPI document lists every route', () => {
  const listed = Object.entries(document.paths).map(([url, item]) => `${Object.keys(item).join()} ${url}`);
  expect(document.openapi).toBe('3.1.0');
  expect(listed).toEqual([
    'get /health',
    'get /metrics',
    'get /openapi.json',
    'get /catalog',
    'post /inputs',
    'post,get /runs',
    'get /runs/{id}',
    'get /runs/{id}/events',
    'post /runs/{id}/answer',
    'post /runs/{id}/cancel',
    'get /runs/{id}/why',
    'post /runs/{id}/verify',
    'get /runs/{id}/report',
    'get /runs/{id}/bundle',
  ]);
  expect(document.paths['/runs/{id}/why'].get.parameters).toMatchObject([
    { name: 'id', in: 'path', required: true },
    { name: 'number', in: 'query', required: true },
  ]);
});

test('a run is fetched, listed, explained and verified', async () => {
  const at = `/runs/${done.run_id}`;
  // 69 / 6
  expect(done.steps[0].result.values.mean).toBe(11.5);
  expect((await call('get', at)).body).toMatchObject({ status: 'ok', result: done });
  expect((await call('get', '/runs?limit=5')).body.runs).toMatchObject([{ run_id: done.run_id }]);
  expect((await call('get', `${at}/why?number=11.5`)).body.matches).toMatchObject([{ basis: 'computed' }]);
  expect(refusalOf(await call('get', `${at}/why?number=99`))).toBe('400 unknown_number');
  expect((await call('post', `${at}/verify`, { head: done.head })).body.ok).toBe(true);
  expect((await call('post', `${at}/verify`, { head: '0'.repeat(12) })).body.status).toBe('wrong_head');
  expect(refusalOf(await call('post', `${at}/cancel`))).toBe('409 run_finished');
  expect((await call('get', '/health')).body).toEqual({ status: 'ok' });
});

test('the report comes with a strict policy, and the bundle verifies', async () => {
  const report = await server.send(`/runs/${done.run_id}/report`);
  expect(report.headers.get('content-security-policy')).toMatch(
    /^default-src 'none'; script-src 'sha256-[\w+/=]+'; style-src 'sha256-[\w+/=]+';.*frame-ancestors 'none'$/,
  );
  expect(report.headers.get('x-content-type-options')).toBe('nosniff');
  expect(await report.text()).toContain('11.5');
  const bundle = await server.send(`/runs/${done.run_id}/bundle`);
  const file = join(server.cwd, 'run.zip');
  writeFileSync(file, Buffer.from(await bundle.arrayBuffer()));
  expect((await openRun(file, { cwd: server.cwd, home: 'elsewhere' })).result.head).toBe(done.head);
  expect(refusalOf(await call('get', '/runs/run.zip/report'))).toBe('400 string_pattern_mismatch');
}, 30_000);

test('events resume after Last-Event-ID, and end with 204', async () => {
  const follow = (last) =>
    server.send(`/runs/${done.run_id}/events`, { headers: last ? { 'last-event-id': last } : {} });
  const all = eventsIn(await (await follow()).text());
  expect(all.map(({ id }) => id)).toEqual(all.map((_, index) => index + 1));
  expect([all[0].type, all.at(-1).type]).toEqual(['run_started', 'run_finished']);
  expect(eventsIn(await (await follow('2')).text())).toEqual(all.slice(2));
  expect((await follow(String(all.length))).status).toBe(204);
  expect((await follow('two')).status).toBe(400);
});

test('an idempotency key gives one run', async () => {
  const key = { 'idempotency-key': 'order-17' };
  const first = await call('post', '/runs', mean, key);
  const again = await call('post', '/runs', { ...mean, wait: true }, key);
  expect([first.status, first.headers.get('location')]).toEqual([202, `/runs/${again.body.run_id}`]);
  expect(again.headers.get('idempotent-replayed')).toBe('true');
  expect(refusalOf(await call('post', '/runs', { target: 'echo' }, key))).toBe('409 idempotency_conflict');
});

test('an offered workflow pauses, and goes on with an answer that fits', async () => {
  const { offers } = (await call('get', '/catalog')).body;
  expect(offers).toMatchObject([{ name: 'refund' }, { name: 'greeter', kind: 'promptpack' }]);
  const paused = (await call('post', '/runs', { target: 'refund', wait: true })).body;
  const answer = (value) => call('post', `/runs/${paused.run_id}/answer`, { answer: value, wait: true });
  expect(paused.pending).toMatchObject([{ text: 'How much?' }]);
  expect((await answer(-1)).status).toBe(400);
  expect((await answer(250)).body).toMatchObject({ status: 'ok', output: 250 });
  expect((await answer(250)).status).toBe(409);
});

test('an answer that is sent again with its key is replayed', async () => {
  const { run_id: id } = (await call('post', '/runs', { target: 'refund', wait: true })).body;
  const answer = () =>
    call('post', `/runs/${id}/answer`, { answer: 5, wait: true }, { 'idempotency-key': 'k' });
  const [first, again] = [await answer(), await answer()];
  expect([again.body, again.headers.get('idempotent-replayed')]).toEqual([first.body, 'true']);
});

test('a cursor that no page gave is refused', async () => {
  expect(refusalOf(await server.get('/runs?cursor=zzz'))).toBe('400 value_error');
});

test('a full queue answers 429, a quiet stream is kept alive, and a run can be cancelled', async () => {
  const slow = { target: 'echo', params: { ms: 20_000 } };
  const running = (await call('post', '/runs', slow)).body;
  const queued = (await call('post', '/runs', slow)).body;
  const refused = await call('post', '/runs', slow);
  expect([refusalOf(refused), refused.headers.get('retry-after')]).toEqual(['429 queue_full', '1']);
  expect(refusalOf(await call('get', `/runs/${queued.run_id}/report`))).toBe('409 unfinished_run');
  let text = '';
  for await (const chunk of (await server.send(`/runs/${queued.run_id}/events`)).body)
    if ((text += Buffer.from(chunk)).split(': keep-alive').length > 3) break;
  expect(text).toMatch(/^(: keep-alive\n\n){3,}$/);
  for (const { run_id: id } of [queued, running])
    expect((await call('post', `/runs/${id}/cancel`)).body.status).toBe('cancelled');
});

test("metrics count runs, tokens and an offered pack's evals", async () => {
  const greeted = await call('post', '/runs', { target: 'greeter', question: 'Hi', wait: true });
  expect(greeted.body.answer.text).toBe('Hello!');
  const scrape = async () => (await server.send('/metrics')).text();
  await expect.poll(scrape).toContain('heddle_eval_score_sum{eval="polite"} 1');
  const text = await scrape();
  expect(text).toMatch(/^heddle_runs_total\{status="ok"\} [1-9]/m);
  expect(text).toMatch(/^heddle_run_duration_seconds_count\{status="ok"\} [1-9]/m);
  expect(text).toMatch(/^heddle_tokens_total\{.*direction="input"\} 7$/m);
  expect(text).toContain('heddle_runs_queued 0');
  expect(text).not.toContain(done.run_id);
});
