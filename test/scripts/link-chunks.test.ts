import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { expect, test } from 'vitest';
import { linkChunks, LOADER_FILE } from '../../scripts/build/link-chunks.ts';
import { projectRoot, tempFolder } from '../support/files.ts';

const FILES = {
  'main.js': `import { saveCacheOnExit } from "./chunks/loader.js";
import { token, word as said } from "./chunks/shared.js";
saveCacheOnExit();
const { seen, name } = await import("./chunks/lazy.js");
console.log(said, name, (await seen()) === token);
`,
  'chunks/shared.js': 'var token = {};\nvar text = "one";\nexport {\n  token,\n  text as word\n};\n',
  'chunks/lazy.js': `import { basename } from "node:path";
var name = basename(import.meta.url);
var seen = async () => (await import("./outer.js")).token;
export {
  name,
  seen
};
`,
  'chunks/outer.js': 'import "./user.js";\nimport { token } from "./shared.js";\nexport {\n  token\n};\n',
  'chunks/user.js': 'import "installed";\n',
};

async function built(files = {}) {
  const linked = await linkChunks(new Map(Object.entries(FILES)));
  const dir = tempFolder({
    ...Object.fromEntries(linked),
    ...files,
    'package.json': '{"type": "module"}',
    'node_modules/installed/index.js': '',
  });
  const entryPoints = [join(projectRoot, 'scripts/build/runtime/chunk-loader.ts')];
  buildSync({ entryPoints, bundle: true, format: 'esm', platform: 'node', outfile: join(dir, LOADER_FILE) });
  return { dir, run: () => execFileSync(process.execPath, [join(dir, 'main.js')], { encoding: 'utf8' }) };
}

test('scripts and modules share one copy, and stale or damaged bytecode never runs', async () => {
  const { dir, run } = await built();
  expect(run()).toBe('one lazy.js true\n');

  // Of the same length, which is all that V8 itself compares.
  const shared = join(dir, 'chunks/shared.js');
  writeFileSync(shared, readFileSync(shared, 'utf8').replace('"one"', '"two"'));
  expect(run()).toBe('two lazy.js true\n');

  const cache = join(dir, '.code-cache', readdirSync(join(dir, '.code-cache'))[0]);
  writeFileSync(cache, readFileSync(cache, 'latin1').replaceAll('two', 'six'), 'latin1');
  expect(run()).toBe('two lazy.js true\n');
});

test('it runs where the cache cannot be written', async () => {
  const { run } = await built({ '.code-cache': 'a file in the way' });
  expect(run()).toBe('one lazy.js true\n');
});

test.each([
  ['import fs from "node:fs";\n', /by name/],
  ['var init_a = 1;\nexport {\n  init_a\n};\n', /required lazily/],
])('the build refuses what a script cannot do: %j', async (code, message) => {
  await expect(linkChunks(new Map([['chunks/a.js', code]]))).rejects.toThrow(message);
});
