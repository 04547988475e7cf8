import { cycleIn, dependencyOrder } from '../../../core/plan/order.ts';

/** Cycles that share no node, each as names that end where they start. */
export function* cyclesAmong(edges: ReadonlyMap<string, readonly string[]>): Iterable<string[]> {
  let nodes = [...edges].map(([id, depends_on]) => ({ id, depends_on }));
  for (;;) {
    const { blocked } = dependencyOrder(nodes);
    const cycle = cycleIn(blocked);
    if (cycle.length === 0) return;
    yield cycle;
    nodes = blocked.filter(({ id }) => !cycle.includes(id));
  }
}
