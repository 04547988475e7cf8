import type { PlanNode } from '../../contracts/plan-tree.ts';
import type { ErrorReport } from '../../errors/fabric-error.ts';
import { perform, type Place } from '../../runtime/place.ts';
import { own } from '../../values/json.ts';

/** Takes one of the run's `max_tool_calls`, unless `node` is a function or a remote agent, whose own effect takes it. */
export async function countCall(place: Place, node?: PlanNode): Promise<ErrorReport | undefined> {
  const agent = node?.kind === 'agent' ? own(place.run.spec.agents, node.agent) : undefined;
  if (node?.kind === 'tool' || agent?.kind === 'function' || agent?.kind === 'remote') return undefined;
  const counted = await perform(place, 'count', null);
  return 'error' in counted ? counted.error : undefined;
}
