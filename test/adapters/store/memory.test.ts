import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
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
