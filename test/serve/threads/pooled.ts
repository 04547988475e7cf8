import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { vi } from 'vitest';
import { fabricOf } from '../../../src/fabric/fabric.ts';
import { openWorkspace } from '../../../src/fabric/workspace.ts';
import { openPool } from '../../../src/serve/threads/pool.ts';
import { skill, testFabric } from '../../support/fabric.ts';
import { projectRoot } from '../../support/files.ts';

const BUILT_ENTRY = join(projectRoot, 'dist/src/serve/threads/worker.js');

/** `act` writes `mark` when it starts, waits until the file `until` exists, then misbehaves as `how` says. */
const ACT = `import { existsSync, writeFileSync } from 'node:fs';
  const never = new Promise(() => {});
  const ways = {
    loop() { for (;;); },
    hang: () => never,
    exit: () => process.exit(3),
    hoard() { for (const kept = []; ; ) kept.push(Array.from({ length: 10_000 }, () => ({}))); },
    leap: () => new Array(30_000_000).fill(0.5).map(() => ({})),
    throwLater() { setTimeout(() => { throw new Error('Too late.'); }); return never; },
    rejectLater() { Promise.reject(new Error('Unheard.')); return never; },
  };
  export default async ({ params: { how, mark, until } }) => {
    if (mark) writeFileSync(mark, '');
    while (until && !existsSync(until)) await new Promise((done) => setTimeout(done, 100));
    await ways[how]?.();
    return { result: { how } };
  };`;

/** `pay` notes each key that it is called with, then waits until the file that it is told of exists. */
const PACK = `import { appendFileSync, existsSync } from 'node:fs';
  export default {
    readers: { fatal: { extensions: ['.fatal'], read: () => process.exit(4) },
      endless: { extensions: ['.endless'], read() { appendFileSync(new URL('../reads', import.meta.url), ''); for (;;); } } },
    functions: { async pay({ instruction: file, idempotencyKey }) {
      appendFileSync(file + '.keys', idempotencyKey + '\\n');
      while (!existsSync(file)) await new Promise((done) => setTimeout(done, 100));
      return 'paid';
    } },
  };`;

const text = { type: 'string', default: '' };

const FILES = {
  'fabric.md': '---\nroot: analyst\npacks: [./own]\n---\n',
  'own/pack.mjs': PACK,
  'own/agents/payer/AGENT.md': '---\nname: payer\nkind: function\nfunction: pay\ndescription: Pays.\n---\n',
  ...skill(
    'fetch',
    { reads: true },
    {
      code: `export const read = () => 'found';
    export default ({ context }) => ({ result: { text: context.read } });`,
    },
  ),
  ...skill('act', { params: { how: text, mark: text, until: text } }, { code: ACT }),
};

/** One fabric twice: `embedded`, and with its work in a pool. */
export async function pooledFabric({ fromSource = false, ...options }, atEnd) {
  const embedded = await testFabric(FILES, {}, atEnd);
  const { cwd } = embedded;
  const pool = openPool({ cwd, env: {} }, options, fromSource ? undefined : BUILT_ENTRY);
  atEnd(() => pool.close());
  const workspace = { ...(await openWorkspace({ cwd, env: {} })), delegate: pool.delegate };
  const at = (name) => join(cwd, name);
  return {
    ...fabricOf(workspace),
    embedded,
    pool,
    at,
    appears: (name) => vi.waitUntil(() => existsSync(at(name)), { timeout: 50_000, interval: 10 }),
    linesOf: (name) => readFileSync(at(name), 'utf8').trim().split('\n'),
  };
}
