import { toolsOf } from '../../context/check.ts';
import type { Source } from '../../contracts/answer.ts';
import type { ModelTask } from '../../contracts/model-task.ts';
import type { PlanNode } from '../../contracts/plan-tree.ts';

type Equipped = Pick<ModelTask<PlanNode>, 'tools' | 'injections'>;

export function hasComponents(task: Equipped): boolean {
  return toolsOf(task).some(([tool]) => 'component' in tool);
}

/** Whether some tool reaches a component or an agent, however deep inside it. */
export function canCompute(task: Equipped): boolean {
  return toolsOf(task).some(([tool]) => ('node' in tool ? computes(tool.node) : !('mcp' in tool)));
}

export function holdsComputed(source: Source): boolean {
  return [source, ...source.origins].some(({ basis }) => basis === 'computed');
}

function computes(node: PlanNode): boolean {
  switch (node.kind) {
    case 'step':
    case 'agent':
      return true;
    case 'model':
      return canCompute(node);
    case 'sequence':
    case 'graph':
      return node.nodes.some(computes);
    case 'branch':
      return [...node.cases.map(({ then }) => then), node.otherwise].some((one) => one && computes(one));
    case 'map':
    case 'loop':
      return computes(node.body);
    case 'value':
    case 'tool':
    case 'ask':
      return false;
  }
}
