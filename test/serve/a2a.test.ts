import { afterAll, expect, test } from 'vitest';
import { serve } from '../../src/serve.ts';
import { ask, workflow, z } from '../../src/builder.ts';
import { tempFolder } from '../support/files.ts';
import { clientOf } from '../support/server.ts';

// These runs compute nothing, so the server needs no thread and no build.
const asking = workflow({ name: 'asking' })
  .step('amount', ask('How much?', { answer: z.number() }))
  .step('more', ask('How much more?', { answer: z.number() }))
  .build();
const cwd = tempFolder({ 'fabric.md': '---\nroot: analyst\n---\n' }, afterAll);
const server = await serve({ cwd, env: {}, port: 0, workflows: [asking] });
const client = clientOf(server.url);
afterAll(() => server.close());

const headers = { 'content-type': 'application/json', 'a2a-version': '1.0' };
const post = (path, body) => client.send(path, { method: 'POST', headers, body });
const rpc = (method, params) =>
  post('/a2a/agents/analyst', `{"jsonrpc":"2.0","id":7,"method":"${method}","params":${params}}`);
const say = async (part, fields) =>
  (
    await rpc(
      'SendMessage',
      `{"message":{"role":"ROLE_USER","parts":[${part}],${JSON.stringify(fields).slice(1)}}`,
    )
  ).json();
const pausedRun = async (fields) =>
  (await client.post('/runs', { target: 'asking', wait: true, ...fields })).body.run_id;

test('a message answers once, and its id cannot bring another answer', async () => {
  const fields = { messageId: 'm', taskId: await pausedRun() };
  const waitsFor = ({ result }) => result.task.status.message.parts[0].text;
  expect(waitsFor(await say('{"text":"5"}', fields))).toBe('How much more?');
  expect(waitsFor(await say('{"text":"5"}', fields))).toBe('How much more?');
  expect((await say('{"text":"6"}', fields)).error.message).toContain('used for another message');
  const elsewhere = { ...fields, messageId: 'n', metadata: { question: 'absent' } };
  expect((await say('{"text":"6"}', elsewhere)).error.message).toContain('must be one of');
});

test('a stream has keep-alive comments', async () => {
  const stream = await rpc('SubscribeToTask', JSON.stringify({ id: await pausedRun() }));
  expect(await stream.text()).toMatch(/^: keep-alive\n\ndata: /);
});

test("a tenant's task is not given the context of the tenantless conversation", async () => {
  const id = await pausedRun({ tenant: 'acme', conversation: 'c' });
  expect((await (await rpc('GetTask', JSON.stringify({ id }))).json()).result.contextId).toBe(id);
  expect((await client.get('/runs?tenant=acme')).body.runs).toMatchObject([{ run_id: id }]);
});

// 2^53 + 1 has no double, and 2^60 has one that is written back as 1152921504606847000.
test.each(['9007199254740993', '-1152921504606846976'])('%s is refused at its place', async (long) => {
  const response = await post('/runs', `{"target":"asking","payload":{"ids":[1,${long}]}}`);
  expect([response.status, (await response.json()).details]).toMatchObject([
    400,
    [{ loc: ['payload', 'ids', 1], type: 'inexact_number', hint: expect.stringContaining('as text') }],
  ]);
  expect(await say(`{"text":"Sum it"},{"data":{"id":${long}}}`, { messageId: long })).toMatchObject({
    id: 7,
    error: { code: -32602, message: expect.stringContaining('parts[1].data.id') },
  });
});

test('long digits pass as text, as a fraction, or with an exponent', async () => {
  const payload = '["9007199254740993",9007199254740991,0.12345678901234567,6.02e23]';
  expect((await post('/runs', `{"target":"asking","payload":${payload}}`)).status).toBe(202);
});
