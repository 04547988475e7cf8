// The built server's memory after 200 runs and after 2,000, each with its own data and question.
import assert from 'node:assert/strict';
import { fork, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import type { RunResult } from '../src/index.ts';
import { scriptedServer } from '../src/testing.ts';

const TOTALS = [200, 2000];
const AT_ONCE = 200;
const PLAN = {
  objective: 'Add up the amounts',
  steps: [{ id: 'sum', component: 'aggregate', params: { measures: { total: 'sum(amount)' } } }],
};

function startServer(cwd: string, modelUrl: string): ChildProcess {
  return fork(fileURLToPath(new URL('../dist/src/cli/main.js', import.meta.url)), ['serve', '--port', '0'], {
    cwd,
    env: { PATH: process.env.PATH, HEDDLE_BASE_URL: modelUrl },
    execArgv: ['--expose-gc', '--import', new URL('serve-probe.js', import.meta.url).href],
    stdio: ['ignore', 'pipe', 'inherit', 'ipc'],
  });
}

async function addressOf(server: ChildProcess): Promise<string> {
  for await (const line of createInterface(server.stdout!)) {
    const [url] = /http:\/\/\S+:\d+/.exec(line) ?? [];
    if (url) return url;
  }
  throw new Error('The server did not start.');
}

async function post<Reply>(url: string, type: string, body: string): Promise<Reply> {
  const response = await fetch(url, { method: 'POST', headers: { 'content-type': type }, body });
  if (!response.ok) throw new Error(await response.text());
  return (await response.json()) as Reply;
}

async function oneRun(url: string, n: number): Promise<void> {
  const csv = `amount\n${n}\n${2 * n}\n`;
  const { id } = await post<{ id: string }>(`${url}/inputs?name=shop${n}.csv`, 'text/csv', csv);
  const request = JSON.stringify({ question: `What did shop S${n} take?`, inputs: { data: id } });
  const { run_id: runId } = await post<{ run_id: string }>(`${url}/runs`, 'application/json', request);
  await (await fetch(`${url}/runs/${runId}/events`)).text();
  const { result } = (await (await fetch(`${url}/runs/${runId}`)).json()) as { result: RunResult };
  assert.deepEqual([result.status, result.answer.claims[0]?.value], ['ok', 3 * n]);
}

async function memoryOf(server: ChildProcess): Promise<NodeJS.MemoryUsage> {
  server.send('measure');
  return ((await once(server, 'message')) as [NodeJS.MemoryUsage])[0];
}

const model = await scriptedServer(({ json }) => (json ? PLAN : 'It took {{sum.result.values.total}}.'));
const cwd = mkdtempSync(join(tmpdir(), 'heddle-bench-'));
const server = startServer(cwd, model.url);
const exited = once(server, 'exit');
try {
  const url = await addressOf(server);
  const measured: NodeJS.MemoryUsage[] = [];
  const mib = (bytes: number): string => `${(bytes / 2 ** 20).toFixed(1)} MiB`;
  console.log(`Node ${process.versions.node}, ${availableParallelism()} cores, ${AT_ONCE} requests at once`);
  let started = 0;
  for (const total of TOTALS) {
    const client = async (): Promise<void> => {
      while (started < total) await oneRun(url, ++started);
    };
    await Promise.all(Array.from({ length: AT_ONCE }, client));
    const memory = await memoryOf(server);
    measured.push(memory);
    console.log(`After ${total} runs: heap ${mib(memory.heapUsed)}, resident ${mib(memory.rss)}`);
  }
  const ratio = (kind: 'heapUsed' | 'rss'): string =>
    (measured.at(-1)![kind] / measured[0]![kind]).toFixed(2);
  console.log(`Ratio: heap ${ratio('heapUsed')}, resident ${ratio('rss')}`);
} finally {
  server.kill('SIGKILL');
  await exited;
  rmSync(cwd, { recursive: true, force: true });
  await model.close();
}
