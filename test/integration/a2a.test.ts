import { randomUUID } from 'node:crypto';
import { SendMessageRequest, TaskState } from '@a2a-js/sdk';
import { ClientFactory, DefaultAgentCardResolver, JsonRpcTransportFactory } from '@a2a-js/sdk/client';
import { expect, it, onTestFinished } from 'vitest';
import { openRun } from '../../src/index.ts';
import { scriptedServer } from '../../src/testing.ts';
import { SALES, testFabric } from '../support/fabric.ts';
import { tempFolder } from '../support/files.ts';
import { packWith } from '../support/pack-compositions.ts';
import { cliServer } from '../support/server.ts';

const TOKEN = 'a-long-token-8f3a61c2d9';
const QUESTION = { text: 'What is the mean amount by group?' };
const FILE = { raw: btoa(SALES), filename: 'sales.csv' };

const waitFor = (next) => ({ prompt_task: 'desk', orchestration: 'external', on_event: { Go: next } });
const DESK = packWith(
  {
    agents: { entry: 'desk', members: { desk: { state: 'first' }, clerk: {} } },
    workflow: {
      version: 2,
      entry: 'first',
      states: {
        first: waitFor('second'),
        second: waitFor('end'),
        end: { prompt_task: 'desk', terminal: true },
      },
    },
  },
  ['desk', 'clerk'],
  [],
);

const fetchImpl = (url, init) =>
  fetch(url, { ...init, headers: { ...init.headers, authorization: `Bearer ${TOKEN}` } });
const clientAt = (url) =>
  new ClientFactory({
    transports: [new JsonRpcTransportFactory({ fetchImpl })],
    cardResolver: new DefaultAgentCardResolver({ fetchImpl }),
  }).createFromUrl(url);
const say = (parts, fields = {}) =>
  SendMessageRequest.fromJSON({ message: { messageId: randomUUID(), role: 'ROLE_USER', parts, ...fields } });
const stateOf = ({ status }) => TaskState[status.state].replace('TASK_STATE_', '');
const contentsOf = ({ parts }) => parts.map(({ content }) => content.value);
const remoteAt = (card) => ({
  'fabric.md': '---\nroot: far\n---\n',
  'agents/far/AGENT.md': `---\nkind: remote\ndescription: Far.\ncard: ${card}\ntoken_env: FAR\nsend_files: true\n---\n`,
});

async function stop({ child, finished }) {
  child.kill();
  await finished;
}

it('answers the official client, and another Heddle that verifies with it gone', async () => {
  const server = await cliServer([], { env: { HEDDLE_TOKEN: TOKEN } });
  const { body: card } = await server.get('/.well-known/agent-card.json');
  expect(card).toMatchObject({
    supportedInterfaces: [{ url: `${server.url}/a2a/agents/analyst` }],
    capabilities: { streaming: true },
    securitySchemes: { bearer: { httpAuthSecurityScheme: { scheme: 'Bearer' } } },
  });
  expect((await fetch(card.supportedInterfaces[0].url, { method: 'POST' })).status).toBe(401);

  const client = await clientAt(server.url);
  const request = say([QUESTION, FILE]);
  const task = await client.sendMessage(request);
  const [text, data] = contentsOf(task.artifacts[0]);
  expect([stateOf(task), data.run_id]).toEqual(['COMPLETED', task.id]);
  const mean = data.claims.find(({ value }) => value === 20);
  expect([text.slice(mean.start, mean.end), mean.basis]).toEqual(['20', 'computed']);
  expect((await client.sendMessage(request)).id).toBe(task.id);

  const events = [];
  for await (const { payload } of client.sendMessageStream(say([QUESTION], { contextId: task.contextId })))
    events.push(payload);
  expect(events.map(({ $case }) => $case).join()).toMatch(
    /^task,(statusUpdate,)+artifactUpdate,statusUpdate$/,
  );
  expect(contentsOf(events.at(-2).value.artifact)[0]).toBe(text);
  expect((await client.listTasks({ contextId: task.contextId })).totalSize).toBe(2);

  const rows = await client.sendMessage(
    say([{ text: 'What is the sum of x?' }, { data: [{ x: 2 }, { x: 5 }] }]),
  );
  expect(contentsOf(rows.artifacts[0])[1].claims).toContainEqual(expect.objectContaining({ value: 7 }));
  await expect(client.sendMessage(say([QUESTION, { url: `${server.url}/health` }]))).rejects.toThrow(
    'never fetched',
  );
  await expect(client.sendMessage(say([FILE]))).rejects.toThrow('needs a text part');
  await expect(client.sendMessage(say([QUESTION], { taskId: task.id }))).rejects.toThrow('not waiting');
  await expect(client.getTask({ id: '../runs' })).rejects.toMatchObject({ reason: 'TASK_NOT_FOUND' });
  await expect(client.cancelTask({ id: task.id })).rejects.toMatchObject({ reason: 'TASK_NOT_CANCELABLE' });

  const { ask, cwd } = await testFabric(remoteAt(server.url), { FAR: TOKEN });
  const { run_id: id, answer } = await ask(QUESTION.text, { inputs: { sales: 'sales.csv' } });
  expect(answer.text).toBe(text);
  expect(new Set(answer.claims.map(({ basis }) => basis))).toEqual(new Set(['quoted']));
  const relay = await cliServer([], { cwd, env: { FAR: TOKEN } });
  const relayed = await (await clientAt(relay.url)).sendMessage(say([QUESTION, FILE]));
  expect(contentsOf(relayed.artifacts[0])[1].claims).toEqual(answer.claims);
  await stop(server);
  expect((await (await openRun(id, { cwd, env: {} })).verify()).ok).toBe(true);
  expect((await ask('Still there?')).errors[0].details[0].type).toBe('connection_error');
});

