import { AsyncLocalStorage } from 'node:async_hooks';
import { realpath } from 'node:fs/promises';
import type { Program } from '../../core/contracts/program.ts';
import { isObject } from '../../core/values/json.ts';
import { hashSources } from './code-hash.ts';
import { loadModule } from './load-module.ts';
import { scanSources } from './source-graph.ts';

export interface WorkflowModule {
  hash: string;
  /** By export. For a script that was stopped, the one that it was about to run, by its own name. */
  programs: ReadonlyMap<string, Program>;
  wasStopped: boolean;
}

const loading = new AsyncLocalStorage<(program: unknown) => void>();
/** A script that was stopped never finishes loading, so it cannot be imported twice. */
const modules = new Map<string, Promise<WorkflowModule>>();

export function isProgram(value: unknown): value is Program {
  return isObject(value) && isObject(value.tree) && isObject(value.functions) && isObject(value.tools);
}

/** Reads a module and what it imports, and runs none of it. */
export async function hashModule(file: string): Promise<string> {
  return hashSources(await scanSources(await realpath(file)));
}

export async function loadWorkflows(file: string, cacheDir: string): Promise<WorkflowModule> {
  const hash = await hashModule(file);
  const key = `${file} ${hash}`;
  const module = modules.get(key) ?? importUntilRun(file, cacheDir).then((found) => ({ ...found, hash }));
  modules.set(key, module);
  return module;
}

/**
 * A script may define a workflow and run it too. Loaded for its workflow, it must not start a second
 * run, so there it waits for ever. For any other caller this gives undefined.
 */
export function stopIfLoading(program: unknown): Promise<never> | undefined {
  const stop = loading.getStore();
  stop?.(program);
  return stop && new Promise(() => {});
}

function importUntilRun(file: string, cacheDir: string): Promise<Omit<WorkflowModule, 'hash'>> {
  return new Promise((resolve, reject) => {
    const stop = (program: unknown): void => {
      const programs = new Map(isProgram(program) ? [[program.name, program]] : []);
      // A script that does not wait for its run finishes loading first, and so keeps its exports.
      setImmediate(() => resolve({ programs, wasStopped: true }));
    };
    loading
      .run(stop, () => loadModule(file, cacheDir))
      .then(({ exports }) => {
        const found = Object.entries(exports).filter((entry): entry is [string, Program] =>
          isProgram(entry[1]),
        );
        resolve({ programs: new Map(found), wasStopped: false });
      }, reject);
  });
}
