import { groupBy } from '../values/group-by.ts';

/** The paths that enclose one, the nearest first. An iteration such as `each[0]` is inside `each`. */
export function ancestorsOf(path: string): string[] {
  return [...path.matchAll(/[/[]/g)].map(({ index }) => path.slice(0, index)).reverse();
}

/** What the iterations and repeats of one node share: `each[*]/fit` for `each[3]/fit#2`. */
export function patternOf(path: string): string {
  return path.replace(/\[\d+\]/g, '[*]').replace(/#\d+/g, '');
}

/** The steps that are repeats of one node, together, in the order in which each first ran. */
export function repeatsOf<Step extends { path: string }>(steps: readonly Step[]): Step[][] {
  return [...groupBy(steps, ({ path }) => patternOf(path)).values()];
}
