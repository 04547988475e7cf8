export { ancestorsOf } from '../../core/runtime/paths.ts';

const LAST_PART = /(?:^|\/)[^/[]+$|\[\d+\](?:#\d+)?$/;

/** The path of the agent or step that asked for an effect. The run's own is empty. */
export function frameOf({ path }: { path: string }): string {
  return path.slice(0, path.indexOf(':'));
}

export function parentOf(path: string): string {
  return path.replace(LAST_PART, '');
}

/** The last part of a path, which for `each[0]` is `[0]`. */
export function nameOf(path: string): string {
  return path.slice(parentOf(path).length).replace(/^\//, '');
}

/** The last name in a path, with its iteration, as in `each[0]`. */
export function lastName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}
