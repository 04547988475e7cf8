import { PLAN_TREE_VERSION, type PlanNode } from '../../core/contracts/plan-tree.ts';
import type { Program, ToolFunction } from '../../core/contracts/program.ts';
import type { FormatHost, FormatOptions } from '../format.ts';
import { outputPath } from './check-workflow.ts';
import { FUNCTIONS } from './functions.ts';
import { admitInput, inputSchema } from './inputs.ts';
import { Lane } from './lanes.ts';
import { lowerStep } from './lower-step.ts';
import type { ChartLowering } from './lowering.ts';
import { keysOf, stepNumber } from './references.ts';
import type { Chart } from './schema.ts';
import { inputPaths } from './steps.ts';

export function lowerChart(chart: Chart, host: FormatHost, options: FormatOptions): Program {
  const { name, description, structure, workflow } = chart;
  const tools = new Map<string, ToolFunction>();
  const lowering: ChartLowering = { chart, host, options, useTool: (key, tool) => void tools.set(key, tool) };
  const steps = workflow.steps.map((step, top) => {
    const id = `step_${top}`;
    return lowerStep(step, id, { lowering, top, previous: nodeBefore(top), stem: id, lane: new Lane(chart) });
  });
  const summing = {
    output: outputPath(chart),
    inputs: inputPaths(chart),
    declared: Object.keys(workflow.input),
    roles: Object.keys(structure.roles),
    ...votesBehindOutput(chart),
  };
  const result: PlanNode = {
    kind: 'value',
    id: 'result',
    value: { call: 'org-chart.result', with: summing },
    warns: true,
  };
  const payloadSchema = inputSchema(workflow.input);
  return {
    name: name ?? '',
    ...(description && { description }),
    tree: {
      version: PLAN_TREE_VERSION,
      root: { kind: 'sequence', id: 'workflow', nodes: [...steps, result] },
      answer: 'text',
    },
    functions: FUNCTIONS,
    tools: Object.fromEntries(tools),
    ...(payloadSchema && { payloadSchema }),
    admit: (payload) => admitInput(workflow.input, payload),
  };
}

/** If the output is a majority's, the node that holds the votes. */
function votesBehindOutput(chart: Chart): { votes?: string } {
  const top = stepNumber(keysOf(outputPath(chart))[0]!) ?? -1;
  const step = chart.workflow.steps[top];
  return step?.type === 'aggregate' && step.method === 'majority' ? { votes: nodeBefore(top) } : {};
}

function nodeBefore(top: number): string {
  return top > 0 ? `step_${top - 1}` : 'payload';
}
