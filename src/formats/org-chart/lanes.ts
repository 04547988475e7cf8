import { own } from '../../core/values/json.ts';
import type { Chart } from './schema.ts';
import { instanceCount } from './staffing.ts';

/** Steps that run one after another. Each branch of a `parallel` is a lane, and takes a role's next instance. */
export class Lane {
  /** The instances that it and the lanes inside it send messages to. */
  readonly #busy = new Set<string>();
  readonly #held = new Map<string, number>();

  constructor(
    private readonly chart: Chart,
    private readonly outer?: Lane,
    private readonly taken = new Map<string, number>(),
  ) {}

  /** `count` lanes that run at once. Outside any other such lanes, every instance is idle again. */
  fork(count: number): Lane[] {
    const taken = this.outer ? this.taken : new Map<string, number>();
    return Array.from({ length: count }, () => new Lane(this.chart, this, taken));
  }

  /** The instance that its next task for a role would go to. */
  idle(role: string): number {
    const count = instanceCount(own(this.chart.structure.roles, role)!);
    return this.#held.get(role) ?? (this.taken.get(role) ?? 0) % count;
  }

  take(role: string, instance = this.idle(role)): number {
    if (!this.#held.has(role) && instance === this.idle(role)) {
      this.#held.set(role, instance);
      this.taken.set(role, instance + 1);
    }
    this.#occupy(`${role}-${instance}`);
    return instance;
  }

  sharesWith(other: Lane): boolean {
    return [...this.#busy].some((instance) => other.#busy.has(instance));
  }

  #occupy(instance: string): void {
    this.#busy.add(instance);
    if (this.outer) this.outer.#occupy(instance);
  }
}
