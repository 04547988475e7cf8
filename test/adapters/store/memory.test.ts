import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import Database from 'libsql';
import { expect, test } from 'vitest';
import { memoryFile } from '../../../src/adapters/store/memory-database.ts';
import { MemoryStore } from '../../../src/adapters/store/memory.ts';
import { projectRoot, tempFolder } from '../../support/files.ts';

const SHELF = { store: '', scope: 'conversation', holds: 'state' };

test('processes that make and share one database lose no write, and repeat none', async () => {
  const home = tempFolder();
  const module = pathToFileURL(join(projectRoot, 'src/adapters/store/memory.ts'));
  const script = `import { MemoryStore } from '${module}';
    const [home, name] = process.argv.slice(1);
    const store = new MemoryStore(home, { conversation: 'c' });
    for (let n = 0; n < 10; n++)
      for (const key of [name + n, 'both' + n]) await store.change(${JSON.stringify(SHELF)}, { append: key, to: 'keys' }, key);`;
  const args = ['--import', 'tsx', '--input-type=module', '-e', script, home];
  await Promise.all(
    ['a', 'b'].map((name) => promisify(execFile)(process.execPath, [...args, name], { cwd: projectRoot })),
  );

  const { keys } = (await new MemoryStore(home, { conversation: 'c' }).recall(SHELF)).values;
  expect([keys.length, new Set(keys).size]).toEqual([30, 30]);
});

test.each([
  ['a writer', 'BEGIN EXCLUSIVE'],
  ['a reader', 'BEGIN; SELECT * FROM entries'],
])('the process goes on while it waits for %s, and then writes once', async (_, holding) => {
  const home = tempFolder();
  const store = new MemoryStore(home, { conversation: 'c' });
  await store.change(SHELF, { append: 1, to: 'list' });
  const holder = new Database(memoryFile(home));
  holder.exec(holding);
  const waiting = [store.change(SHELF, { append: 2, to: 'list' }), store.recall(SHELF)];
  // Only this process can let go, so a wait that blocked it would end in memory_busy.
  await sleep(50);
  holder.exec('COMMIT');
  await Promise.all(waiting);
  expect((await store.recall(SHELF)).values).toEqual({ list: [1, 2] });
  holder.exec('BEGIN EXCLUSIVE; COMMIT');
});
