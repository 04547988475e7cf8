import { homedir } from 'node:os';
import { dirname, sep } from 'node:path';
import { PACKAGE_DIR } from '../../adapters/code/installation.ts';
import { isList, isObject, mapValues, type Json } from '../../core/values/json.ts';
import type { Workspace } from '../../fabric/workspace.ts';

/** Under these keys is what Heddle says of a failure. */
const COMPLAINTS = new Set(['error', 'errors', 'problem', 'problems', 'warnings', 'notes', 'method']);
/** Under these is the user's data, which is never altered. */
const DATA = new Set(['result', 'params', 'value', 'output', 'args', 'plan', 'plans', 'pending', 'claims']);

export type HidePaths = <Value>(value: Value) => Value;

/** Shortens the server's own paths in the errors and warnings of a response. */
export function pathHider({ home, cwd, specs }: Workspace): HidePaths {
  const folders = [home, cwd, PACKAGE_DIR, homedir(), ...specs.packs.map(({ dir }) => dirname(dir))];
  const known = [...new Set([...folders, ...(specs.dir ? [specs.dir] : [])])]
    .filter((folder) => dirname(folder) !== folder)
    .sort((a, b) => b.length - a.length)
    .map((folder) => folder.replace(/[/\\]$/, '').replace(/[^\w/]/g, '\\$&'));
  const pattern = new RegExp(`(?:file://|(?<![\\w.]))(?:${known.join('|')})(\\${sep}|(?![\\w-]))`, 'g');
  const hide = (value: Json, isComplaint: boolean): Json => {
    if (typeof value === 'string')
      return isComplaint ? value.replace(pattern, (_, slash: string) => (slash ? '' : '.')) : value;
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
