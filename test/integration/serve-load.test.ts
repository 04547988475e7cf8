import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { scriptedServer } from '../../src/testing.ts';
import { plan, skill, step } from '../support/fabric.ts';
import { tempFolder } from '../support/files.ts';
import { cliServer } from '../support/server.ts';

const PATIENCE = { timeout: 120_000, interval: 20 };

/** Writes its process's id to the file `held`, then keeps its thread busy until there is a file `go`. */
const HOLD = skill(
  'hold',
  { domain: 'table', inputs: { data: { type: 'dataframe' } } },
  {
    code: `import { existsSync, writeFileSync } from 'node:fs';
      export default () => {
        writeFileSync('held', String(process.pid));
        while (!existsSync('go')) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
        return { result: {} };
      };`,
  },
);

const heldFabric = () => tempFolder({ 'fabric.md': '---\nroot: analyst\n---\n', ...HOLD });
const sumOf = (column) => step('sum', 'aggregate', { measures: { total: `sum(${column})` } });

/** Plans and answers for the shop that the question names, whose column no other run's data has. */
async function shopModel(...firstSteps) {
  const model = await scriptedServer(({ json, messages }) => {
    const [, n] = /shop S(\d+)/.exec(JSON.stringify(messages));
    return json ? plan(...firstSteps, sumOf(`sales_${n}`)) : `Shop S${n} took {{sum.result.values.total}}.`;
  });
  onTestFinished(() => model.close());
  return model;
}

async function askOfShop(server, n) {
  const data = await server.upload(`shop${n}.csv`, `sales_${n}\n${n}\n${2 * n}\n`);
  const request = { question: `What did shop S${n} take?`, inputs: { data } };
  const { status, body } = await server.post('/runs', request, { 'idempotency-key': `shop-${n}` });
  expect(status, JSON.stringify(body)).toBeLessThan(300);
  return body.run_id;
}

async function eventsOf(server, id) {
  const stream = await (await server.send(`/runs/${id}/events`)).text();
  const ids = [...stream.matchAll(/^id: (\d+)$/gm)].map(([, seq]) => Number(seq));
  expect(ids).toEqual(ids.map((_, at) => at + 1));
  return [...stream.matchAll(/^data: (.+)$/gm)].map(([, data]) => JSON.parse(data));
}

async function expectRight(server, id, n) {
  const events = await eventsOf(server, id);
  expect(events.at(-1)).toMatchObject({ type: 'run_finished', run_id: id, status: 'ok' });
  expect(events.filter(({ type }) => type === 'model_finished')).toHaveLength(2);
  const { result } = (await server.get(`/runs/${id}`)).body;
  // The shop's two sales are n and 2n.
  expect(result.answer.text).toBe(`Shop S${n} took ${3 * n}.`);
  expect(result.inputs[0].file).toBe(`shop${n}.csv`);
  expect((await server.post(`/runs/${id}/verify`)).body).toMatchObject({ ok: true });
}

const shops = (count) => Array.from({ length: count }, (_, at) => at + 1);

it('keeps 200 concurrent runs apart, and each verifies', async () => {
  const model = await shopModel();
  const server = await cliServer(['--max-running', '200'], { env: { HEDDLE_BASE_URL: model.url } });
  await Promise.all(shops(200).map(async (n) => expectRight(server, await askOfShop(server, n), n)));
  expect(model.calls).toHaveLength(400);
});

it('answers /health while a step holds a million rows', async () => {
  const server = await cliServer([], { cwd: heldFabric() });
  const data = await server.upload('big.csv', `amount\n${shops(1e6).join('\n')}\n`);
  const { body } = await server.post('/runs', {
    target: plan(step('wait', 'hold'), sumOf('amount')),
    inputs: { data },
  });
  await vi.waitFor(() => expect(readFileSync(join(server.cwd, 'held'), 'utf8')).not.toBe(''), PATIENCE);
  expect((await server.get('/health')).status).toBe(200);
  // As a service manager would, which signals every process of a server.
  const holder = Number(readFileSync(join(server.cwd, 'held'), 'utf8'));
  expect(holder).not.toBe(server.child.pid);
  for (const signal of ['SIGINT', 'SIGTERM']) process.kill(holder, signal);
  expect((await server.get(`/runs/${body.run_id}`)).body.status).toBe('running');
  writeFileSync(join(server.cwd, 'go'), '');
  await eventsOf(server, body.run_id);
  const { result } = (await server.get(`/runs/${body.run_id}`)).body;
  expect(result.status).toBe('ok');
  expect(await (await server.send('/metrics')).text()).toContain('heddle_threads_replaced_total 0');
  // 1 + 2 + … + n is n(n + 1) / 2.
  expect(result.steps[1].result.values.total).toBe(500_000_500_000);
});

it("finishes a killed server's runs, but not a cancelled one, and repeats no model call", async () => {
  const model = await shopModel(step('wait', 'hold'));
  const options = { cwd: heldFabric(), env: { HEDDLE_BASE_URL: model.url } };
  const first = await cliServer(['--max-running', '1'], options);
  const ids = [];
  for (const n of shops(4)) ids.push(await askOfShop(first, n));
  const cancelled = ids.pop();
  await first.post(`/runs/${cancelled}/cancel`);
  await vi.waitFor(() => expect(existsSync(join(first.cwd, 'held'))).toBe(true), PATIENCE);
  first.child.kill('SIGKILL');
  // The busy thread's process shares the server's output, which closes only when both have ended.
  await first.finished;
  expect(model.calls).toHaveLength(1);

  writeFileSync(join(first.cwd, 'go'), '');
  const second = await cliServer([], options);
  expect(await askOfShop(second, 1)).toBe(ids[0]);
  await Promise.all(ids.map((id, at) => expectRight(second, id, at + 1)));
  expect((await second.get(`/runs/${cancelled}`)).body.status).toBe('cancelled');
  expect(model.calls).toHaveLength(6);
  expect(readdirSync(join(first.cwd, '.heddle/queue'))).toEqual([]);
});
