import { homedir } from 'node:os';
import { basename, dirname, sep } from 'node:path';
import { PACKAGE_DIR } from '../../adapters/code/installation.ts';
import { isList, isObject, mapValues, type Json } from '../../core/values/json.ts';
import type { Workspace } from '../../fabric/workspace.ts';

/** Under these keys is what Heddle says of a failure. */
const COMPLAINTS = new Set(['error', 'errors', 'problem', 'problems', 'warnings', 'notes', 'method']);
/** Under these is the user's data, which is never altered. */
const DATA = new Set(['result', 'params', 'value', 'output', 'args', 'plan', 'plans', 'pending', 'claims']);

/** Where servers keep their files, whether this one does or not. */
const USUAL_TOPS = 'Users app etc home mnt opt private root srv tmp usr var'
  .split(' ')
  .map((top) => `/${top}`);
/** What ends a path in a sentence or a page. */
const ENDS = String.raw`\s"'<>&`;

export type HidePaths = <Value>(value: Value) => Value;

/**
 * Cuts paths in the errors and warnings of a response to their last name. A path is cut whoever wrote it
 * and wherever it leads below its top folder, or a caller's own text would confirm a guess at the server's.
 */
export function pathHider({ home, cwd, specs }: Workspace): HidePaths {
  const folders = [home, cwd, PACKAGE_DIR, homedir(), ...specs.packs.map(({ dir }) => dirname(dir))];
  const pattern = pathsLike([...folders, ...(specs.dir ? [specs.dir] : [])]);
  const hide = (value: Json, isComplaint: boolean): Json => {
    if (typeof value === 'string')
      return isComplaint ? value.replace(pattern, (path) => `…${sep}${basename(path)}`) : value;
    if (isList(value)) return value.map((item) => hide(item, isComplaint));
    if (!isObject(value)) return value;
    // A run's own result sits under `result` too. A failed run's answer words its errors.
    const isRun = (item: Json): boolean => isObject(item) && 'run_id' in item && 'steps' in item;
    const isFailure = (key: string, item: Json): boolean =>
      key === 'answer' &&
      value.status !== 'ok' &&
      isObject(item) &&
      isList(item.claims!) &&
      !item.claims.length;
    return mapValues(value, (item, key) =>
      DATA.has(key) && !isRun(item)
        ? item
        : hide(item, isComplaint || COMPLAINTS.has(key) || isFailure(key, item)),
    );
  };
  return <Value>(value: Value): Value => hide(value as Json, false) as Value;
}

function pathsLike(folders: readonly string[]): RegExp {
  const escaped = (path: string): string => path.replace(/[^\w/]/g, '\\$&');
  const topOf = (path: string): string =>
    dirname(dirname(path)) === dirname(path) ? path : topOf(dirname(path));
  const own = folders.filter((folder) => dirname(folder) !== folder).sort((a, b) => b.length - a.length);
  // A folder with a space in it can only be found whole.
  const spaced = own.filter((folder) => new RegExp(`[${ENDS}]`).test(folder)).map(escaped);
  const tops = [...new Set([...USUAL_TOPS, ...own.map(topOf)])].map((top) => `${escaped(top)}(?=\\${sep})`);
  return new RegExp(`(?:file://|(?<![\\w.]))(?:${[...spaced, ...tops].join('|')})[^${ENDS}]*`, 'g');
}
