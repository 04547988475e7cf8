import type { Formula } from '../../../core/contracts/formula.ts';
import type { Tool } from '../../../core/contracts/model-task.ts';
import type { PlanNode } from '../../../core/contracts/plan-tree.ts';
import type { ChartLowering } from '../lowering.ts';
import { askRole } from '../roles.ts';
import { isAt } from './conditions.ts';
import { routesOf, type Route, type Routes } from './routes.ts';

const DEFAULT_TIMEOUT_MS = 30_000;

/** The tool with which a role's model asks. A role with nobody to ask has it only if the chart has `escalation`. */
export function questionTool(lowering: ChartLowering, role: string): Tool<PlanNode> | undefined {
  const routes = routesOf(lowering.chart, role);
  const all = [routes.other, ...routes.topics.map(([, route]) => route)];
  if (!lowering.chart.structure.escalation && all.every(({ levels }) => levels.length === 0))
    return undefined;
  const nodes: PlanNode[] = [
    { kind: 'value', id: 'route', value: { call: 'org-chart.route', with: routes } },
    climb(lowering, role, all),
    {
      kind: 'ask',
      id: 'user',
      when: isAt(['climb', 'result', 'next'], 'surface_to_user'),
      question: question(role, 'user'),
      schema: { type: 'string' },
    },
    { kind: 'value', id: 'answer', value: { call: 'org-chart.answer' } },
  ];
  return {
    name: 'ask_question',
    description:
      'Asks your team a question, and gives the answer. Use it only if you cannot go on without one.',
    parameters: parametersOf(routes),
    node: { kind: 'sequence', id: 'question', with: { asked: { fill: '{{input.result}}' } }, nodes },
  };
}

function parametersOf({ topics }: Routes): Extract<Tool<PlanNode>, { node: PlanNode }>['parameters'] {
  const known = topics.length > 0 ? ` If one fits, use: ${topics.map(([name]) => name).join(', ')}.` : '';
  return {
    type: 'object',
    properties: {
      question: { type: 'string', minLength: 1, description: 'With all that is needed to answer it.' },
      topic: { type: 'string', description: `What it is about.${known}` },
    },
    required: ['question'],
    additionalProperties: false,
  };
}

/** Each role that could be asked is in the tree once, and has no tool of its own, so the tree cannot branch out. */
function climb(lowering: ChartLowering, sender: string, routes: readonly Route[]): PlanNode {
  const timeout = lowering.chart.structure.escalation?.timeoutMs ?? DEFAULT_TIMEOUT_MS;
  const cases = [...new Set(routes.flatMap(({ levels }) => levels.flat()))].map((role) => ({
    when: isAt(['item', 'result'], role),
    then: {
      ...askRole(lowering, role, { id: 'ask', task: question(sender, 'role') }),
      timeout_ms: timeout,
      on_error: { continue: true },
    },
  }));
  const replies: PlanNode =
    cases.length > 0
      ? {
          kind: 'map',
          id: 'replies',
          over: { call: 'org-chart.level' },
          body: { kind: 'branch', id: 'role', cases },
        }
      : { kind: 'value', id: 'replies', value: { value: [] } };
  return {
    kind: 'loop',
    id: 'climb',
    max_iterations: Math.max(1, ...routes.map(({ levels }) => levels.length)),
    until: isAt(['level', 'result', 'next'], 'up', '!='),
    body: {
      kind: 'sequence',
      id: 'level',
      nodes: [replies, { kind: 'value', id: 'tally', value: { call: 'org-chart.tally' } }],
    },
  };
}

function question(from: string, to: 'role' | 'user'): Formula {
  return { call: 'org-chart.question', with: { from, to } };
}
