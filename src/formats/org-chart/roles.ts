import type { Formula } from '../../core/contracts/formula.ts';
import type { Tool } from '../../core/contracts/model-task.ts';
import type { PlanNode } from '../../core/contracts/plan-tree.ts';
import { own } from '../../core/values/json.ts';
import type { ChartLowering } from './lowering.ts';
import { CONFIDENCE_REQUEST } from './policy/verdict.ts';
import { agentsFor, workerOf } from './staffing.ts';
import { unusedInputs } from './steps.ts';

export interface Asking {
  id: string;
  /** Gives text. It is worked out in the scope around the node. */
  task: Formula;
  /** From 0. */
  instance?: number | undefined;
  /** For a model. An agent has its own. */
  tools?: Tool<PlanNode>[] | undefined;
  /** Makes the reply a decision, with `verdict`, `approved` and `feedback`. */
  decides?: 'review' | 'approve' | undefined;
}

/** Sends one message to one instance of a role. The node's result is a `Reply`. */
export function askRole(lowering: ChartLowering, role: string, asking: Asking): PlanNode {
  const { id, task, instance, tools = [], decides } = asking;
  const worker = workerOf(lowering, role, instance);
  const from = `as_${role.replace(/[^\p{L}\p{N}_-]/gu, '_')}`;
  const message = { fill: '{{task.result}}' };
  const work: PlanNode =
    agentsFor(lowering, role).length > 0
      ? { kind: 'agent', id: from, agent: worker.agent, instruction: message, report_text: true }
      : {
          kind: 'model',
          id: from,
          system: systemOf(lowering, role),
          history: { call: 'org-chart.history', with: worker.instance },
          prompt: message,
          grounding: false,
          ...(tools.length > 0 && { tools, report_calls: true }),
          ...(decides && { check: { call: 'org-chart.verdict' } }),
        };
  const reply = { call: 'org-chart.reply', with: { worker, from, ...(decides && { decides }) } };
  return {
    kind: 'sequence',
    id,
    with: { task },
    nodes: [work, { kind: 'value', id: 'reply', value: reply }],
  };
}

function systemOf({ chart }: ChartLowering, id: string): Formula {
  const { name = id, description, threadConfig, capabilities, expertise } = own(chart.structure.roles, id)!;
  const skills = [...new Set([...capabilities, ...expertise])];
  const objective = threadConfig?.enabled === false ? undefined : threadConfig?.objective;
  const lines = [
    `Your role in this team: ${name}.`,
    description,
    skills.length > 0 && `Your strengths: ${skills.join(', ')}.`,
    objective,
    !objective?.includes('CONFIDENCE:') && CONFIDENCE_REQUEST,
  ];
  const text = lines.flatMap((line) => (line ? [line.trim()] : [])).join('\n');
  const inputs = unusedInputs(chart);
  return inputs?.length === 0 ? { value: text } : { call: 'org-chart.brief', with: { text, inputs } };
}
