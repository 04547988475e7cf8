import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { isFolder } from '../adapters/specs/folders.ts';
import { FabricError } from '../core/errors/fabric-error.ts';
import { isUnder } from '../fabric/handlers/paths.ts';
import { portable } from '../fabric/programs/open-program.ts';
import type { Workspace } from '../fabric/workspace.ts';

/** The limit is part of each run's record, so it holds in a thread, on a worker and after a resume. */
export function confined(workspace: Workspace, given: readonly string[]): Workspace {
  const { specs } = workspace;
  const roots = given.map((root) => checkedRoot(workspace, root));
  const spec = { ...specs.spec, confined_to: roots.map((root) => portable(workspace, root) || '.') };
  return { ...workspace, specs: { ...specs, roots, spec } };
}

function checkedRoot({ cwd, specs }: Workspace, given: string): string {
  const root = resolve(cwd, given);
  const refuse = (type: string, why: string, hint?: string): FabricError =>
    FabricError.of('usage', { loc: ['roots'], type, msg: `${JSON.stringify(given)} ${why}.`, hint });
  if (!isFolder(root)) throw refuse('file_not_found', 'is not a folder');
  const real = realpathSync(root);
  if (specs.roots.filter(isFolder).some((outer) => isUnder(realpathSync(outer), real))) return root;
  throw refuse('path_not_allowed', "is outside the fabric's roots", 'Add it to `roots` in fabric.md too.');
}
