import type { SequenceNode } from '../contracts/plan-tree.ts';
import { failureOf, merge, nameOf, rollBack, type Execution } from './graph.ts';
import { finished, isFault, isFinished, type Finished, type NodeOutcome, type Undo } from './outcome.ts';
import { within, withName } from './scope.ts';

export async function runSequence(
  { nodes, on_failure: onFailure }: SequenceNode,
  { resolver, place, execute }: Execution,
): Promise<NodeOutcome> {
  const { frame } = place;
  const parts = new Map<string, NodeOutcome>();
  const earlier = within(resolver.scope, parts);
  const undo: Undo = [];
  let latest: Finished | undefined;
  for (const node of nodes) {
    const scope = latest ? withName(earlier, 'input', latest) : earlier;
    const outcome = await execute(node, scope, { ...place, frame: frame.child(nameOf(node)) });
    parts.set(node.id, outcome);
    undo.push(...(outcome.undo ?? []));
    if (isFinished(outcome)) latest = outcome;
    if (!isFault(outcome)) continue;

    const failure = failureOf(frame.path, parts)!;
    if (onFailure === 'rollback') await rollBack(undo);
    if (onFailure !== 'partial' || !latest || failure.status === 'skipped')
      return { ...failure, undo: onFailure === 'rollback' ? [] : undo };
    frame.errors.push(failure.error!);
    return { ...merge(frame.path, parts), undo };
  }
  return { ...(latest ?? finished(frame.path, null)), undo };
}