it("serves a pack's agents, whose tasks wait for input through a restart", async () => {
  const model = await scriptedServer(({ messages }) => `This is ${messages[0].content.split(/\s/)[0]}.`);
  onTestFinished(() => model.close());
  const cwd = tempFolder({ 'fabric.md': '---\nroot: analyst\n---\n', 'crew.json': JSON.stringify(DESK) });
  const env = { HEDDLE_TOKEN: TOKEN, HEDDLE_BASE_URL: model.url, HEDDLE_MODEL: 'scripted' };
  const start = () => cliServer(['--document', 'crew.json'], { cwd, env });
  const first = await start();
  const clerk = await (
    await clientAt(`${first.url}/a2a/packs/crew/clerk/`)
  ).sendMessage(say([{ text: 'Hello' }]));
  expect(contentsOf(clerk.artifacts[0])[0]).toBe('This is clerk.');
  const before = await clientAt(`${first.url}/a2a/packs/crew/`);
  const task = await before.sendMessage(say([{ text: 'Hello' }]));
  expect(stateOf(task)).toBe('INPUT_REQUIRED');
  expect(contentsOf(task.status.message)[0]).toContain('This is desk.');
  await stop(first);

  const { url } = await start();
  const client = await clientAt(`${url}/a2a/packs/crew/`);
  expect(await client.getTask({ id: task.id })).toEqual(task);
  const misfit = await client.sendMessage(say([{ data: 5 }], { taskId: task.id }));
  expect([stateOf(misfit), contentsOf(misfit.status.message)[0]]).toEqual([
    'INPUT_REQUIRED',
    expect.stringContaining('does not fit'),
  ]);
  const go = say([{ text: 'Go' }], { taskId: task.id });
  await client.sendMessage(go);
  expect(stateOf(await client.sendMessage(go))).toBe('INPUT_REQUIRED');
  const events = [];
  for await (const { payload } of client.sendMessageStream(say([{ text: 'Go' }], { taskId: task.id })))
    events.push(payload.value);
  expect(stateOf(events.at(-1))).toBe('COMPLETED');

  const { id } = await client.sendMessage(say([{ text: 'Hello' }]));
  expect([stateOf(await client.cancelTask({ id })), stateOf(await client.getTask({ id }))]).toEqual([
    'CANCELED',
    'CANCELED',
  ]);

  const near = await testFabric(remoteAt(`${url}/a2a/packs/crew`), { FAR: TOKEN });
  const { run_id: runId, status } = await near.ask('Hello');
  const answered = async (answer) => (await near.resume(runId, { answer })).status;
  expect([status, await answered('Go'), await answered('Go')]).toEqual(['paused', 'paused', 'ok']);
});
