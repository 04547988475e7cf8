import type { StepRecord } from '../contracts/run.ts';
import { ancestorsOf, isInside } from './paths.ts';
import { feedersOf } from './step-facts.ts';

/** What stands on what in a run. It is built once, so that a question costs only the size of its answer. */
export class Lineage {
  readonly #positions = new Map<string, number>();
  readonly #inside = new Map<string, string[]>();

  constructor(readonly steps: readonly StepRecord[]) {
    for (const [position, { path }] of steps.entries()) this.#positions.set(path, position);
    for (const { path, status } of steps) {
      if (status === 'failed' || status === 'skipped') continue;
      for (const outer of enclosing(path)) {
        // A compensation lies inside what it undid, and had no part in its result.
        if (this.stepAt(outer)?.status === 'rolled_back' && status !== 'rolled_back') break;
        if (!this.#inside.has(outer)) this.#inside.set(outer, []);
        this.#inside.get(outer)!.push(path);
        if (this.#positions.has(outer)) break;
      }
    }
  }

  stepAt(path: string): StepRecord | undefined {
    return this.steps[this.#positions.get(path) ?? -1];
  }

  /** The paths of the outermost steps that finished inside a pipeline, an agent, a map or the like. */
  inside(path: string): readonly string[] {
    return this.#inside.get(path) ?? [];
  }

  /** The groups that a step's `uses` names in place of their parts, as it does when they are many. */
  groupsUsedBy({ path, uses }: Pick<StepRecord, 'path' | 'uses'>): string[] {
    const groups = uses.filter((used) => !this.#positions.has(used) && this.#inside.has(used));
    if (groups.length === 0) return groups;
    const holders = new Set([path, ...uses].flatMap(enclosing));
    return groups.filter((group) => !holders.has(group));
  }

  /** The paths of the steps that those groups stand for. */
  partsUsedBy(step: Pick<StepRecord, 'path' | 'uses'>): string[] {
    return this.groupsUsedBy(step).flatMap((group) => this.inside(group));
  }

  /**
   * The steps at `paths` and all that they stand on, in the run's order.
   * What stands on the whole of a pipeline, an agent or a map stands on every step that finished inside it.
   */
  above(paths: Iterable<string>): StepRecord[] {
    const reached = new Set(paths);
    const callers = new Set<StepRecord>();
    const follow = (user: string, used: readonly string[]): void => {
      // What is around a step gives it only an index or the payload, and that rests on no other step.
      const around = new Set(enclosing(user));
      for (const path of used) if (!around.has(path)) reached.add(path);
    };
    for (const path of reached) {
      follow(path, this.inside(path));
      const step = this.stepAt(path);
      if (!step) continue;
      follow(path, feedersOf(step));
      // A step inside a pipeline gets its params through the step that called the pipeline.
      for (const caller of ancestorsOf(path).flatMap((outer) => this.stepAt(outer) ?? [])) {
        if (!callers.has(caller)) follow(caller.path, usesFromOutside(caller));
        callers.add(caller);
      }
    }
    const positions = [...reached].flatMap((path) => this.#positions.get(path) ?? []);
    return positions.sort((a, b) => a - b).map((position) => this.steps[position]!);
  }
}

/** For a single question. Keep a `Lineage` to ask several. */
export function lineageOf(steps: readonly StepRecord[], paths: string | Iterable<string>): StepRecord[] {
  return new Lineage(steps).above(typeof paths === 'string' ? [paths] : paths);
}

function enclosing(path: string): string[] {
  return [...ancestorsOf(path), ''];
}

function usesFromOutside({ path, uses }: StepRecord): string[] {
  return uses.filter((used) => !isInside(used, path));
}
