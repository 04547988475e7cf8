import type { Expression } from '../expressions/tree.ts';
import type { GraphNode, LoopNode, MapNode, PlanNode } from '../contracts/plan-tree.ts';
import type { PlanStep } from '../contracts/plan.ts';
import type { FabricSpec } from '../contracts/settings.ts';
import type { PipelineSkill } from '../contracts/skill.ts';
import type { ForEachStep, LoopStep, WrittenPlan, WrittenStep } from '../contracts/written-step.ts';
import { own } from '../values/json.ts';
import { bindPorts, type ExpectedInputs } from './binding.ts';
import { dependenciesOf, readWithin } from './dependencies.ts';
import { compensationOf, isCall, modelWrittenInside, startOf, variablesOf } from './groups.ts';
import { parseWhen } from './when.ts';

export { dependenciesOf };

export interface Lowering {
  spec: Pick<FabricSpec, 'skills' | 'limits'>;
  inputs: ExpectedInputs;
  isModelWritten(step: PlanStep): boolean;
  /** The names that the groups around a step give it. They are no steps, so nothing waits for them. */
  variables?: readonly string[];
}

type Steps = Omit<WrittenPlan, 'objective'>;

export function planOf({ flow, steps, bindings, on_failure }: PipelineSkill): Steps {
  return { steps: flow ?? steps, outputs: bindings, ...(on_failure && { on_failure }) };
}

/** Turns a checked plan into a graph, with every binding and dependency stated. */
export function lowerPlan({ steps, outputs = {}, on_failure }: Steps, lowering: Lowering): GraphNode {
  const nodes = steps.map((step) => lowerStep(step, lowering));
  return { kind: 'graph', id: 'plan', nodes, outputs, ...(on_failure && { on_failure }) };
}

function lowerStep(step: WrittenStep, lowering: Lowering): PlanNode {
  const { retry, on_error: onError, timeout_ms: timeout, when } = step;
  const maxChars = lowering.spec.limits.expression_chars;
  const isStep = (id: string): boolean => !lowering.variables?.includes(id);
  const needs = dependenciesOf(step, maxChars).filter(isStep);
  const sees = readWithin(step, maxChars).filter((id) => isStep(id) && !needs.includes(id));
  const undo = compensationOf(step);
  return {
    ...lowerForm(step, lowering),
    depends_on: needs,
    ...(sees.length > 0 && { sees }),
    ...(when !== undefined && { when: conditionOf(when, lowering) }),
    ...((retry ?? onError) && { on_error: { ...retry, continue: onError === 'continue' } }),
    ...(timeout !== undefined && { timeout_ms: timeout }),
    ...(undo && { compensate: lowerForm(undo, lowering) }),
  };
}

function lowerForm(step: WrittenStep, lowering: Lowering): PlanNode {
  const { id } = step;
  if (isCall(step)) {
    const { component, params = {}, inputs = {} } = step;
    const bound = bindPorts(own(lowering.spec.skills, component)?.inputs ?? {}, inputs, lowering.inputs);
    return {
      kind: 'step',
      id,
      component,
      params,
      inputs: bound,
      model_written: lowering.isModelWritten(step),
    };
  }
  if ('sequence' in step) return sequenceOf(id, step.sequence, lowering);
  if ('for_each' in step) return lowerForEach(step, lowering);
  if ('loop' in step) return lowerLoop(step, lowering);
  if ('parallel' in step) {
    const nodes = step.parallel.map((member) => lowerStep(member, lowering));
    const graph = { kind: 'graph', id, outputs: step.outputs ?? {} } as const;
    return step.tolerant
      ? { ...graph, nodes: nodes.map(tolerated) }
      : { ...graph, nodes, on_failure: 'fail_fast' };
  }
  const cases = step.cases.map((one, index) => ({
    when: conditionOf(one.when, lowering),
    then: bodyOf(`case_${index + 1}`, one.do, lowering),
  }));
  const otherwise = step.otherwise && bodyOf('otherwise', step.otherwise, lowering);
  return { kind: 'branch', id, cases, ...(otherwise && { otherwise }) };
}

function lowerForEach(step: ForEachStep, lowering: Lowering): MapNode {
  const body = bodyOf('do', step.do, inside(step, lowering));
  return {
    kind: 'map',
    id: step.id,
    over: { fill: step.for_each },
    as: step.as ?? 'item',
    body: step.tolerant ? tolerated(body) : body,
    fail_fast: !step.tolerant,
  };
}

function lowerLoop(step: LoopStep, lowering: Lowering): LoopNode {
  const { result, outputs } = startOf(step);
  return {
    kind: 'loop',
    id: step.id,
    body: bodyOf('do', step.loop, inside(step, lowering)),
    max_iterations: step.max_iterations,
    ...(step.start && { start: { result: { fill: result }, outputs } }),
    ...(step.until !== undefined && { until: conditionOf(step.until, lowering) }),
  };
}

function inside(step: ForEachStep | LoopStep, lowering: Lowering): Lowering {
  return {
    ...lowering,
    variables: [...(lowering.variables ?? []), ...variablesOf(step)],
    isModelWritten: modelWrittenInside(step, lowering.isModelWritten),
  };
}

/** A lone component needs no sequence around it, which keeps its path short. */
function bodyOf(id: string, steps: readonly WrittenStep[], lowering: Lowering): PlanNode {
  const [first] = steps;
  return steps.length === 1 && isCall(first!) ? lowerStep(first, lowering) : sequenceOf(id, steps, lowering);
}

function sequenceOf(id: string, steps: readonly WrittenStep[], lowering: Lowering): PlanNode {
  return { kind: 'sequence', id, nodes: steps.map((step) => lowerStep(step, lowering)), or_skip: true };
}

function tolerated(node: PlanNode): PlanNode {
  return { ...node, on_error: { ...node.on_error, continue: true } };
}

function conditionOf(text: string, { spec }: Lowering): Expression {
  return parseWhen(text, spec.limits.expression_chars);
}
