import { join, resolve } from 'node:path';
import { loadModule } from '../../adapters/code/load-module.ts';
import { isFile } from '../../adapters/specs/folders.ts';
import { prepareHome } from '../../adapters/store/home.ts';
import type { ToolFunction } from '../../core/contracts/program.ts';
import { FabricError } from '../../core/errors/fabric-error.ts';
import { isObject } from '../../core/values/json.ts';
import type { HostCode } from '../../formats/format.ts';
import type { Places } from '../programs/open-program.ts';

// The arguments are `never` so that a function may declare those that its document promises.
type HostFunctions = Readonly<Record<string, (args: never, context: Parameters<ToolFunction>[1]) => unknown>>;

/** What the host lends to a PromptPack or an org-chart. No record holds any of it. */
export interface HostOptions {
  /** Functions by name, or the path of a module whose named exports are tools, validators and evals. */
  tools?: HostFunctions | string | undefined;
  validators?: HostFunctions | undefined;
  evals?: HostFunctions | undefined;
  /** Lets an org-chart's `command` oracles run, with all of this process's rights. */
  allowCommands?: boolean | undefined;
}

/** With the module's file, if there is one. */
export async function loadHostCode(
  { cwd, home }: Places,
  { tools = {}, validators = {}, evals = {} }: HostOptions,
): Promise<{ code: HostCode; file?: string }> {
  if (typeof tools !== 'string') return { code: { tools, validators, evals } as HostCode };
  const file = resolve(cwd, tools);
  if (!/\.[cm]?[jt]s$/.test(file) || !isFile(file)) {
    const msg = `There is no TypeScript or JavaScript file ${JSON.stringify(tools)}.`;
    throw FabricError.of('usage', { loc: ['tools'], type: 'file_not_found', msg });
  }
  prepareHome(home);
  const { exports } = await loadModule(file, join(home, 'cache', 'code'));
  const shared = { ...functionsIn(exports.default), ...functionsIn({ ...exports, default: undefined }) };
  // An exported table keeps the kinds apart, and can hold names such as "look-up".
  const code = {
    tools: { ...shared, ...functionsIn(exports.tools) },
    validators: { ...shared, ...functionsIn(exports.validators), ...validators },
    evals: { ...shared, ...functionsIn(exports.evals), ...evals },
  };
  return { code: code as HostCode, file };
}

function functionsIn(table: unknown): HostFunctions {
  const entries: [string, unknown][] = isObject(table) ? Object.entries(table) : [];
  return Object.fromEntries(entries.filter(([, value]) => typeof value === 'function')) as HostFunctions;
}
