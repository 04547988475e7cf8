import type { PlanNode } from '../../../core/contracts/plan-tree.ts';
import { own } from '../../../core/values/json.ts';
import type { ChartLowering } from '../lowering.ts';
import { askRole, type Asking } from '../roles.ts';
import { isAt } from './conditions.ts';
import { lowerOracles, lowerRecord } from './oracles.ts';
import { thresholdsOf, type Thresholds } from './policy.ts';
import { questionTool } from './questions.ts';

/** An `assign`: the role works, may ask questions, and is held to its confidence policy. The result is a `Reply`. */
export function withPolicy(lowering: ChartLowering, name: string, asking: Asking): PlanNode {
  const role = own(lowering.chart.structure.roles, name)!;
  const tool = questionTool(lowering, name);
  const working = { ...asking, tools: tool && [tool] };
  const limits = thresholdsOf(role);
  if (!limits) return askRole(lowering, name, working);

  const task = { call: 'org-chart.policy_message', with: { to: 'worker' } };
  const oracles = lowerOracles(lowering, name, role);
  const score = { call: 'org-chart.score', with: { limits, sources: oracles.map(({ source }) => source) } };
  const attempt: PlanNode[] = [
    askRole(lowering, name, { ...working, id: 'work', task }),
    ...oracles.flatMap(({ node }) => node ?? []),
    { kind: 'value', id: 'score', value: score },
  ];
  const nodes: PlanNode[] = [
    withRetry(attempt, limits),
    ...lowerRecord(lowering, name, role, limits),
    ...escalation(lowering, role.reportsTo, limits),
    { kind: 'value', id: 'result', value: { call: 'org-chart.settle', with: limits } },
  ];
  return { kind: 'sequence', id: asking.id, with: { assignment: asking.task }, nodes };
}

function withRetry(nodes: PlanNode[], { retryBelow = 0, escalateBelow = 0 }: Thresholds): PlanNode {
  if (retryBelow <= escalateBelow) return { kind: 'sequence', id: 'attempt', nodes };
  const until = isAt(['try', 'result', 'next'], 'retry', '!=');
  return {
    kind: 'loop',
    id: 'attempt',
    max_iterations: 2,
    until,
    body: { kind: 'sequence', id: 'try', nodes },
  };
}

function escalation(lowering: ChartLowering, supervisor: string | undefined, limits: Thresholds): PlanNode[] {
  if (supervisor === undefined || !limits.escalateBelow) return [];
  const task = { call: 'org-chart.policy_message', with: { to: 'supervisor' } };
  const then = askRole(lowering, supervisor, { id: 'take_over', task });
  return [
    {
      kind: 'branch',
      id: 'escalation',
      cases: [{ when: isAt(['attempt', 'result', 'next'], 'escalate'), then }],
    },
  ];
}
