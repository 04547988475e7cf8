import type { ModelUsage } from '../contracts/model.ts';
import type { AgentRecord, Pending, StepRecord } from '../contracts/run.ts';
import type { ErrorReport } from '../errors/fabric-error.ts';

/**
 * A place in a run, and what happened there. Frames are made in declared order, so paths and the
 * order of records never depend on which effect finished first.
 */
export class Frame {
  step: StepRecord | undefined;
  agent: AgentRecord | undefined;
  pending: Pending | undefined;
  /** Failures that the work around them went on from, and that still keep the run from being `ok`. */
  readonly errors: ErrorReport[] = [];
  readonly warnings: string[] = [];
  readonly calls: ModelUsage[] = [];
  readonly #children: Frame[] = [];
  readonly #uses = new Map<string, number>();

  constructor(readonly path = '') {}

  child(name: string): Frame {
    return this.#add(this.path ? `/${name}` : name);
  }

  iteration(index: number): Frame {
    return this.#add(`[${index}]`);
  }

  /** The path of the next effect of this name here. */
  effect(name: string): string {
    return this.#unique(`:${name}`);
  }

  /** This frame and all below it, parents first. */
  *all(): Iterable<Frame> {
    yield this;
    for (const child of this.#children) yield* child.all();
  }

  #add(suffix: string): Frame {
    const frame = new Frame(this.#unique(suffix));
    this.#children.push(frame);
    return frame;
  }

  #unique(suffix: string): string {
    const count = (this.#uses.get(suffix) ?? 0) + 1;
    this.#uses.set(suffix, count);
    return this.path + suffix + (count > 1 ? `#${count}` : '');
  }
}
