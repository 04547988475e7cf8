import { statSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { FabricError } from '../../core/errors/fabric-error.ts';
import { commonRoots, isUnder, realPath } from '../../fabric/handlers/paths.ts';
import { readInput } from '../../fabric/inputs.ts';
import type { Workspace } from '../../fabric/workspace.ts';

/** A workspace as a client may use it. Relative paths start at its `cwd`. */
export interface Confined extends Workspace {
  /** Real paths. */
  roots: readonly string[];
}

/** The real paths of the folders that the operator allows. */
export function allowedRoots(given: readonly string[], cwd: string): string[] {
  return (given.length > 0 ? given : ['.']).map((folder) => {
    const real = realPath(resolve(cwd, folder));
    if (statSync(real, { throwIfNoEntry: false })?.isDirectory()) return real;
    const msg = `The root ${JSON.stringify(folder)} is not a folder.`;
    throw FabricError.of('usage', { type: 'file_not_found', msg });
  });
}

/** Holds a component's path params to `roots` too, and to the fabric's own if it declares any. */
export function confine(workspace: Workspace, roots: readonly string[]): Confined {
  const { specs, cwd } = workspace;
  const isInside = roots.some((root) => isUnder(root, realPath(cwd)));
  return {
    ...workspace,
    roots,
    cwd: isInside ? cwd : (roots[0] ?? cwd),
    specs: { ...specs, roots: specs.declaresRoots ? commonRoots(roots, specs.roots) : [...roots] },
  };
}

export function rootsHint(roots: readonly string[]): string {
  return roots.length > 0
    ? `Use a path under ${roots.join(' or ')}.`
    : 'No folder is allowed, since the roots have none in common.';
}

/** The real path of a file that the client may name. That, not the name, is what must be opened. */
export function admitPath({ cwd, home, roots }: Confined, path: string): string {
  const real = realPath(resolve(cwd, path));
  const refusal = (where: string): FabricError => {
    const msg = `${JSON.stringify(path)} is ${where}.`;
    return FabricError.of('usage', { type: 'path_not_allowed', msg, hint: rootsHint(roots) });
  };
  if (path.includes('\0')) throw refusal('not a path');
  if (!roots.some((root) => isUnder(root, real))) throw refusal('outside the allowed folders');
  // The store holds copies of files from anywhere.
  if (isUnder(realPath(home), real)) throw refusal("in Heddle's own store");
  if (isEndless(real)) throw refusal('not a regular file');
  return real;
}

export function readAllowed(workspace: Confined, path: string): { bytes: Uint8Array; name: string } {
  return { bytes: readInput(workspace, admitPath(workspace, path)), name: basename(path) };
}

/** Reading a pipe or a device could block the server for good. */
function isEndless(path: string): boolean {
  try {
    const stats = statSync(path);
    return !stats.isFile() && !stats.isDirectory();
  } catch {
    // Reading it will say what is wrong.
    return false;
  }
}
