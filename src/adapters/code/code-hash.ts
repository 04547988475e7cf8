import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { own } from '../../core/values/json.ts';
import { BUILT_IN_DIR, builtInFile, CODE_HASHES_FILE, IS_BUILT, PUBLIC_MODULES } from './installation.ts';
import { packageVersions } from './package-versions.ts';
import { scanSources, type SourceGraph } from './source-graph.ts';

/** A change to how runs are driven or tested is no change to a component's code. */
const HASHED_PART = new Map([
  ['src/index', 'src/pack-api'],
  ['src/builder', 'src/builder/workflow'],
  ['src/formats', 'src/pack-api'],
  ['src/serve', 'src/pack-api'],
  ['src/temporal', 'src/pack-api'],
  ['src/testing', 'src/pack-api'],
]);

const builtInHashes = new Map<string, Promise<string>>();
let recorded: Record<string, string> | undefined;

export function digest(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex');
}

/** Covers source texts, not compiled ones, so no tool's version and no folder's location enters it. */
export async function hashSources({ entry, files }: SourceGraph): Promise<string> {
  const nameOf = (file: string): string => relative(dirname(entry), file).split(sep).join('/');
  const sources = [...files].map(([file, { text }]) => `${nameOf(file)} ${digest(text)}`).sort();
  const outside = [...files.values()].flatMap(({ imports }) => imports.filter((file) => !files.has(file)));
  const heddle = [...PUBLIC_MODULES]
    .filter(([name, module]) => outside.includes(name) && builtInFile(module) !== entry)
    .map(([, module]) => builtInHash(module));
  return digest({ sources, packages: packageVersions(outside), heddle: await Promise.all(heddle) });
}

/** The build records these, so that a built Heddle needs neither its source nor esbuild for them. */
export function builtInHash(module: string): Promise<string> {
  const hash = builtInHashes.get(module) ?? findHash(module);
  builtInHashes.set(module, hash);
  return hash;
}

async function findHash(module: string): Promise<string> {
  if (!IS_BUILT) return hashSources(await scanSources(builtInFile(HASHED_PART.get(module) ?? module)));
  const file = join(BUILT_IN_DIR, CODE_HASHES_FILE);
  recorded ??= JSON.parse(readFileSync(file, 'utf8')) as Record<string, string>;
  const hash = own(recorded, module);
  if (hash === undefined) throw new Error(`${file} has no hash for ${module}. Build Heddle again.`);
  return hash;
}
