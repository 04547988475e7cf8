// The built server's memory after 200 runs and after 2,000, each with its own data and question.
import { execFileSync, fork, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import type { RunResult } from '../../src/index.ts';
import type * as Testing from '../../src/testing.ts';
import { assertAgree } from '../harness/agreement.ts';
import { CHILD_ENV, newFolder, type Bench, type Case } from '../harness/bench.ts';
import { formatCount } from '../harness/table.ts';
import { cliOf } from '../harness/whole-process.ts';

const KINDS = [
  { kind: 'heapUsed', label: "main thread's heap" },
  { kind: 'rss', label: 'resident, with its child processes' },
] as const;
const PLAN = {
  objective: 'Add up the amounts',
  steps: [{ id: 'sum', component: 'aggregate', params: { measures: { total: 'sum(amount)' } } }],
};

export const serve: Case = {
  needs: [],
  onlyWhenNamed: true,
  async *rows(bench) {
    const clients = bench.quick ? 2 : 200;
    const model = await startModel(bench);
    const server = startServer(bench, model.url);
    const exited = once(server, 'exit');
    try {
      const url = await addressOf(server);
      const early = await memoryAfter(server, url, { clients, from: 0, to: clients });
      const late = await memoryAfter(server, url, { clients, from: clients, to: 10 * clients });
      for (const { kind, label } of KINDS) {
        const work = `A server after ${formatCount(10 * clients)} runs: ${label}`;
        yield { work, peer: `after ${clients}`, unit: 'bytes', ours: [late[kind]], theirs: [early[kind]] };
      }
    } finally {
      server.kill('SIGKILL');
      await exited;
      await model.close();
    }
  },
};

async function startModel({ project }: Bench): Promise<Testing.ScriptedServer> {
  const entry = createRequire(join(project, 'package.json')).resolve('heddle/testing');
  const { scriptedServer } = (await import(pathToFileURL(entry).href)) as typeof Testing;
  return scriptedServer(({ json }) => (json ? PLAN : 'It took {{sum.result.values.total}}.'));
}

function startServer(bench: Bench, modelUrl: string): ChildProcess {
  return fork(cliOf(bench), ['serve', '--port', '0'], {
    cwd: newFolder(bench),
    env: { ...CHILD_ENV, HEDDLE_BASE_URL: modelUrl },
    execArgv: ['--expose-gc', '--import', pathToFileURL(join(bench.project, 'serve-probe.js')).href],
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

async function memoryAfter(
  server: ChildProcess,
  url: string,
  { clients, from, to }: { clients: number; from: number; to: number },
): Promise<NodeJS.MemoryUsage> {
  let started = from;
  const client = async (): Promise<void> => {
    while (started < to) await oneRun(url, ++started);
  };
  await Promise.all(Array.from({ length: clients }, client));
  server.send('measure');
  const [memory] = (await once(server, 'message')) as [NodeJS.MemoryUsage];
  return { ...memory, rss: memory.rss + residentInChildren(server) };
}

function residentInChildren({ pid }: ChildProcess): number {
  return execFileSync('ps', ['-A', '-o', 'ppid=', '-o', 'rss='], { encoding: 'utf8' })
    .split('\n')
    .map((line) => line.trim().split(/\s+/).map(Number))
    .reduce((bytes, [parent, kib]) => (parent === pid ? bytes + kib! * 1024 : bytes), 0);
}

async function oneRun(url: string, n: number): Promise<void> {
  const csv = `amount\n${n}\n${2 * n}\n`;
  const { id } = await post<{ id: string }>(`${url}/inputs?name=shop${n}.csv`, 'text/csv', csv);
  const request = JSON.stringify({ question: `What did shop S${n} take?`, inputs: { data: id } });
  const { run_id: runId } = await post<{ run_id: string }>(`${url}/runs`, 'application/json', request);
  await (await fetch(`${url}/runs/${runId}/events`)).text();
  const { result } = (await (await fetch(`${url}/runs/${runId}`)).json()) as { result: RunResult };
  assertAgree(`shop ${n}`, [result.status, result.answer.claims[0]?.value], ['ok', 3 * n]);
}

async function post<Reply>(url: string, type: string, body: string): Promise<Reply> {
  const response = await fetch(url, { method: 'POST', headers: { 'content-type': type }, body });
  if (!response.ok) throw new Error(await response.text());
  return (await response.json()) as Reply;
}
