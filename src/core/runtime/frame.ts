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
  // Most frames are a single step's, so these are made on first use.
  #uses: Map<string, number> | undefined;
  #usesInAttempt: Map<string, number> | undefined;
  #calls: Set<string> | undefined;
  /** Like the path, but the same in every attempt at the nodes around it. */
  readonly #role: string;
  /** The whole run's calls that were not undone: by role and arguments, the path that names each one's key. */
  readonly #standing: Map<string, string>;

  constructor(
    readonly path = '',
    role = '',
    standing = new Map<string, string>(),
  ) {
    this.#role = role;
    this.#standing = standing;
  }

  /** `role` is what a later attempt knows it by, where its name will not do. */
  child(name: string, role = name): Frame {
    return this.#add(this.path ? `/${name}` : name, role);
  }

  iteration(index: number): Frame {
    return this.#add(`[${index}]`, `[${index}]`);
  }

  /** The frames and calls made from now on repeat those made so far. */
  startAgain(): void {
    this.#usesInAttempt?.clear();
  }

  /** The path of the same call in an earlier attempt, unless that was undone. With none, `path` is noted. */
  earlierCall(call: string, path: string): string | undefined {
    // A conversation may say the same thing twice, and the second time is a call of its own.
    const known = this.#role + this.#inAttempt(call);
    (this.#calls ??= new Set()).add(known);
    const earlier = this.#standing.get(known);
    if (earlier === undefined) this.#standing.set(known, path);
    return earlier;
  }

  /** The calls here and below were undone, so to make one again is new work. */
  forgetCalls(): void {
    for (const frame of this.all()) for (const call of frame.#calls ?? []) this.#standing.delete(call);
  }

  /** The path of the next effect of this name here. */
  effect(name: string): string {
    return this.#unique(`:${name}`);
  }

  /** This frame and all below it, parents first. */
  all(): Frame[] {
    return this.#gather([]);
  }

  #gather(frames: Frame[]): Frame[] {
    frames.push(this);
    for (const child of this.#children) child.#gather(frames);
    return frames;
  }

  #add(suffix: string, role: string): Frame {
    const frame = new Frame(this.#unique(suffix), `${this.#role}/${this.#inAttempt(role)}`, this.#standing);
    this.#children.push(frame);
    return frame;
  }

  #unique(suffix: string): string {
    return this.path + counted(suffix, (this.#uses ??= new Map()));
  }

  #inAttempt(name: string): string {
    return counted(name, (this.#usesInAttempt ??= new Map()));
  }
}

function counted(name: string, uses: Map<string, number>): string {
  const count = (uses.get(name) ?? 0) + 1;
  uses.set(name, count);
  return count > 1 ? `${name}#${count}` : name;
}
