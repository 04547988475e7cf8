import { cpSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { readTurns } from '../../src/adapters/store/conversations.ts';
import { MemoryStore } from '../../src/adapters/store/memory.ts';
import { listRunIds } from '../../src/adapters/store/runs.ts';
import { openRecord } from '../../src/audit/record/open.ts';
import { verifyRecord } from '../../src/audit/verify/verify.ts';
import { openWorkspace } from '../../src/fabric/workspace.ts';
import { serve } from '../../src/serve.ts';
import { scriptedModel } from '../../src/testing.ts';
import { projectRoot, tempFolder } from '../support/files.ts';

const fixture = join(projectRoot, 'test/fixtures/format-1');

test.each(['last', 'run.heddle.zip'])('a later version opens and verifies format 1: %s', async (ref) => {
  const cwd = tempFolder();
  cpSync(fixture, cwd, { recursive: true });
  const at = { cwd, home: join(cwd, 'home'), env: {} };
  const record = openRecord(ref, at);
  // South: (5 + 7) × 4 = 48. North: (10 + 20) × 2.5 = 75.
  expect(record.outcome.answer.claims.map(({ value }) => value)).toEqual([48, 75]);

  // The version that made a run is held to its wording. If that is what differs, raise the package's version.
  const verification = await verifyRecord(record, await openWorkspace(at));
  expect(verification.problem).toBeNull();
  expect(verification.checked).toMatchObject({ steps: 2, model_calls: 3, earlier_runs: 1 });
});

test('its conversation can still be read', () => {
  const home = join(fixture, 'home');
  expect(readTurns(home, 'revenue').map(({ turn }) => turn.run_id)).toEqual(listRunIds(home));
});

test('its memory can still be read', async () => {
  const home = tempFolder();
  cpSync(join(fixture, 'home'), home, { recursive: true });
  const memory = new MemoryStore(home, { tenant: 'shop', conversation: 'revenue' });
  const recall = (store, holds) => memory.recall({ store, holds, scope: 'conversation' });
  expect((await recall('', 'state')).values).toEqual({ region: 'south' });
  expect((await recall('chat', 'window')).exchanges).toMatchObject([{ reply: 'Good day.' }]);

  const shelf = { store: 'notes', holds: 'documents', scope: 'tenant' };
  const search = { shelf, query: 'price', top_k: 1, threshold: 0 };
  expect(await memory.search(search)).toMatchObject([{ document: 'prices', score: 1 }]);
  // The stored vector is (3, 4), at cos = 3/5 to the x axis.
  const embedding = { model: 'small', vector: [1, 0] };
  expect(await memory.search({ ...search, embedding })).toMatchObject([{ score: 0.6 }]);
});

test('a later server lists its runs, replays their events, and goes on with a paused workflow', async () => {
  const cwd = tempFolder();
  cpSync(join(fixture, 'served'), cwd, { recursive: true });
  const at = { cwd, home: join(cwd, 'home'), env: {} };
  const server = await serve({ ...at, port: 0, workflows: ['refund.mjs'], model: scriptedModel([]) });
  onTestFinished(() => server.close());
  const { runs } = await (await fetch(`${server.url}/runs`)).json();
  expect(runs.map(({ status }) => status)).toEqual(['paused', 'ok']);
  const [workflow, pack] = runs.map(({ run_id: id }) => id);
  expect(await (await fetch(`${server.url}/runs/${pack}/events`)).text()).toContain('model_finished');

  const headers = { 'content-type': 'application/json' };
  const body = JSON.stringify({ answer: 100, wait: true });
  const answered = await fetch(`${server.url}/runs/${workflow}/answer`, { method: 'POST', headers, body });
  // 100 + 1 × 2 + 2 × 2. The model has no reply left, so the tool loop came from the journal.
  expect(await answered.json()).toMatchObject({ status: 'ok', output: 106 });

  const later = await openWorkspace(at);
  expect((await verifyRecord(openRecord(pack, at), later)).problem).toBeNull();
  const verification = await verifyRecord(openRecord(workflow, at), later, { program: 'refund.mjs' });
  expect(verification).toMatchObject({ problem: null, checked: { model_calls: 3 } });
});

test.each(['home', 'served/home'])('a record holds no path of the machine that made it: %s', (folder) => {
  const home = join(fixture, folder);
  const files = readdirSync(home, { recursive: true }).map((name) => join(home, name));
  const texts = files.filter((file) => statSync(file).isFile()).map((file) => readFileSync(file, 'utf8'));
  expect(texts.length).toBeGreaterThan(0);
  for (const text of texts)
    expect(text).not.toMatch(/fixtures|node_modules|["\s]\/(home|root|tmp|work|Users)\//);
});
