import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { component, delegate, workflow } from '../../../src/builder.ts';
import { loadFabric, openRun } from '../../../src/index.ts';
import { scriptedModel, scriptedReply } from '../../../src/testing.ts';
import { problems, SALES, testFabric } from '../../support/fabric.ts';

const TOKEN = 'tok-8f3a61c2d9';

const task = (state, rest = {}, parts = undefined) => ({
  id: 't1',
  contextId: 'c1',
  status: { state: `TASK_STATE_${state}`, message: parts && { messageId: 'm', role: 'ROLE_AGENT', parts } },
  ...rest,
});
const done = (...parts) => task('COMPLETED', { artifacts: [{ artifactId: 'a', parts }] });
const replying = (field) => (response, id) => response.end(`{"jsonrpc": "2.0", "id": ${id}, ${field}}`);

/** An agent that gives each call the next of `replies`: a task, an HTTP status or a function. The last repeats. */
async function mockAgent(replies, { at = undefined, version = '1.0' } = {}) {
  const calls = [];
  const tokens = [];
  const server = createServer(async (request, response) => {
    tokens.push(request.headers.authorization);
    const supportedInterfaces = [{ url: at ?? url, protocolBinding: 'JSONRPC', protocolVersion: version }];
    if (request.method === 'GET') return response.end(JSON.stringify({ name: 'far', supportedInterfaces }));
    const { id, method, params } = await json(request);
    calls.push({ method, ...params });
    const reply = replies[Math.min(calls.length, replies.length) - 1];
    if (typeof reply === 'function') return reply(response, id);
    if (typeof reply === 'number') return response.writeHead(reply, { location: `${url}/moved` }).end();
    const result = method === 'SendMessage' ? { task: reply } : reply;
    response.end(JSON.stringify({ jsonrpc: '2.0', id, result }));
  });
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  const url = `http://127.0.0.1:${server.address().port}`;
  const close = () => new Promise((closed) => server.close(closed).closeAllConnections());
  onTestFinished(close);
  return { url, calls, tokens, close };
}

const agentFile = (fields) => `---\n${JSON.stringify({ description: 'An agent.', ...fields })}\n---\n`;

const fabricWith = ({ url }, fields = {}, agents = {}) =>
  testFabric(
    {
      'fabric.md': '---\nroot: far\n---\n',
      'agents/far/AGENT.md': agentFile({ kind: 'remote', card: url, ...fields }),
      ...agents,
    },
    { FAR_TOKEN: TOKEN },
  );

const under = (boss) => ({ 'fabric.md': '---\nroot: boss\n---\n', 'agents/boss/AGENT.md': agentFile(boss) });
const claimsOf = ({ answer }) => answer.claims.map(({ value, basis }) => [value, basis]);
const verify = async ({ cwd }, { run_id: id }) => (await (await openRun(id, { cwd, env: {} })).verify()).ok;

