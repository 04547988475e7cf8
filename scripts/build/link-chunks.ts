// Node's loader of ES modules takes about a millisecond a file, and cannot keep bytecode before Node 22.
// A command needs over a hundred chunks, so they become plain scripts for `runtime/chunk-loader.ts` to run.
// Entries stay ES modules, and so does a chunk that imports an installed package, which only Node can resolve.
import { isBuiltin } from 'node:module';
import { posix } from 'node:path';
import { init, parse, type ImportSpecifier } from 'es-module-lexer';

export const CHUNK_FOLDER = 'chunks';
export const LOADER_FILE = `${CHUNK_FOLDER}/loader.js`;

const NAMED_IMPORT = /^import\s*(?:\{([^}]*)\}\s*from\s*)?["'][^"']+["']$/;
const EXPORT_LIST = /^export \{([^}]*)\};\n?$(?![^])/m;
/** What the lexer gives in `d`, where an `import()` has the position of its bracket. */
const STATIC = -1;
const META = -2;

interface Module {
  file: string;
  code: string;
  imports: readonly ImportSpecifier[];
}

/** Takes and gives esbuild's output by file, each named from the build's folder with forward slashes. */
export async function linkChunks(files: ReadonlyMap<string, string>): Promise<Map<string, string>> {
  await init;
  const modules = [...files].map(([file, code]): Module => ({ file, code, imports: parse(code, file)[0] }));
  const scripts = findScripts(modules);
  return new Map(
    modules.map((module) => [module.file, (scripts.has(module.file) ? toScript : toModule)(module, scripts)]),
  );
}

export function importFromLoader(names: string, file: string): string {
  return `import { ${names} } from "./${posix.relative(posix.dirname(file), LOADER_FILE)}";`;
}

/** Puts a statement first, but for any `#!` line. */
export function prepend(statement: string, code: string): string {
  const start = code.startsWith('#!') ? code.indexOf('\n') + 1 : 0;
  return `${code.slice(0, start)}${statement}\n${code.slice(start)}`;
}

/** The chunks that import only each other and Node's own modules. */
function findScripts(modules: readonly Module[]): Set<string> {
  const scripts = new Set(
    modules.map(({ file }) => file).filter((file) => posix.dirname(file) === CHUNK_FOLDER),
  );
  for (let before = Infinity; scripts.size < before;) {
    before = scripts.size;
    for (const module of modules)
      if (module.imports.some((one) => one.d === STATIC && !loading(one, module, scripts)))
        scripts.delete(module.file);
  }
  return scripts;
}

function toModule(module: Module, scripts: ReadonlySet<string>): string {
  const code = rewrite(module, (one) => loading(one, module, scripts));
  return prepend(importFromLoader('load as __load', module.file), code);
}

function toScript(module: Module, scripts: ReadonlySet<string>): string {
  const code = rewrite(module, (one, text) => {
    return one.d === META ? '__meta' : (loading(one, module, scripts) ?? `__${text}`);
  });
  const body = code.replace(EXPORT_LIST, (_list, names: string) => {
    // esbuild assigns such a module's exports when it is first required, which is after they are copied.
    if (/\binit_/.test(names))
      throw new Error(
        `${module.file} shares an ES module that is required lazily. Require it in one file only.`,
      );
    return `return {${names.replace(/(\S+) as ([\w$]+)/g, '$2: $1')}};\n`;
  });
  return `(function (__load, __import, __meta) { "use strict"; ${body}return {};\n})\n`;
}

/** The code that does an import through the loader, if it can. It copies values, so no export may change. */
function loading(
  one: ImportSpecifier,
  { file, code }: Module,
  scripts: ReadonlySet<string>,
): string | undefined {
  if (one.n === undefined) return undefined;
  const target = one.n.startsWith('.') ? posix.join(posix.dirname(file), one.n) : '';
  if (one.d !== STATIC)
    return scripts.has(target) ? `Promise.resolve("${posix.basename(target)}").then(__load)` : undefined;
  if (!scripts.has(target) && !isBuiltin(one.n)) return undefined;
  const statement = code.slice(one.ss, one.se);
  const named = NAMED_IMPORT.exec(statement);
  if (!named) throw new Error(`${file} has \`${statement}\`. Import what is needed by name.`);
  const call = `__load("${target ? posix.basename(target) : one.n}")`;
  return named[1] ? `const {${named[1].replace(/(\S+) as /g, '$1: ')}} = ${call}` : call;
}

function rewrite(
  { code, imports }: Module,
  replace: (one: ImportSpecifier, text: string) => string | undefined,
): string {
  let result = '';
  let done = 0;
  for (const one of imports) {
    const text = code.slice(one.ss, one.se);
    result += code.slice(done, one.ss) + (replace(one, text) ?? text);
    done = one.se;
  }
  return result + code.slice(done);
}
