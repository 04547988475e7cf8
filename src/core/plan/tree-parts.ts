import type { PlanNode } from '../contracts/plan-tree.ts';

/** The names that the executor gives values of its own. */
export const RESERVED_IDS: readonly string[] = ['payload', 'input', 'item', 'index', 'previous'];

/** Every node that a node starts after. */
export function awaitedBy({ depends_on: needs = [], sees = [] }: PlanNode): string[] {
  return [...needs, ...sees];
}
