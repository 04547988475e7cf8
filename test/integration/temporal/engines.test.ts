import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { workflow } from '../../../src/builder.ts';
import { loadFabric, openRun } from '../../../src/index.ts';
import { serve } from '../../../src/serve.ts';
import { temporalEngine } from '../../../src/temporal.ts';
import { scriptedReply, scriptedServer } from '../../../src/testing.ts';
import { heddle, startHeddle } from '../../support/cli.ts';
import { plan, problems, SALES, step } from '../../support/fabric.ts';
import { tempFolder } from '../../support/files.ts';
import { followPage, readersFolder } from '../../support/follow-page.ts';
import { freePort } from '../../support/services.ts';
import { startCluster, until } from './cluster.ts';
import { PROJECT } from './project.ts';

const QUESTION = 'What is the total of b?';
const inputs = { sales: 'sales.csv' };
const cleanUps = [];
const fabrics = {};
let cwd, env, cluster;
let logs = 0;

function replyTo({ model, messages, tools }) {
  if (messages[0].content.includes('Be a clerk.')) {
    const last = messages.at(-1);
    if (last.role === 'tool') return `We have ${last.content.match(/teapots/)}.`;
    return scriptedReply({ tool_calls: [{ name: tools[0].name, arguments: {} }] });
  }
  if (model !== 'local-planner') return 'It is {{sum.result.values.total}}.';
  return plan(
    step('only', 'filter', { where: 'group == "b"' }),
    step('sum', 'aggregate', { measures: { total: 'sum(amount)' } }, { inputs: { data: 'only.data' } }),
  );
}

beforeAll(async () => {
  const files = { 'fabric.md': '---\nroot: analyst\n---\n', 'sales.csv': SALES, ...PROJECT };
  cwd = tempFolder(files, (cleanUp) => cleanUps.push(cleanUp));
  const model = await scriptedServer(replyTo);
  cleanUps.push(() => model.close());
  env = { HEDDLE_BASE_URL: model.url };
  cluster = await startCluster(cwd, env);
  cleanUps.push(() => cluster.stop());
  await Promise.all([cluster.addWorker(), cluster.addWorker()]);
  fabrics.embedded = await loadFabric({ cwd, env });
  fabrics.temporal = await loadFabric({ cwd, env, engine: cluster.engine });
});

afterAll(async () => {
  for (const cleanUp of cleanUps.reverse()) await cleanUp();
});

const newLog = () => join(cwd, `${++logs}.log`);
const linesOf = (log) => (existsSync(log) ? readFileSync(log, 'utf8').trim().split('\n') : []);
const callsIn = (log) => linesOf(log).map((line) => line.split(' ')[0]);
const keysIn = (log, name) =>
  linesOf(log).flatMap((line) => (line.startsWith(`${name} `) ? line.split(' ')[1] : []));
const at = (more = {}) => ({ cwd, env: { ...env, ...cluster.env, ...more } });

async function expectVerified({ run_id: id }) {
  const stored = await openRun(id, { cwd, env: {} });
  expect(await stored.verify()).toMatchObject({ status: 'verified', problem: null });
}

test("the manual's examples run", async () => {
  const engine = temporalEngine({ address: cluster.address, taskQueue: 'manual' });
  const printed = await followPage('docs/reference/temporal.md', readersFolder(), {
    by: 'temporal/engines',
    env: { ...cluster.env, HEDDLE_TASK_QUEUE: 'manual' },
    ready: () =>
      until(() =>
        engine.check().then(
          () => true,
          () => false,
        ),
      ),
  });
  // R: summary(aov(body_mass_g ~ species, penguins))
  expect([...printed.values()].join('')).toContain('F(2, 339) = 343.6');
});

