import type { BranchNode, PlanNode } from '../contracts/plan-tree.ts';
import { holds } from './formula.ts';
import { placeOf, type Execution } from './graph.ts';
import type { NodeOutcome } from './outcome.ts';

export async function runBranch(node: BranchNode, execution: Execution): Promise<NodeOutcome> {
  const { resolver, place, execute } = execution;
  const chosen = await choose(node, execution);
  if (!chosen) return { status: 'skipped', path: place.frame.path };
  const outcome = await execute(chosen, resolver.scope, placeOf(chosen, place));
  return { ...outcome, members: [{ id: chosen.id, outcome }] };
}

async function choose(node: BranchNode, { resolver, place }: Execution): Promise<PlanNode | undefined> {
  for (const { when, then } of node.cases) if (await holds(when, resolver, place)) return then;
  return node.otherwise;
}
