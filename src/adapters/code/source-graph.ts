import { readFile } from 'node:fs/promises';
import { isBuiltin } from 'node:module';
import { dirname, extname, isAbsolute, resolve, sep } from 'node:path';
import type { BuildFailure, BuildOptions, Loader, Message, Metafile, Plugin } from 'esbuild';
import { type ErrorDetail, FabricError } from '../../core/errors/fabric-error.ts';
import { suggest } from '../../core/errors/suggest.ts';
import { PUBLIC_MODULES } from './installation.ts';

interface SourceFile {
  /** With line feeds only and no byte-order mark. */
  text: string;
  isEsModule: boolean;
  /** The files that it imports. Node's and Heddle's own modules keep their names. */
  imports: readonly string[];
}

/** A module and the source files that it reaches. It stops at Heddle and at installed packages. */
export interface SourceGraph {
  entry: string;
  files: ReadonlyMap<string, SourceFile>;
}

/** CommonJS files are bundled into ES modules, which have no `require` of their own. */
export const DEFINE_REQUIRE =
  "import { createRequire as __createRequire } from 'node:module'; const require = __createRequire(import.meta.url);";

export const ESBUILD_OPTIONS = {
  bundle: true,
  write: false,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  logLevel: 'silent',
  banner: { js: DEFINE_REQUIRE },
  // These three make imports resolve as Node resolves them, whatever project surrounds the pack.
  tsconfigRaw: {},
  mainFields: ['main'],
  conditions: [],
} satisfies BuildOptions;

export const SOURCE_FILE = /\.([cm]?[jt]s|json)$/;

export function loaderOf(file: string): Loader {
  if (file.endsWith('.json')) return 'json';
  return extname(file).endsWith('ts') ? 'ts' : 'js';
}

/** Follows every import of `entry`, which must be a real path. Reports all faults in the source at once. */
export async function scanSources(entry: string): Promise<SourceGraph> {
  const { build } = await import('esbuild');
  const folder = dirname(entry);
  const texts = new Map<string, string>();
  try {
    const { metafile } = await build({
      ...ESBUILD_OPTIONS,
      entryPoints: [entry],
      absWorkingDir: folder,
      metafile: true,
      plugins: [stopAtPackages(), keepTexts(texts)],
      // What a computed import loads can't be known, so the code hash could not cover it.
      logOverride: { 'unsupported-dynamic-import': 'error', 'unsupported-require-call': 'error' },
    });
    return { entry, files: await sourceFiles(metafile, folder, texts) };
  } catch (error) {
    const messages = (error as Partial<BuildFailure>).errors;
    if (!messages) throw error;
    const details = messages.map((message) => detailOf(message, entry));
    throw new FabricError('spec', 'The code could not be compiled.', details, { cause: error });
  }
}

/** `file` and every source file that it reaches. */
export function reachedFrom(file: string, { files }: SourceGraph): string[] {
  const reached = new Set([file]);
  for (const importer of reached)
    for (const target of files.get(importer)!.imports) if (files.has(target)) reached.add(target);
  return [...reached];
}

function stopAtPackages(): Plugin {
  const asked = Symbol('asked');
  return {
    name: 'stop-at-packages',
    setup(build) {
      build.onResolve({ filter: /^[^.#]/ }, async ({ path, kind, resolveDir, pluginData }) => {
        if (pluginData === asked || isAbsolute(path)) return undefined;
        if (isBuiltin(path) || PUBLIC_MODULES.has(path)) return { external: true };
        if (path.startsWith('heddle/')) return unresolved(path, suggest(path, PUBLIC_MODULES.keys()));
        const found = await build.resolve(path, { kind, resolveDir, pluginData: asked });
        if (found.errors.length > 0) return unresolved(path, "Install it with npm in the pack's folder.");
        return isInstalledScript(found.path) ? { path: found.path, external: true } : undefined;
      });
    },
  };
}

function unresolved(path: string, hint = ''): { errors: Partial<Message>[] } {
  return { errors: [{ text: `Could not find "${path}"`, detail: hint }] };
}

// A linked package changes without a new version, and Node can't run TypeScript: both count as source.
export function isInstalledScript(file: string): boolean {
  return file.split(sep).includes('node_modules') && /\.([cm]?js|node)$/.test(file);
}

// The texts that are hashed are then the ones that run, even if a file is saved in between.
function keepTexts(texts: Map<string, string>): Plugin {
  return {
    name: 'keep-texts',
    setup(build) {
      build.onLoad({ filter: SOURCE_FILE }, async ({ path }) => {
        const contents = await readSource(path);
        texts.set(path, contents);
        return { contents, loader: loaderOf(path) };
      });
    },
  };
}

async function readSource(file: string): Promise<string> {
  return (await readFile(file, 'utf8')).replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
}

async function sourceFiles(
  { inputs }: Metafile,
  folder: string,
  texts: ReadonlyMap<string, string>,
): Promise<Map<string, SourceFile>> {
  // The metafile adds import attributes to a file's name, as in `a.json with { type: 'json' }`.
  const fileOf = (name: string): string => resolve(folder, name.replace(/ with \{.*\}$/, ''));
  const files = new Map<string, SourceFile>();
  for (const [name, { format, imports }] of Object.entries(inputs)) {
    const file = fileOf(name);
    const targets = imports.map(({ path, external }) => (external ? path : fileOf(path)));
    const text = texts.get(file) ?? (await readSource(file));
    files.set(file, { text, isEsModule: format === 'esm', imports: targets });
  }
  return files;
}

function detailOf({ id, text, detail, location }: Message, entry: string): ErrorDetail {
  const computed = id.startsWith('unsupported-');
  return {
    loc: [],
    type: 'invalid_code',
    msg: computed ? 'This import is computed, so the code hash could not cover it.' : `${text}.`,
    hint: computed ? 'Write the path out.' : typeof detail === 'string' ? detail : undefined,
    file: location ? resolve(dirname(entry), location.file) : entry,
    ...(location && { line: location.line, column: location.column + 1 }),
  };
}
