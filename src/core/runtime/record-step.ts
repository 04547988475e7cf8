import type { LeafNode, PlanNode } from '../contracts/plan-tree.ts';
import type { StepRecord } from '../contracts/run.ts';
import { isList, valueAt } from '../values/json.ts';
import { isFinished, recordsOf, type NodeOutcome } from './outcome.ts';
import type { Place } from './place.ts';
import type { Resolver } from './scope.ts';

const LEAF_KINDS: ReadonlySet<PlanNode['kind']> = new Set(['step', 'model', 'value', 'tool', 'ask']);

export function isLeaf(node: PlanNode): node is LeafNode {
  return LEAF_KINDS.has(node.kind);
}

export function componentOf(node: LeafNode): string {
  if (node.kind === 'step') return node.component;
  return node.kind === 'tool' ? node.tool : node.kind;
}

export function recordStep(node: LeafNode, outcome: NodeOutcome, resolver: Resolver, place: Place): void {
  const { frame, run } = place;
  const { path } = frame;
  const component = componentOf(node);
  const { status } = outcome;
  const step = node.kind === 'step' ? node : undefined;
  if (step) outcome.component = component;
  outcome.inputs ??= resolver.bind(step?.inputs);
  if (!isFinished(outcome) && outcome.error) outcome.error = { ...outcome.error, step_id: node.id };
  const isDone = isFinished(outcome);
  const result = isDone ? outcome.result : null;
  const warnings = node.kind === 'value' && node.warns && valueAt(result, ['warnings']);
  if (isList(warnings)) frame.warnings.push(...warnings.map(String));
  const record: StepRecord = {
    id: node.id,
    path,
    ...(node.kind !== 'step' && { kind: node.kind }),
    component,
    status,
    result,
    params: isDone ? outcome.params : (step?.params ?? {}),
    inputs: recordsOf(outcome.inputs),
    outputs: recordsOf(isDone ? outcome.outputs : {}),
    uses: [...resolver.used.keys()],
  };
  if (isDone) record.basis = outcome.basis;
  else if (outcome.error) record.error = outcome.error;
  if (isDone && outcome.constants?.length) record.constants = outcome.constants;
  frame.step = record;
  run.emit({ type: 'step_finished', path, component, status, result });
}
