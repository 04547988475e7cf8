import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { formattedValues } from '../../core/contracts/params.ts';
import type { Skill } from '../../core/contracts/skill.ts';
import type { ErrorDetail } from '../../core/errors/fabric-error.ts';
import { valueAt, type JsonObject } from '../../core/values/json.ts';

export interface Roots {
  cwd: string;
  roots: readonly string[];
}

/** A model may name only paths under the fabric's roots. Links are followed, so none leads out. */
export function* checkPaths(skill: Skill, params: JsonObject, { cwd, roots }: Roots): Iterable<ErrorDetail> {
  for (const { loc, format, value } of formattedValues(skill.params, params)) {
    if (format !== 'path' || typeof value !== 'string') continue;
    const real = realPath(resolve(cwd, value));
    if (roots.some((root) => isUnder(realPath(root), real))) continue;
    yield {
      loc: ['params', ...loc],
      type: 'path_not_allowed',
      msg: `${JSON.stringify(value)} leads outside the folders that this run may read.`,
      hint: 'Links are followed. The folders are `roots` in fabric.md, by default the working directory; a server opens only those given with --root.',
    };
  }
}

/** The folders that lie both within the fabric's roots and within those that a run is confined to. */
export function narrowed(
  { cwd, roots }: Roots,
  confinedTo: readonly string[] | undefined,
): readonly string[] {
  if (!confinedTo) return roots;
  const opened = confinedTo.map((folder) => resolve(cwd, folder));
  return commonRoots(roots.map(realPath), opened);
}

/** The folders that lie within both lists. `ours` are real paths. */
export function commonRoots(ours: readonly string[], theirs: readonly string[]): string[] {
  const inner = (a: string, b: string): string[] => (isUnder(a, b) ? [b] : isUnder(b, a) ? [a] : []);
  return [...new Set(ours.flatMap((one) => theirs.flatMap((other) => inner(one, realPath(other)))))];
}

/** A copy in which each path is the absolute one that was checked. */
export function withAbsolutePaths(skill: Skill, params: JsonObject, cwd: string): JsonObject {
  const copy = structuredClone(params);
  for (const { loc, format, value } of formattedValues(skill.params, params)) {
    if (format !== 'path' || typeof value !== 'string') continue;
    Object.assign(valueAt(copy, loc.slice(0, -1)) as object, { [loc.at(-1)!]: resolve(cwd, value) });
  }
  return copy;
}

export function realPath(path: string): string {
  if (existsSync(path)) return realpathSync(path);
  return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path));
}

export function isUnder(root: string, path: string): boolean {
  const way = relative(root, path);
  return way !== '..' && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}
