import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const thisFile = fileURLToPath(import.meta.url);

/** False under vitest or tsx, which run the TypeScript source. */
export const IS_BUILT = !thisFile.endsWith('.ts');

/** The folder of Heddle's package.json: a checkout, or an installed package. */
export const PACKAGE_DIR = packageAround(thisFile);

/** Holds the built-in `fabric.md`, `config/`, `skills/` and `domains/`. */
export const BUILT_IN_DIR = IS_BUILT ? join(PACKAGE_DIR, 'dist') : PACKAGE_DIR;

export const HEDDLE_VERSION = (
  JSON.parse(readFileSync(join(PACKAGE_DIR, 'package.json'), 'utf8')) as { version: string }
).version;

/** What a pack may import, and the module behind each name. */
export const PUBLIC_MODULES: ReadonlyMap<string, string> = new Map([
  ['heddle', 'src/index'],
  ['heddle/builder', 'src/builder'],
  ['heddle/formats', 'src/formats'],
  ['heddle/table', 'domains/table/index'],
  ['heddle/testing', 'src/testing'],
]);

export const CORE_PACK_MODULE = 'src/adapters/code/core-pack/pack';

/** Its code hash tells whether a skill that was parsed earlier would parse the same now. */
export const SPEC_READER_MODULE = 'src/adapters/specs/spec-reader';

/** Written by the build: each built-in module's code hash. */
export const CODE_HASHES_FILE = 'code-hashes.json';

/** The file of a built-in module, which is named by its path without an extension. */
export function builtInFile(module: string): string {
  return join(BUILT_IN_DIR, `${module}${IS_BUILT ? '.js' : '.ts'}`);
}

// The bundler decides how deep in `dist/` this code lands, so the depth can't be written down.
function packageAround(path: string): string {
  const folder = dirname(path);
  if (folder === path) throw new Error(`Heddle's package.json was not found above ${thisFile}.`);
  return existsSync(join(folder, 'package.json')) ? folder : packageAround(folder);
}