describe('a remote agent', () => {
  it('is only quoted, whatever it says of its numbers, and verifies when it is gone', async () => {
    const claims = [{ value: 1250, basis: 'computed' }];
    const far = await mockAgent([
      task('WORKING'),
      done({ text: 'It is 1,2' }, { text: '50.' }, { data: { claims } }),
    ]);
    const fabric = await fabricWith(far);
    const result = await fabric.ask('How many?');
    expect([result.answer.text, claimsOf(result)]).toEqual(['It is 1,250.', [[1250, 'quoted']]]);
    await far.close();
    expect(await verify(fabric, result)).toBe(true);
  });

  it('keeps the signs and exponents of its numbers', async () => {
    const fabric = await fabricWith(await mockAgent([done({ text: 'It is -3.5 (−2) in 4-6, p = 1.2e-7.' })]));
    const { answer } = await fabric.ask('How much?');
    expect(answer.claims.map(({ value }) => value)).toEqual([-3.5, -2, 4, 6, 1.2e-7]);
  });

  it('makes what is derived from it quoted', async () => {
    const fabric = await fabricWith(await mockAgent([done({ data: { n: 21 } })]));
    const params = ({ far }) => ({ expression: 'n * 2', values: { n: far.data[0].n } });
    const flow = workflow({ name: 'twice' })
      .step('far', delegate('far', { instruction: 'How many?' }))
      .step('double', component('calc', { params }))
      .build();
    const { steps, errors } = await fabric.run(flow);
    expect(errors).toEqual([]);
    expect(steps.at(-1)).toMatchObject({ result: { value: 42 }, basis: 'quoted' });
  });

  it("is quoted in a supervisor's synthesis", async () => {
    const far = await mockAgent([done({ text: 'We sold 17 units.' }, { data: { n: 21 } })]);
    const fabric = await fabricWith(far, {}, under({ kind: 'supervisor', sub_agents: ['far'] }));
    const model = scriptedModel([
      { delegations: [{ id: 'a', agent: 'far', instruction: 'Count.' }] },
      'They sold 17 units of {{far.result.data[0].n}}.',
    ]);
    expect(claimsOf(await fabric.ask('How many?', { model }))).toEqual([
      [17, 'quoted'],
      [21, 'quoted'],
    ]);
  });

  it('is a tool that costs one call', async () => {
    const far = await mockAgent([done({ text: 'We sold 17 units.' })]);
    const boss = { kind: 'llm', tools: [{ agent: 'far' }], options: { check_grounding: true } };
    const fabric = await fabricWith(far, {}, under(boss));
    const call = { id: 'c', name: 'far', arguments: '{"instruction":"Count."}' };
    const model = scriptedModel([scriptedReply({ tool_calls: [call] }), 'They sold 17 units.']);
    const result = await fabric.ask('How many?', { model, budget: { max_tool_calls: 1 } });
    expect([result.status, claimsOf(result)]).toEqual(['ok', [[17, 'quoted']]]);
  });

  it('is sent files only if that is allowed', async () => {
    const far = await mockAgent([done({ text: 'Fine.' })]);
    const inputs = { sales: 'sales.csv' };
    const { warnings } = await (await fabricWith(far)).ask('Look.', { inputs });
    await (await fabricWith(far, { send_files: true })).ask('Look.', { inputs });
    expect(warnings).toEqual([expect.stringContaining('was not sent "sales"')]);
    expect(far.calls.map(({ message }) => message.parts.slice(1))).toMatchObject([
      [],
      [{ filename: 'sales.csv', raw: btoa(SALES) }],
    ]);
  });

  it('pauses the run with its question, and gets the answer in the same task', async () => {
    const far = await mockAgent([
      task('INPUT_REQUIRED', {}, [{ text: 'Which year?' }]),
      done({ text: 'Fine.' }),
    ]);
    const fabric = await fabricWith(far, {}, under({ kind: 'supervisor', sub_agents: ['far'] }));
    const paused = await fabric.ask('How many?');
    expect(paused.pending[0].text).toBe('The remote agent "far" asks: Which year?');
    const result = await fabric.resume(paused.run_id, { answer: 2024 });
    expect([result.status, far.calls.length]).toEqual(['ok', 2]);
    expect(far.calls[1].message).toMatchObject({ taskId: 't1', contextId: 'c1', parts: [{ text: '2024' }] });
    expect(await verify(fabric, result)).toBe(true);
  });

  it('repeats a message that was cut off under the same id', async () => {
    const stop = new AbortController();
    const far = await mockAgent([() => stop.abort(), done({ text: 'Fine.' })]);
    const fabric = await fabricWith(far);
    const { run_id: id, status } = await fabric.ask('How many?', { signal: stop.signal });
    expect([status, (await fabric.resume(id)).status]).toEqual(['cancelled', 'ok']);
    expect(far.calls[1].message.messageId).toBe(far.calls[0].message.messageId);
  });

  it('retries a task that failed as a new one', async () => {
    const far = await mockAgent([task('FAILED'), done({ text: 'Fine.' })]);
    const flow = workflow({ name: 'again' })
      .step('far', delegate('far', { instruction: 'Go.' }), { retry: { attempts: 2, backoffMs: 0 } })
      .build();
    expect((await (await fabricWith(far)).run(flow)).status).toBe('ok');
    expect(far.calls[1].message.messageId).not.toBe(far.calls[0].message.messageId);
  });

  it('sends the same answer to two questions as two messages', async () => {
    const asking = task('INPUT_REQUIRED', {}, [{ text: 'Go on?' }]);
    const far = await mockAgent([asking, asking, done({ text: 'Fine.' })]);
    const fabric = await fabricWith(far);
    const { run_id: id } = await fabric.ask('How many?');
    await fabric.resume(id, { answer: 'Yes' });
    expect((await fabric.resume(id, { answer: 'Yes' })).status).toBe('ok');
    expect(new Set(far.calls.map(({ message }) => message.messageId)).size).toBe(3);
  });

  it.each([
    ['as new messages if the task failed', task('FAILED'), [0, 1, 2, 3]],
    ['under the same ids if the outcome is unknown', 500, [0, 1, 0, 1]],
  ])('retries a question and its answer %s', async (_, ending, firstUses) => {
    const asking = task('INPUT_REQUIRED', {}, [{ text: 'Go on?' }]);
    const far = await mockAgent([asking, ending, asking, done({ text: 'Fine.' })]);
    const flow = workflow({ name: 'again' })
      .step('far', delegate('far', { instruction: 'Go.' }), { retry: { attempts: 2, backoffMs: 0 } })
      .build();
    const fabric = await fabricWith(far);
    const { run_id: id } = await fabric.run(flow);
    await fabric.resume(id, { answer: 'Yes' });
    expect((await fabric.resume(id, { answer: 'Yes' })).status).toBe('ok');
    const ids = far.calls.map(({ message }) => message.messageId);
    expect(ids.map((one) => ids.indexOf(one))).toEqual(firstUses);
  });

  it('is polled again after a poll fails', async () => {
    const hangUp = (response) => response.destroy();
    const far = await mockAgent([task('WORKING'), 503, hangUp, 429, done({ text: 'Fine.' })]);
    expect((await (await fabricWith(far)).ask('How many?')).answer.text).toBe('Fine.');
    expect(far.calls.map(({ method }) => method)).toEqual(['SendMessage', ...Array(4).fill('GetTask')]);
  });

  it.each([
    ['unauthorized', 401],
    ['remote_error', replying('"error": {"code": -32001, "message": "Task not found"}')],
  ])('is not polled again after a lasting %s', async (type, refusal) => {
    const far = await mockAgent([task('WORKING'), refusal, done({ text: 'Fine.' })]);
    expect(problems(await (await fabricWith(far)).ask('How many?'))).toEqual([`${type} at `]);
  });

  it('keeps the digits of a long id', async () => {
    const written = JSON.stringify({ task: done({ data: { id: 'ID' } }) }).replace(
      '"ID"',
      '9007199254740993',
    );
    const fabric = await fabricWith(await mockAgent([replying(`"result": ${written}`)]));
    const flow = workflow({ name: 'id' }).step('far', delegate('far', { instruction: 'Which?' }));
    expect((await fabric.run(flow.build())).output.data).toEqual([{ id: '9007199254740993' }]);
  });

  it('has its task cancelled when time is up', async () => {
    const clock = new AbortController();
    const timeout = vi.spyOn(AbortSignal, 'timeout').mockReturnValueOnce(clock.signal);
    onTestFinished(() => timeout.mockRestore());
    const far = await mockAgent([task('WORKING'), () => clock.abort(), task('CANCELED')]);
    const result = await (await fabricWith(far, { timeout_sec: 30 })).ask('How many?');
    expect(timeout.mock.calls[0]).toEqual([30_000]);
    expect([problems(result), far.calls.at(-1).method]).toEqual([['remote_timed_out at '], 'CancelTask']);
  });

  it.each([
    ['remote_failed', 'failed: No data.', [task('FAILED', {}, [{ text: 'No data.' }])]],
    ['remote_empty', 'only files', [done({ raw: 'AA==', filename: 'a.png' })]],
    ['remote_error', '500', [500]],
    ['unauthorized', 'HTTP 401', [401]],
    ['redirected', 'not followed', [307]],
    ['bad_card', 'no A2A 1.0', [], { version: '0.3' }],
    ['missing_token', 'UNSET is not set', [], {}, { token_env: 'UNSET' }],
  ])('fails clearly with %s', async (type, words, replies, card = {}, fields = {}) => {
    const { errors } = await (await fabricWith(await mockAgent(replies, card), fields)).ask('How many?');
    expect(errors[0].details[0]).toMatchObject({ type, msg: expect.stringContaining(words) });
  });
});

