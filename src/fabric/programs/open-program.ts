import { isAbsolute, join, relative, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { hashModule, loadWorkflows, type WorkflowModule } from '../../adapters/code/load-workflows.ts';
import { isFile } from '../../adapters/specs/folders.ts';
import { prepareHome } from '../../adapters/store/home.ts';
import type { Program, ProgramSource } from '../../core/contracts/program.ts';
import { FabricError } from '../../core/errors/fabric-error.ts';
import { suggest } from '../../core/errors/suggest.ts';
import type { Workspace } from '../workspace.ts';

const MODULE_REF = /^(.+\.[cm]?[jt]s)(?:#([^#/\\]+))?$/s;

export type Places = Pick<Workspace, 'home' | 'cwd'>;

/** A program, and its module if that is known. */
export interface OpenProgram {
  program: Program;
  file?: string;
  source?: ProgramSource;
}

/** Picks an export when the reference names none. */
export type Chooser = (programs: ReadonlyMap<string, Program>) => string | undefined;

/** Whether a target is `FILE` or `FILE#export`, for a TypeScript or JavaScript file. */
export function isModuleRef(target: string): boolean {
  return MODULE_REF.test(target);
}

export async function openProgram(
  places: Places,
  given: Program | string,
  choose?: Chooser,
): Promise<OpenProgram> {
  if (typeof given !== 'string') return withOwnModule(places, given);
  const [, path = given, named] = MODULE_REF.exec(given) ?? [];
  const file = resolve(places.cwd, path);
  if (!isModuleRef(given) || !isFile(file)) {
    const msg = `There is no TypeScript or JavaScript file ${JSON.stringify(path)}.`;
    throw FabricError.of('usage', { type: 'file_not_found', msg });
  }
  prepareHome(places.home);
  const module = await loadWorkflows(file, join(places.home, 'cache', 'code'));
  const { programs, hash, wasStopped } = module;
  const name = named ?? choose?.(programs) ?? (programs.size === 1 ? [...programs.keys()][0]! : 'default');
  const program = programs.get(name);
  if (!program) throw noSuchExport(path, named, module);
  return {
    program,
    file,
    source: { module: portable(places, file), ...(!wasStopped && { export: name }), hash },
  };
}

/** The module is not imported to learn the export: it may be the very script that is waiting for this run. */
async function withOwnModule(places: Places, program: Program): Promise<OpenProgram> {
  const { module = '' } = program;
  const file = module.startsWith('file:') ? fileURLToPath(module) : module;
  if (!isAbsolute(file) || !isFile(file)) return { program };
  // An application may import in ways that cannot be followed, and its workflow still runs.
  const hash = await hashModule(file).catch(() => undefined);
  return { program, file, source: { module: portable(places, file), ...(hash && { hash }) } };
}

export function portable({ cwd }: Places, file: string): string {
  return relative(cwd, file).split(sep).join('/');
}

function noSuchExport(
  path: string,
  named: string | undefined,
  { programs, wasStopped }: WorkflowModule,
): FabricError {
  const names = [...programs.keys()];
  const refuse = (msg: string, hint?: string): FabricError =>
    FabricError.of('usage', { type: 'unknown_workflow', msg, hint });
  if (wasStopped) {
    const hint =
      'Export the workflow from a module that only defines it, and import that in the script. A script that resumes its own run gives `program`.';
    return refuse(`${path} starts a run as it loads, so its exports cannot be read.`, hint);
  }
  if (names.length === 0)
    return refuse(
      `${path} exports no workflow.`,
      'Export one made with heddle/builder, and end it with .build().',
    );
  if (named !== undefined) return refuse(`${path} exports no workflow "${named}".`, suggest(named, names));
  return refuse(
    `${path} exports several workflows: ${names.join(', ')}.`,
    `Name one, as in ${path}#${names[0]}.`,
  );
}
