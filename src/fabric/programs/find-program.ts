import { linkedWorkflow } from '../../adapters/store/workflow-link.ts';
import type { Program } from '../../core/contracts/program.ts';
import type { TreeTarget } from '../../core/contracts/run.ts';
import type { ErrorDetail } from '../../core/errors/fabric-error.ts';
import { firstDifference, own, type Json } from '../../core/values/json.ts';
import { formatKeyPath } from '../../core/values/key-path.ts';
import type { Workspace } from '../workspace.ts';
import { openProgram, type OpenProgram } from './open-program.ts';

export interface Host extends Pick<Workspace, 'home' | 'cwd' | 'workflows'> {
  /** If given, the only files that a run's link to its module may lead to. */
  modules?: readonly string[] | undefined;
}

export interface Lookup {
  target: TreeTarget;
  /** What the caller named. */
  given?: Program | string | undefined;
  /** Set for a run that is kept in the host's own home, and never for one read from a bundle. */
  ownRunId?: string | undefined;
}

/** A stored run's program: the one named, else one of the host's, else that of the module it ran from here. */
export async function findProgram(
  host: Host,
  { target, given, ownRunId }: Lookup,
): Promise<OpenProgram | undefined> {
  const found =
    given ??
    bestMatch(target, host.workflows.entries())?.[1] ??
    (ownRunId === undefined ? undefined : linkedModule(host, ownRunId));
  if (found === undefined) return undefined;
  return openProgram(host, found, (programs) => {
    const recorded = target.source?.export;
    return recorded !== undefined && programs.has(recorded) ? recorded : bestMatch(target, programs)?.[0];
  });
}

function linkedModule(host: Host, runId: string): string | undefined {
  const file = linkedWorkflow(host, runId);
  return file !== undefined && host.modules?.includes(file) === false ? undefined : file;
}

/** A host may keep several versions of a workflow under one name. */
function bestMatch<Key>(target: TreeTarget, programs: Iterable<[Key, Program]>): [Key, Program] | undefined {
  const named = [...programs].filter(([, { name }]) => name === target.name);
  return named.find(([, program]) => !changeIn(target, program)) ?? named[0];
}

/** How a program differs from the one that a run recorded, as a sentence. */
export function changeIn(target: TreeTarget, program: Program): string | undefined {
  const subject = describeWorkflow(target);
  if (target.name !== undefined && program.name !== target.name)
    return `The run is of ${subject}, and this is "${program.name}".`;
  const text = JSON.stringify(program.tree);
  const keys = text !== JSON.stringify(target.tree) && firstDifference(target.tree, JSON.parse(text) as Json);
  if (keys) return `The steps of ${subject} are not those of the run: they differ at ${formatKeyPath(keys)}.`;
  const lost =
    target.code?.functions.find((name) => !own(program.functions, name)) ??
    target.code?.tools.find((name) => !own(program.tools, name));
  return lost === undefined ? undefined : `The run calls "${lost}", which ${subject} no longer has.`;
}

export function describeWorkflow({ name }: TreeTarget): string {
  return name === undefined ? 'the workflow' : `the workflow "${name}"`;
}

export function missingProgram(target: TreeTarget): ErrorDetail {
  const origin = target.source ? ` It ran from ${JSON.stringify(target.source.module)}.` : '';
  return {
    loc: [],
    type: 'missing_code',
    msg: `The run needs the code of ${describeWorkflow(target)}.${origin}`,
    hint: 'Loading a module runs it, so a record never chooses one. Name a file that you trust with --workflow FILE, or in the library give `program`.',
  };
}
