import type { BranchNode, PlanNode, ValueNode } from '../../../core/contracts/plan-tree.ts';
import type { BranchStep, Step } from '../schema.ts';
import { bindOutputs, nodeId } from './outputs.ts';
import { not, operandsFor, orderedPaths, pathsOf, translate } from './predicate.ts';

/** Its result is whether the predicate held. */
export function lowerBranch(step: BranchStep, earlier: readonly Step[]): PlanNode {
  const { predicate } = step;
  const when = translate(predicate);
  const ordered = orderedPaths(predicate);
  const cases = [{ when, then: verdict('then', true) }];
  const choice: Pick<BranchNode, 'cases' | 'otherwise'> =
    ordered.length === 0
      ? { cases, otherwise: verdict('else', false) }
      : {
          cases: [...cases, { when: not(when), then: verdict('else', false) }],
          otherwise: {
            kind: 'value',
            id: 'undecided',
            value: { call: 'promptpack.undecided', with: ordered },
          },
        };
  return {
    kind: 'sequence',
    id: nodeId(step),
    with: bindOutputs(earlier, pathsOf(predicate)),
    nodes: [{ kind: 'branch', id: 'test', with: operandsFor(predicate), ...choice }],
  };
}

function verdict(id: string, value: boolean): ValueNode {
  return { kind: 'value', id, value: { value } };
}
