import type { Formula } from '../../core/contracts/formula.ts';
import type { PlanNode } from '../../core/contracts/plan-tree.ts';
import { own, type Json } from '../../core/values/json.ts';
import { readCheck } from './condition.ts';
import type { Part } from './functions.ts';
import type { Lane } from './lanes.ts';
import type { ChartLowering } from './lowering.ts';
import { withPolicy } from './policy/lower.ts';
import { VERDICT_REQUEST } from './policy/verdict.ts';
import { faultOf, keysOf, pathsIn } from './references.ts';
import { askRole } from './roles.ts';
import type { Step } from './schema.ts';
import { agentsFor, instanceCount, workerOf } from './staffing.ts';
import { templatesOf } from './steps.ts';

export interface Position {
  lowering: ChartLowering;
  /** The number of the top-level step. */
  top: number;
  /** The node whose result came just before. */
  previous: string;
  /** The id of the nearest numbered step, which those in a sequence extend, so that they hide none. */
  stem: string;
  /** The id of the nearest branch of a `parallel`, which those inside it extend for the same reason. */
  branch?: string;
  lane: Lane;
}

type Of<Type> = Step & { type: Type };

const REQUESTS = { review: 'Review the following.', approve: 'Approve or reject the following.' };
/** An agent may be barred from typing numbers, so it is asked for no confidence. */
const AGENT_VERDICT = 'End your reply with the line "VERDICT: " and one of approve, revise or reject.';

export function lowerStep(step: Step, id: string, at: Position): PlanNode {
  switch (step.type) {
    case 'assign':
      return warning(lowerAssign(step, id, at), templatesOf(step), at);
    case 'review':
    case 'approve':
      return warning(lowerDecision(step, id, at), templatesOf(step), at);
    case 'parallel':
      return lowerParallel(step.steps, id, at);
    case 'sequential':
      return lowerSequential(step.steps, id, at);
    case 'select':
      return { kind: 'value', id, value: selection(step, at) };
    case 'aggregate':
      return lowerAggregate(step, id, at);
    case 'condition':
      return lowerCondition(step, id, at);
  }
}

/** Warns of a result's fields that turn out to be missing. A path that never could have a value is reported on loading. */
function warning(node: PlanNode, templates: Json, { top }: Position): PlanNode {
  const paths = [...new Set([...pathsIn(templates)].map(({ path }) => path))].filter((path) => {
    const [variable, field] = keysOf(path);
    return variable !== 'input' && field !== undefined && !faultOf(path, top);
  });
  if (paths.length === 0) return node;
  const value = { call: 'org-chart.missing', with: paths };
  const references: PlanNode = { kind: 'value', id: 'references', value, warns: true, aside: true };
  return {
    kind: 'sequence',
    id: node.id,
    nodes: [references, { ...node, id: node.kind === 'branch' ? 'check' : 'send' }],
  };
}

function messageOf(parts: Part[]): Formula {
  return { call: 'org-chart.message', with: parts };
}

function lowerAssign(
  { role, task, input }: Of<'assign'>,
  id: string,
  { lowering, lane }: Position,
): PlanNode {
  const parts = [task, ...(input === undefined ? [] : [input])].map((template) => ({ template }));
  return withPolicy(lowering, role, { id, task: messageOf(parts), instance: lane.take(role) });
}

function lowerDecision(step: Of<'review' | 'approve'>, id: string, at: Position): PlanNode {
  const { lowering, lane, previous } = at;
  const role = step.type === 'review' ? step.reviewer : step.approver;
  const task = messageOf([
    { template: REQUESTS[step.type] },
    step.subject === undefined ? { node: previous } : { template: step.subject },
    { template: agentsFor(lowering, role).length > 0 ? AGENT_VERDICT : VERDICT_REQUEST },
  ]);
  return askRole(lowering, role, { id, task, instance: lane.take(role, 0), decides: step.type });
}

/** A branch waits for the earlier ones that use any of its instances. */
function lowerParallel(steps: Step[], id: string, at: Position): PlanNode {
  const lanes = at.lane.fork(steps.length);
  const branches = steps.map((step, index) => {
    const branch = `${at.branch ?? 'branch'}_${index}`;
    return lowerStep(step, branch, { ...at, branch, lane: lanes[index]! });
  });
  const nodes = branches.map((node, index) => {
    const sees = branches.filter((_, other) => other < index && lanes[other]!.sharesWith(lanes[index]!));
    return sees.length > 0 ? { ...node, sees: sees.map((other) => other.id) } : node;
  });
  const group: PlanNode = { kind: 'graph', id: 'parallel', nodes, on_failure: 'fail_fast' };
  const results = nodes.map((node) => `{{parallel.result.${node.id}}}`);
  return { kind: 'sequence', id, nodes: [group, listOf(results)] };
}

function lowerSequential(steps: Step[], id: string, at: Position): PlanNode {
  const idOf = (index: number): string => `${at.stem}_${index}`;
  const nodes = steps.map((step, index) => {
    const previous = index > 0 ? idOf(index - 1) : at.previous;
    return lowerStep(step, idOf(index), { ...at, stem: idOf(index), previous });
  });
  return { kind: 'sequence', id, nodes: [...nodes, listOf(nodes.map((node) => `{{${node.id}.result}}`))] };
}

function lowerAggregate({ method }: Of<'aggregate'>, id: string, { previous: of }: Position): PlanNode {
  const node: PlanNode = { kind: 'value', id, value: { call: 'org-chart.aggregate', with: { method, of } } };
  if (method !== 'majority') return node;
  const value = { call: 'org-chart.split', with: of };
  const split: PlanNode = { kind: 'value', id: 'split', value, warns: true, aside: true };
  return { kind: 'sequence', id, nodes: [split, { ...node, id: 'majority' }] };
}

function listOf(references: string[]): PlanNode {
  return { kind: 'value', id: 'results', value: { fill: references } };
}

function selection({ role, criteria }: Of<'select'>, { lowering, lane, top }: Position): Formula {
  const length = instanceCount(own(lowering.chart.structure.roles, role)!);
  const instances = Array.from({ length }, (_, index) => workerOf(lowering, role, index).instance);
  if (criteria === 'best') return { call: 'org-chart.best', with: instances };
  if (criteria === 'round_robin') return { value: instances[top % length]! };
  return { value: instances[criteria === 'availability' ? lane.idle(role) : 0]! };
}

function lowerCondition(step: Of<'condition'>, id: string, at: Position): PlanNode {
  const { when, operands } = readCheck(String(step.check));
  const variables = [...operands].map(
    ([name, given]) => [name, { call: 'org-chart.operand', with: given }] as const,
  );
  const node: PlanNode = {
    kind: 'branch',
    id,
    with: Object.fromEntries(variables),
    cases: [{ when, then: lowerStep(step.then, 'then', at) }],
    otherwise: step.else
      ? lowerStep(step.else, 'else', at)
      : { kind: 'value', id: 'else', value: { value: null } },
  };
  const templates = [...operands.values()].map(({ template }) => template);
  return warning(node, templates, at);
}