describe.each(['embedded', 'temporal'])('on the %s engine', (engine) => {
  const run = (name, options) => fabrics[engine].run(`flows.mjs#${name}`, options);

  test('a model plans, and a table passes between steps', async () => {
    const events = [];
    const onEvent = ({ type }) => events.push(type);
    const result = await fabrics[engine].ask(QUESTION, { inputs, cache: false, onEvent });
    // 10 + 20 + 30
    expect(result).toMatchObject({ status: 'ok', answer: { text: 'It is 60.' } });
    const planning = ['model_called', 'model_finished'];
    const aStep = ['step_started', 'step_finished'];
    expect(events).toEqual([
      ...['run_started', 'input_started', 'agent_started', ...planning, 'plan_accepted'],
      ...[...aStep, ...aStep, ...planning, 'agent_finished', 'run_finished'],
    ]);
    await expectVerified(result);
  });

  test('a spent budget stops the run', async () => {
    const log = newLog();
    const result = await run('three', { payload: log, budget: { max_tool_calls: 2 } });
    expect(problems(result)).toEqual([expect.stringMatching(/^budget_exceeded at .*max_tool_calls$/)]);
    expect(callsIn(log)).toEqual(['a', 'b']);
    await expectVerified(result);
  });

  test('a failure is retried, and a slow call is timed out and told so', async () => {
    const log = newLog();
    const result = await run('patient', { payload: log });
    expect(result.output).toEqual(['ok', null]);
    await until(() => callsIn(log).includes('aborted'));
    expect(callsIn(log)).toEqual(['flaky', 'flaky', 'flaky', 'wait', 'aborted']);
    // The warning gives the key by which the abandoned call can be traced.
    expect(result.warnings.join()).toContain(keysIn(log, 'wait')[0]);
    await expectVerified(result);
  });

  test('a rollback undoes steps in reverse', async () => {
    const log = newLog();
    const result = await run('trip', { payload: log });
    expect(result.status).toBe('failed');
    expect(callsIn(log)).toEqual(['flight', 'hotel', 'pay', 'unhotel', 'unflight']);
    await expectVerified(result);
  });

  test('a pause exits with 3, refuses a wrong answer and takes a right one', async () => {
    const log = newLog();
    const paused = await heddle(
      ['run', 'flows.mjs#refund', '--payload', JSON.stringify(log), '--engine', engine, '--json'],
      at(),
    );
    expect(paused.status, paused.stdout).toBe(3);
    const { run_id: id, pending } = paused.json();
    expect(pending).toMatchObject([{ text: 'How much?' }]);
    if (engine === 'temporal') {
      const { status } = await cluster.client.workflow.getHandle(id).describe();
      expect(status.name).toBe('RUNNING');
    }
    await expect(fabrics[engine].resume(id, { answer: -1 })).rejects.toThrow('does not fit');
    const answered = await heddle(['resume', id, '--answer', '21', '--engine', engine, '--json'], at());
    expect(answered.json()).toMatchObject({ status: 'ok', output: 42 });
    expect(callsIn(log)).toEqual(['look']);
    await expectVerified(answered.json());
  });

  test('Ctrl-C cancels, and resuming repeats only the call that was cut off, under its key', async () => {
    const log = newLog();
    const { child, finished } = startHeddle(
      ['run', 'flows.mjs#stuck', '--payload', JSON.stringify(log), '--engine', engine, '--json'],
      at(),
    );
    await until(() => callsIn(log).includes('wait'));
    child.kill('SIGINT');
    const cancelled = await finished;
    expect([cancelled.status, cancelled.json().status]).toEqual([130, 'cancelled']);
    await until(() => callsIn(log).includes('aborted'));
    writeFileSync(`${log}.go`, '');
    const result = await fabrics[engine].resume(cancelled.json().run_id);
    expect(result).toMatchObject({ status: 'ok', output: 'done' });
    expect(callsIn(log)).toEqual(['first', 'wait', 'aborted', 'wait']);
    expect(new Set(keysIn(log, 'wait')).size).toBe(1);
    await expectVerified(result);
  });

  test("memory lasts between a conversation's runs", async () => {
    await run('tally', { payload: 'a', conversation: engine });
    expect((await run('tally', { payload: 'b', conversation: engine })).output).toEqual(['a', 'b']);
  });

  test("a PromptPack calls its host's tool", async () => {
    const options = { instruction: 'What is there?', tools: 'tools.mjs' };
    const result = await fabrics[engine].run('shop.pack.json#clerk', options);
    expect(result.answer.text, JSON.stringify(result.errors)).toBe('We have teapots.');
    await expectVerified(result);
  });

  test('a result may be over 2 MiB', async () => {
    const result = await run('large');
    expect(result.output === `${'ab'.repeat(1_500_000)}!`).toBe(true);
    expect(readdirSync(join(cwd, '.heddle/runs', result.run_id))).not.toContain('handed-over.json');
    await expectVerified(result);
  });
});

