import { chmodSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { build, type Metafile } from 'esbuild';
import { PACKAGE_DIR } from '../../src/adapters/code/installation.ts';
import { DEFINE_REQUIRE } from '../../src/adapters/code/source-graph.ts';
import { CLI_ENTRY } from './sources.ts';

/**
 * Importing each of these from node_modules takes from 40 ms to over a second. They include every
 * library that computes, so the versions in the code hashes are the ones that run.
 */
const BUNDLED =
  /^(@stdlib\/.*|arquero|commander|gray-matter|marked|mathjs|ml-matrix|re2js|string-width|wrap-ansi|yaml|zod)$/;

/** Compiles `entries` into `out`, and returns the files whose code went in. */
export async function bundle(entries: string[], out: string): Promise<string[]> {
  const { metafile } = await build({
    entryPoints: entries,
    absWorkingDir: PACKAGE_DIR,
    outbase: '.',
    outdir: out,
    chunkNames: 'chunks/[name]-[hash]',
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20.19',
    external: installedDependencies().filter((name) => !BUNDLED.test(name)),
    legalComments: 'none',
    metafile: true,
    logLevel: 'error',
  });
  refuseLazyCommonJs(metafile);
  for (const file of Object.keys(metafile.outputs)) defineRequire(resolve(PACKAGE_DIR, file));
  if (entries.includes(CLI_ENTRY)) makeExecutable(join(out, CLI_ENTRY.replace(/\.ts$/, '.js')));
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
function defineRequire(file: string): void {
  const code = readFileSync(file, 'utf8');
  if (!/\brequire\b/.test(code)) return;
  const start = code.startsWith('#!') ? code.indexOf('\n') + 1 : 0;
  writeFileSync(file, `${code.slice(0, start)}${DEFINE_REQUIRE}\n${code.slice(start)}`);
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

function makeExecutable(file: string): void {
  const code = readFileSync(file, 'utf8');
  if (!code.startsWith('#!')) writeFileSync(file, `#!/usr/bin/env node\n${code}`);
  chmodSync(file, 0o755);
}
