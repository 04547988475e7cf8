import { groupBy } from '../values/group-by.ts';

/** The paths that enclose one, the nearest first. An iteration such as `each[0]` is inside `each`. */
export function ancestorsOf(path: string): string[] {
  return [...path.matchAll(/[/[]/g)].map(({ index }) => path.slice(0, index)).reverse();
}

/** What the iterations and repeats of one node share: `each[*]/fit` for `each[3]/fit#2`. */
export function patternOf(path: string): string {
  return path.replace(/\[\d+\]/g, '[*]').replace(/#\d+/g, '');
}

/** A body that nobody named is called `iteration` or `do`, which tells a reader nothing: `each[3]` says it all. */
export function plainPath(path: string): string {
  return path.replace(/(?<=\])\/(?:iteration|_?do)(?=$|\/)/g, '');
}

/** What a reader knows a step by: its id, or such as `each[3]`, `price_2` for a tool's call, and `charge/undo`. */
export function plainName(path: string): string {
  const names = plainPath(path).replace(/#\d+$/, '').split('/');
  return names.slice(names.at(-1) === 'undo' ? -2 : -1).join('/');
}

/** The steps that are repeats of one node, together, in the order in which each first ran. */
export function repeatsOf<Step extends { path: string }>(steps: readonly Step[]): Step[][] {
  return [...groupBy(steps, ({ path }) => patternOf(path)).values()];
}
