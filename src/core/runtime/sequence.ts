import type { SequenceNode } from '../contracts/plan-tree.ts';
import { failureOf, membersOf, merge, nameOf, rolledBack, type Execution } from './graph.ts';
import { finished, isFault, isFinished, type Finished, type NodeOutcome, type Undo } from './outcome.ts';
import { placeAt } from './place.ts';
import { within, withName } from './scope.ts';

export async function runSequence(
  { nodes, on_failure: onFailure, or_skip: orSkip }: SequenceNode,
  { resolver, place, execute }: Execution,
): Promise<NodeOutcome> {
  const { frame } = place;
  const inside = onFailure === 'rollback' ? { ...place, rollsBack: true } : place;
  const parts = new Map<string, NodeOutcome>();
  const earlier = within(resolver.scope, parts);
  const undo: Undo = [];
  let latest: Finished | undefined;
  for (const node of nodes) {
    const scope = latest ? withName(earlier, 'input', latest) : earlier;
    const outcome = await execute(node, scope, placeAt(inside, frame.child(nameOf(node))));
    parts.set(node.id, outcome);
    if (outcome.undo) undo.push(...outcome.undo);
    if (isFinished(outcome) && !node.aside) latest = outcome;
    if (!isFault(outcome)) continue;

    const failure = failureOf(frame.path, parts)!;
    if (onFailure === 'rollback') return rolledBack(failure, undo);
    const keepsRest = onFailure === 'partial' && latest && failure.status === 'failed';
    if (keepsRest) frame.errors.push(failure.error!);
    return { ...(keepsRest ? merge(frame.path, parts) : failure), undo, members: membersOf(parts) };
  }
  const nothing: NodeOutcome = orSkip ? { status: 'skipped', path: frame.path } : finished(frame.path, null);
  return { ...(latest ?? nothing), undo, members: membersOf(parts) };
}
