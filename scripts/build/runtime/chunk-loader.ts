// Ships beside the chunks that `link-chunks.ts` has made into scripts, and runs each of them once.
import { readFileSync } from 'node:fs';
import { createRequire, isBuiltin } from 'node:module';
import { sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { CodeCache } from './code-cache.ts';

/** A script is this function. Its parameters stand for `import`, `import()` and `import.meta`. */
type Chunk = (load: Load, importModule: (name: string) => Promise<unknown>, meta: { url: string }) => object;
type Load = (name: string) => object;

const FOLDER_URL = new URL('.', import.meta.url).href;
const FOLDER = fileURLToPath(FOLDER_URL);

const require = createRequire(import.meta.url);
const cache = new CodeCache(`${FOLDER}..${sep}.code-cache`);
const loaded = new Map<string, object>();

/** The exports of a script, by its file's name, or of one of Node's modules. */
export function load(name: string): object {
  const exports = loaded.get(name) ?? (isBuiltin(name) ? (require(name) as object) : run(name));
  loaded.set(name, exports);
  return exports;
}

/** For the command line. A library leaves its host's exit alone, and only reads the cache. */
export function saveCacheOnExit(): void {
  process.once('exit', () => cache.save());
}

function run(name: string): object {
  const url = FOLDER_URL + name;
  const chunk = cache.compile(name, readFileSync(FOLDER + name), url).runInThisContext() as Chunk;
  return chunk(load, (module) => import(module), { url });
}
