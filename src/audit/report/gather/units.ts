import type { StepRecord } from '../../../core/contracts/run.ts';
import { patternOf } from '../../../core/runtime/paths.ts';
import { groupBy } from '../../../core/values/group-by.ts';
import { ancestorsOf, frameOf } from '../../record/paths.ts';
import { Shapes } from '../../trace/shapes.ts';
import type { Scope } from './scope.ts';

/** The second call of the tool `lookup` is `lookup_2`. */
const CALL_NUMBER = /_\d+(?=$|[[#])/;

/** Says which paths the graph draws as one: all the iterations of a node, and all the calls of a tool. */
export class Units {
  readonly shapes: Shapes;
  readonly steps: Map<string, StepRecord[]>;
  /** The keys that have others inside them. */
  readonly holders: Set<string>;
  readonly #callers: Set<string>;

  constructor({ record, steps, ids, findings }: Scope) {
    this.shapes = new Shapes(record);
    const callers = [...findings.agents, ...steps].filter(({ kind }) => kind === 'llm' || kind === 'model');
    this.#callers = new Set(callers.map(({ path }) => path));
    this.steps = groupBy(steps, ({ path }) => this.keyOf(path));
    const paths = [...ids.keys(), ...waitingIn({ findings, ids })];
    this.holders = new Set(paths.flatMap((path) => this.around(this.keyOf(path))));
  }

  /** A step that a later plan ran again stays apart from it. */
  keyOf(path: string): string {
    let outer = '';
    const names = path.split('/').map((name) => {
      const isCall = this.#callers.has(outer);
      outer = outer ? `${outer}/${name}` : name;
      return isCall ? name.replace(CALL_NUMBER, '') : name;
    });
    return this.shapes.roots.length > 0 || path.includes('[') ? patternOf(names.join('/')) : names.join('/');
  }

  /** The nearest first. A compensation is drawn beside what it undoes. */
  around(key: string): string[] {
    const chain = [key, ...ancestorsOf(key)];
    return chain.slice(1).filter((_, inner) => !this.shapes.at(chain[inner]!)?.isCompensation);
  }
}

/** The paths of the steps at which a run paused, which have no record yet. */
export function waitingIn({ findings, ids }: Pick<Scope, 'findings' | 'ids'>): string[] {
  return (findings.pending ?? []).map(frameOf).filter((path) => !ids.has(path));
}