describe('on Temporal', () => {
  const fan = (fabric, count, log) =>
    fabric.run('flows.mjs#fan', {
      payload: { count, log },
      inputs,
      cache: false,
      budget: { max_parallel: 16 },
    });
  const resultsOf = ({ output, steps }) =>
    JSON.stringify([output, steps.map(({ path, result }) => [path, result])]);

  test('a long run continues as new, and does nothing twice', async () => {
    const engine = temporalEngine({ address: cluster.address, maxHistory: 80 });
    const log = newLog();
    const result = await fan(await loadFabric({ cwd, env, engine }), 40, log);
    expect(callsIn(log)).toHaveLength(40);
    const { events } = await cluster.client.workflow.getHandle(result.run_id).fetchHistory();
    expect(events[0].workflowExecutionStartedEventAttributes.continuedExecutionRunId).toBeTruthy();
    expect(resultsOf(result)).toBe(resultsOf(await fan(fabrics.embedded, 40, log)));
    await expectVerified(result);
  });

  test('a run outlives its client, and no other engine may write to it meanwhile', async () => {
    const log = newLog();
    const { child, finished } = startHeddle(
      ['run', 'flows.mjs#stuck', '--payload', JSON.stringify(log), '--engine', 'temporal'],
      at(),
    );
    await until(() => callsIn(log).includes('wait'));
    child.kill('SIGKILL');
    await finished;
    await expect(fabrics.embedded.resume('last')).rejects.toThrow('handed to Temporal');
    const onEvent = () => writeFileSync(`${log}.go`, '');
    const result = await fabrics.temporal.resume('last', { onEvent });
    expect(result.output).toBe('done');
    expect(callsIn(log)).toEqual(['first', 'wait']);
    await expectVerified(result);
  });

  test('a server hands its runs over', async () => {
    const server = await serve({ cwd, env, port: 0, engine: cluster.engine });
    onTestFinished(() => server.close());
    const post = async (path, body, type) =>
      (
        await fetch(new URL(path, server.url), { method: 'POST', body, headers: { 'content-type': type } })
      ).json();
    const { id } = await post('/inputs?name=sales.csv', SALES, 'text/csv');
    const request = JSON.stringify({ question: QUESTION, inputs: { sales: id }, wait: true });
    const result = await post('/runs', request, 'application/json');
    expect(result).toMatchObject({ status: 'ok', answer: { text: 'It is 60.' } });
    expect(await cluster.client.workflow.getHandle(result.run_id).describe()).toMatchObject({
      type: 'heddleRun',
    });
    await expectVerified(result);
  });

  test('code that no worker can find stops the run, which can go on elsewhere', async () => {
    const program = workflow({ name: 'local' })
      .step('one', () => 1)
      .build();
    await expect(fabrics.temporal.run(program)).rejects.toThrow('A worker cannot find the code');
    expect((await fabrics.embedded.resume('last', { program })).output).toBe(1);
  });

  test('no server, no namespace and no worker are each named', async () => {
    const refusal = async (options) => {
      const engine = temporalEngine({ address: cluster.address, ...options });
      return (await engine.check().catch((error) => error)).details[0].type;
    };
    expect(await refusal({ address: `127.0.0.1:${await freePort()}` })).toBe('temporal_unreachable');
    expect(await refusal({ namespace: 'absent' })).toBe('unknown_namespace');
    const idle = await heddle(
      ['ask', QUESTION, 'sales.csv', '--engine', 'temporal'],
      at({ HEDDLE_TASK_QUEUE: 'idle' }),
    );
    expect(idle.stderr).toContain('No worker is taking tasks from the queue "idle"');
  });

  test('a worker that is busy for longer than a heartbeat may take is not given up', async () => {
    const log = newLog();
    const result = await fabrics.temporal.run('flows.mjs#heavy', { payload: log });
    expect([result.status, callsIn(log)]).toEqual(['ok', ['busy']]);
  });

  test('a fan-out of 200 steps survives a killed worker, with the embedded results', async () => {
    const log = newLog();
    writeFileSync(`${log}.hold`, '');
    const running = fan(fabrics.temporal, 200, log);
    await until(() => linesOf(log).length > 100 && !existsSync(`${log}.hold`));
    const victim = cluster.workers.find(({ pid }) => String(pid) === keysIn(log, 100)[0]);
    victim.kill('SIGKILL');
    const result = await running;
    expect(result.status).toBe('ok');
    expect(result.output.map(({ n }) => n)).toEqual([...Array(200).keys()]);
    const survivor = cluster.workers.find((child) => child !== victim);
    expect(keysIn(log, 100)).toEqual([String(victim.pid), String(survivor.pid)]);
    expect(resultsOf(result)).toBe(resultsOf(await fan(fabrics.embedded, 200, log)));
    await expectVerified(result);

    survivor.kill('SIGTERM');
    expect(await once(survivor, 'exit')).toEqual([0, null]);
  });
});
