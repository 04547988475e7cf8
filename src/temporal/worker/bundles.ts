import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { bundleWorkflowCode, DefaultLogger } from '@temporalio/worker';
import { build, type BuildOptions, type Plugin } from 'esbuild';
import { PACKAGE_DIR } from '../../adapters/code/installation.ts';
import { writeAtomically } from '../../adapters/store/files.ts';
import { sha256 } from '../../adapters/store/hash.ts';

// The SDK takes only a bundle of its own version, so these are made from the source where it is installed.
const SOURCE = join(PACKAGE_DIR, 'src', 'temporal');
const MANIFEST = join(PACKAGE_DIR, 'package.json');
const SANDBOX_SDK = ['@temporalio/common', '@temporalio/workflow'];
const locate = createRequire(MANIFEST).resolve;

/** Leaves out each module of which nothing is used, and with it those of Node. */
const FOR_SANDBOX: Plugin = {
  name: 'for-sandbox',
  setup(bundler) {
    bundler.onResolve({ filter: /^\..*\.ts$/ }, ({ resolveDir, path }) => ({
      path: resolve(resolveDir, path),
      sideEffects: false,
    }));
    bundler.onResolve({ filter: /^node:/ }, ({ path }) => ({ path, external: true, sideEffects: false }));
  },
};

/** The SDK stays apart, named by its path, since the result is loaded from elsewhere. */
const SDK_BY_PATH: Plugin = {
  name: 'sdk-by-path',
  setup(bundler) {
    bundler.onResolve({ filter: /^@temporalio\// }, ({ path }) => ({ path: locate(path), external: true }));
  },
};

async function compile(entry: string, options: BuildOptions): Promise<string> {
  const { outputFiles } = await build({
    entryPoints: [join(SOURCE, entry)],
    absWorkingDir: PACKAGE_DIR,
    bundle: true,
    format: 'cjs',
    target: 'node20.19',
    logLevel: 'silent',
    ...options,
    write: false,
  });
  return outputFiles[0]!.text;
}

export function pulseCode(): Promise<string> {
  return compile('worker/pulse-thread.ts', { platform: 'node', plugins: [SDK_BY_PATH] });
}

/** The SDK's bundler takes seconds, so its work is kept. */
export async function workflowCode(home: string): Promise<string> {
  const compiled = await compile('workflow/heddle-run.ts', {
    plugins: [FOR_SANDBOX],
    external: SANDBOX_SDK,
    minifyWhitespace: true,
  });
  const sdk = readFileSync(locate('@temporalio/worker/package.json'), 'utf8');
  const stem = join(home, 'cache', 'code', `workflow-${sha256(sdk + compiled)}`);
  if (existsSync(`${stem}.bundle`)) return readFileSync(`${stem}.bundle`, 'utf8');
  const code = await bundleForSdk(compiled, stem);
  writeAtomically(`${stem}.bundle`, [Buffer.from(code)]);
  return code;
}

/** Parsing the workflow would take most of webpack's time, so a few lines that it does parse lend it the SDK. */
async function bundleForSdk(compiled: string, stem: string): Promise<string> {
  const [body, entry] = [`${stem}.body.cjs`, `${stem}.cjs`];
  const lent = SANDBOX_SDK.map((name) => `'${name}': require('${name}')`).join(', ');
  const linking = `require(${JSON.stringify(body)})(module, (name) => ({ ${lent} })[name]);`;
  writeAtomically(body, [Buffer.from(`module.exports = function (module, require) {\n${compiled}\n};`)]);
  writeAtomically(entry, [Buffer.from(linking)]);
  const installedIn = resolve(locate('@temporalio/workflow/package.json'), '../../..');
  const { code } = await bundleWorkflowCode({
    workflowsPath: entry,
    logger: new DefaultLogger('ERROR'),
    webpackConfigHook: (config) => ({
      ...config,
      devtool: 'inline-nosources-cheap-source-map',
      module: { ...config.module, rules: [], noParse: /\.body\.cjs$/ },
      resolve: { ...config.resolve, modules: [...(config.resolve?.modules ?? []), installedIn] },
    }),
  });
  return code;
}
