import type { PlanNode } from '../../../core/contracts/plan-tree.ts';
import type { Expression } from '../../../core/expressions/tree.ts';
import type { Step } from '../schema.ts';
import { nodeId } from './outputs.ts';

/** A step is skipped as a branch's untaken target, or when all that it says it depends on were skipped. */
export function skipping(
  step: Step,
  earlier: readonly Step[],
): Pick<PlanNode, 'depends_on' | 'join' | 'when'> {
  const { depends_on: needs = [] } = step;
  // Steps run in their order, so one that comes later has not been skipped.
  const mayAllBeSkipped = needs.length > 0 && needs.every((need) => earlier.some(({ id }) => id === need));
  const [first, ...others] = earlier.flatMap((branch) => allowedBy(branch, step.id) ?? []);
  return {
    ...(mayAllBeSkipped && { depends_on: needs.map((id) => nodeId({ id })), join: 'any' as const }),
    ...(first && {
      when: others.reduce((left, right) => ({ kind: 'binary', operator: 'and', left, right }), first),
    }),
  };
}

/** The steps whose output may be the last one produced, the latest first. */
export function lastProducers(steps: readonly Step[]): Step[] {
  const producers = steps.filter(({ kind }) => kind !== 'branch');
  const lastSure = producers.findLastIndex((step) => {
    const { depends_on: needs, when } = skipping(step, steps.slice(0, steps.indexOf(step)));
    return !needs && !when;
  });
  return producers.slice(Math.max(lastSure, 0)).reverse();
}

/** A branch's result is whether its predicate held. One that was itself skipped is null, and skips nothing. */
function allowedBy(branch: Step, id: string): Expression | undefined {
  if (branch.kind !== 'branch' || (branch.then === id) === (branch.else === id)) return undefined;
  const isThen = branch.then === id;
  const held: Expression = {
    kind: 'call',
    name: 'coalesce',
    args: [
      { kind: 'name', keys: [nodeId(branch), 'result'] },
      { kind: 'literal', value: isThen },
    ],
  };
  return isThen ? held : { kind: 'unary', operator: 'not', operand: held };
}
