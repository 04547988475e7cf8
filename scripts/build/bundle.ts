import { chmodSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { build, type BuildOptions, type Metafile } from 'esbuild';
import { PACKAGE_DIR } from '../../src/adapters/code/installation.ts';
import { DEFINE_REQUIRE } from '../../src/adapters/code/source-graph.ts';
import { bundleLazyRequires } from './lazy-requires.ts';
import { CHUNK_FOLDER, importFromLoader, linkChunks, LOADER_FILE, prepend } from './link-chunks.ts';
import { CLI_ENTRY } from './sources.ts';

/**
 * Importing each of these from node_modules takes from 40 ms to over a second. They include every
 * library that computes, so the versions in the code hashes are the ones that run.
 * Users install one only if the published types or Temporal's workflow, compiled where it runs, import it.
 */
const BUNDLED =
  /^(@stdlib\/.*|commander|fflate|marked|mathjs|ml-matrix|re2js|string-width|wrap-ansi|yaml|zod)$/;

const LOADER_SOURCE = 'scripts/build/runtime/chunk-loader.ts';
const CLI_FILE = CLI_ENTRY.replace(/\.ts$/, '.js');

const OPTIONS = {
  absWorkingDir: PACKAGE_DIR,
  bundle: true,
  format: 'esm',
  platform: 'node',
  target: 'node20.19',
  legalComments: 'none',
  logLevel: 'error',
} satisfies BuildOptions;

/** Compiles `entries` into `out`, and returns the files whose code went in. */
export async function bundle(entries: string[], out: string): Promise<string[]> {
  const { metafile, outputFiles } = await build({
    ...OPTIONS,
    entryPoints: entries,
    outbase: '.',
    outdir: out,
    chunkNames: `${CHUNK_FOLDER}/[name]-[hash]`,
    splitting: true,
    external: installedDependencies().filter((name) => !BUNDLED.test(name)),
    plugins: [bundleLazyRequires(BUNDLED)],
    metafile: true,
    write: false,
  });
  refuseLazyCommonJs(metafile);
  const nameOf = (path: string): string => relative(out, path).split(sep).join('/');
  const files = await linkChunks(
    new Map(outputFiles.map(({ path, text }) => [nameOf(path), withRequire(text)])),
  );
  for (const [file, code] of files) {
    mkdirSync(dirname(join(out, file)), { recursive: true });
    writeFileSync(join(out, file), file === CLI_FILE ? withCacheSaving(code) : code);
  }
  if (files.has(CLI_FILE)) chmodSync(join(out, CLI_FILE), 0o755);
  await build({ ...OPTIONS, entryPoints: [LOADER_SOURCE], outfile: join(out, LOADER_FILE) });
  const inputs = Object.values(metafile.outputs).flatMap((output) => Object.keys(output.inputs));
  return inputs.map((file) => join(PACKAGE_DIR, file));
}

/** esbuild gives such an import only a default export, so it would work from source and fail once built. */
function refuseLazyCommonJs({ inputs, outputs }: Metafile): void {
  for (const { entryPoint } of Object.values(outputs))
    if (entryPoint && inputs[entryPoint]?.format === 'cjs')
      throw new Error(`${entryPoint} is CommonJS. Import it statically, in a module that is loaded lazily.`);
}

/** Only where it is used: a run loads over a hundred files, and each would pay for it. */
function withRequire(code: string): string {
  return /\brequire\b/.test(code) ? prepend(DEFINE_REQUIRE, code) : code;
}

function withCacheSaving(code: string): string {
  return prepend(`${importFromLoader('saveCacheOnExit', CLI_FILE)} saveCacheOnExit();`, code);
}

function installedDependencies(): string[] {
  const manifest = JSON.parse(readFileSync(join(PACKAGE_DIR, 'package.json'), 'utf8')) as Record<
    string,
    object
  >;
  return Object.keys({
    ...manifest.dependencies,
    ...manifest.optionalDependencies,
    ...manifest.peerDependencies,
  });
}
