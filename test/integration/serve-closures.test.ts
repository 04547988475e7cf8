import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { testServer } from '../support/server.ts';

const FLOWS = `import { isMainThread } from 'node:worker_threads';
  import { ask, workflow, z } from 'heddle/builder';
  const careful = (read) => { try { return read(); } catch { return 'lost'; } };
  export const sums = workflow({ name: 'sums' })
    .step('a', () => [1]).step('b', (s) => s.a[0] + 1).step('c', () => 3).step('d', () => 4).step('e', () => 5)
    .step('all', (s) => careful(() => s.a[0] + s.b + s.c + s.d + s.e))
    .build();
  export const place = workflow({ name: 'place' }).step('where', () => (isMainThread ? 'server' : 'pool')).build();
  export const spins = workflow({ name: 'spins' })
    .step('spin', () => { for (;;); }, { onError: 'continue' })
    .step('next', ask('Go on?', { answer: z.boolean() }))
    .build();`;

const serving = (options) =>
  testServer(
    { 'flows.ts': FLOWS },
    { workflows: ['sums', 'place', 'spins'].map((name) => `flows.ts#${name}`), threads: 1, ...options },
  );
const run = async (server, target) => (await server.post('/runs', { target, wait: true })).body;
const verify = async (server, { run_id: id }) => (await server.post(`/runs/${id}/verify`)).body;

it("calls a module's closures in the pool, with the results that they read", async () => {
  const server = await serving();
  expect((await run(server, 'place')).output).toBe('pool');
  // The second run sends what the first one read.
  for (const result of [await run(server, 'sums'), await run(server, 'sums')]) {
    expect(result.output).toBe(1 + 2 + 3 + 4 + 5);
    expect(await verify(server, result)).toMatchObject({ ok: true, notes: [] });
  }
});

it('keeps to the code that it loaded when the module changes', async () => {
  const server = await serving();
  appendFileSync(join(server.cwd, 'flows.ts'), '\nexport const later = 1;');
  expect((await run(server, 'place')).output).toBe('server');
});

it('stops a closure that loops, and does not call it again to resume or verify', async () => {
  const server = await serving({ stepTimeoutMs: 3000 });
  const paused = await run(server, 'spins');
  expect(paused.steps[0].error.details[0].type).toBe('step_time_limit');
  const { body: result } = await server.post(`/runs/${paused.run_id}/answer`, { answer: true, wait: true });
  expect(result.output).toBe(true);
  expect(await verify(server, result)).toMatchObject({ ok: true });
});