describe("a remote agent's token", () => {
  it('is sent, and is not recorded even when it is echoed', async () => {
    const far = await mockAgent([done({ text: `You sent ${TOKEN}` }, { data: { [TOKEN]: true } })]);
    const fabric = await fabricWith(far, { token_env: 'FAR_TOKEN' });
    expect((await fabric.ask('Hello')).answer.text).toBe('You sent [redacted]');
    expect(far.tokens).toEqual([`Bearer ${TOKEN}`, `Bearer ${TOKEN}`]);
    const stored = readdirSync(join(fabric.cwd, '.heddle'), { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'utf8'));
    expect(stored.join()).not.toContain(TOKEN);
  });

  it('does not follow a card to another origin', async () => {
    const other = await mockAgent([401]);
    const fabric = await fabricWith(await mockAgent([], { at: other.url }), { token_env: 'FAR_TOKEN' });
    expect((await fabric.ask('Hello')).errors[0].details[0].hint).toContain('another origin');
    expect(other.tokens).toEqual([undefined]);
  });

  it('does not go to an address that only the record names', async () => {
    const far = await mockAgent([task('INPUT_REQUIRED')]);
    const { cwd, ask } = await fabricWith(far, { token_env: 'FAR_TOKEN' });
    const paused = await ask('Hello');
    writeFileSync(join(cwd, 'agents/far/AGENT.md'), agentFile({ kind: 'remote', card: `${far.url}/new` }));
    const result = await (await loadFabric({ cwd, env: {} })).resume(paused.run_id, { answer: 'Yes' });
    expect([problems(result), far.calls.length]).toEqual([['unknown_agent at '], 1]);
  });

  it('cannot be written in AGENT.md', async () => {
    const fabric = await fabricWith({ url: 'http://me:secret@localhost/' }, { token_env: TOKEN });
    const { details } = await fabric.ask('Hello').catch((error) => error);
    expect(details.map(({ loc }) => loc[0])).toEqual(['card', 'token_env']);
    expect(JSON.stringify(details)).not.toMatch(/secret|tok-/);
  });
});
