import { join } from 'node:path';
import { loadWorkflows } from '../../adapters/code/load-workflows.ts';
import type { Program } from '../../core/contracts/program.ts';
import type { Json } from '../../core/values/json.ts';
import { evaluateFunction } from '../../fabric/handlers/program-code.ts';
import type { Workshop } from '../../fabric/handlers/workshop.ts';
import type { ClosureReply, ClosureTask, WorkflowModule } from './closures.ts';

const programs = new Map<string, Promise<Program | undefined>>();

/** Calls a closure inside a thread. `kept` has the results that its run has sent here, by id. */
export async function callClosure(
  { spec, home, kept }: Pick<Workshop, 'spec'> & { home: string; kept: Map<number, Json | undefined> },
  { module, call, names, sent }: ClosureTask,
): Promise<ClosureReply> {
  for (const result of sent.values()) if ('value' in result && result.id) kept.set(result.id, result.value);
  const key = `${module.file}#${module.exported}`;
  if (!programs.has(key)) programs.set(key, load(module, home));
  const program = await programs.get(key);
  if (!program) return { type: 'unloadable' };
  let needed: string | undefined;
  const read = (name: string): Json | undefined => {
    const result = sent.get(name);
    if (result && 'value' in result) return result.value;
    if (result && kept.has(result.id)) return kept.get(result.id);
    if (!names.includes(name)) return undefined;
    needed ??= name;
    throw new Error(`The result "${name}" was not sent.`);
  };
  // The closure may have caught that error, and gone on to any end.
  try {
    const value = await evaluateFunction({ spec, program }, call, { names: () => names, read });
    if (needed === undefined) return { type: 'value', value };
  } catch (error) {
    if (needed === undefined) throw error;
  }
  return { type: 'needs', name: needed };
}

async function load({ file, exported, hash }: WorkflowModule, home: string): Promise<Program | undefined> {
  const loaded = await loadWorkflows(file, join(home, 'cache', 'code')).catch(() => undefined);
  return loaded?.hash === hash ? loaded.programs.get(exported) : undefined;
}
