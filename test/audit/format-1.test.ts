import { cpSync, existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readTurns } from '../../src/adapters/store/conversations.ts';
import { memoryFile } from '../../src/adapters/store/memory-database.ts';
import { MemoryStore } from '../../src/adapters/store/memory.ts';
import { listRunIds } from '../../src/adapters/store/runs.ts';
import { openRecord } from '../../src/audit/record/open.ts';
import { verifyRecord } from '../../src/audit/verify/verify.ts';
import { openWorkspace } from '../../src/fabric/workspace.ts';
import { projectRoot, tempFolder } from '../support/files.ts';

const fixture = join(projectRoot, 'test/fixtures/format-1');

test.each(['last', 'run.heddle.zip'])('a later version opens and verifies format 1: %s', async (ref) => {
  const cwd = tempFolder();
  cpSync(fixture, cwd, { recursive: true });
  const at = { cwd, home: join(cwd, 'home'), env: {} };
  const record = openRecord(ref, at);
  // South: (5 + 7) × 4 = 48. North: (10 + 20) × 2.5 = 75.
  expect(record.outcome.answer.claims.map(({ value }) => value)).toEqual([48, 75]);

  // Between releases the wording moves on while the version number does not.
  const verification = await verifyRecord(record, { ...(await openWorkspace(at)), version: 'later' });
  expect(verification.problem).toBeNull();
  expect(verification.checked).toMatchObject({ steps: 2, model_calls: 3, earlier_runs: 1 });
});

test('its conversation can still be read', () => {
  const home = join(fixture, 'home');
  expect(readTurns(home, 'revenue').map(({ turn }) => turn.run_id)).toEqual(listRunIds(home));
});

test.runIf(existsSync(memoryFile(join(fixture, 'home'))))('its memory can still be read', async () => {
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

test('a record holds no path of the machine that made it', () => {
  const home = join(fixture, 'home');
  const files = readdirSync(home, { recursive: true }).map((name) => join(home, name));
  const texts = files.filter((file) => statSync(file).isFile()).map((file) => readFileSync(file, 'utf8'));
  expect(texts.length).toBeGreaterThan(0);
  for (const text of texts)
    expect(text).not.toMatch(/fixtures|node_modules|["\s]\/(home|root|tmp|work|Users)\//);
});
