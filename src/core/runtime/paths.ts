import { groupBy } from '../values/group-by.ts';

/** The paths that enclose one, the nearest first. An iteration such as `each[0]` is inside `each`. */
export function ancestorsOf(path: string): string[] {
  return [...path.matchAll(/[/[]/g)].map(({ index }) => path.slice(0, index)).reverse();
}

export function isInside(path: string, outer: string): boolean {
  const next = path[outer.length];
  return (next === '/' || next === '[') && path.startsWith(outer);
}

/** What the iterations and repeats of one node share: `each[*]/fit` for `each[3]/fit#2`. */
export function patternOf(path: string): string {
  return isRepeated(path) ? path.replace(/\[\d+\]/g, '[*]').replace(/#\d+/g, '') : path;
}

/** A body that nobody named is called `iteration` or `do`, which tells a reader nothing: `each[3]` says it all. */
export function plainPath(path: string): string {
  return path.replace(/(?<=\])\/(?:iteration|_?do)(?=$|\/)/g, '');
}

/** What a reader knows a step by: its id, or such as `each[3]`, `price_2` for a tool's call, and `charge/undo`. */
export function plainName(path: string): string {
  const plain = isRepeated(path) ? plainPath(path).replace(/#\d+$/, '') : path;
  const name = plain.slice(plain.lastIndexOf('/') + 1);
  return name === 'undo' ? plain.split('/').slice(-2).join('/') : name;
}

/** The steps that are repeats of one node, together, in the order in which each first ran. */
export function repeatsOf<Step extends { path: string }>(steps: readonly Step[]): Step[][] {
  return [...groupBy(steps, ({ path }) => patternOf(path)).values()];
}

function isRepeated(path: string): boolean {
  return path.includes('[') || path.includes('#');
}
