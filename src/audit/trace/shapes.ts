import type { PlanNode } from '../../core/contracts/plan-tree.ts';
import type { WrittenPlan } from '../../core/contracts/written-step.ts';
import { lowerPlan, planOf } from '../../core/plan/lower.ts';
import { areFlat } from '../../core/plan/shape.ts';
import { nameOf } from '../../core/runtime/graph.ts';
import { patternOf } from '../../core/runtime/paths.ts';
import { own, type Json } from '../../core/values/json.ts';
import { effectsOf } from '../record/effects.ts';
import type { RunRecord } from '../../adapters/store/run-record.ts';

const GROUP_NAMES = { sequence: 'sequence', graph: 'parallel', branch: 'branch', map: 'map', loop: 'loop' };

type Steps = Omit<WrittenPlan, 'objective'>;

/** A node of a tree, and the pattern of the paths at which it runs. */
export interface Shape {
  node: PlanNode;
  pattern: string;
  /** Whether it undoes the node that its path lies inside. */
  isCompensation: boolean;
  parts: Shape[];
  compensation: Shape | undefined;
}

/** What a workflow, or a plan with groups, declared. It says what the steps' records cannot. */
export class Shapes {
  /** The outermost. A run of flat plans has none. */
  readonly roots: Shape[] = [];
  readonly #byPattern = new Map<string, Shape>();

  constructor(record: RunRecord) {
    const { target } = record.journal.start.request;
    if (target.kind === 'tree') this.roots.push(this.#add(target.tree.root, ''));
    const lowering = { spec: record.spec, inputs: {}, isModelWritten: () => false };
    for (const [pattern, plan] of plansOf(record)) {
      if (isFlat(plan)) continue;
      for (const node of lowerPlan(plan, lowering).nodes)
        this.roots.push(this.#add(node, below(pattern, node.id)));
    }
  }

  at(path: string): Shape | undefined {
    return this.#byPattern.get(patternOf(path));
  }

  /** Such as `loop`, for a node that only holds others. */
  groupAt(path: string): string | undefined {
    const kind = this.at(path)?.node.kind;
    return kind && kind in GROUP_NAMES ? GROUP_NAMES[kind as keyof typeof GROUP_NAMES] : undefined;
  }

  #add(node: PlanNode, pattern: string, isCompensation = false): Shape {
    const inside = 'body' in node ? `${pattern}[*]` : pattern;
    const parts = partsOf(node).map((part) => this.#add(part, below(inside, nameOf(part))));
    const compensation =
      node.compensate && this.#add(node.compensate, below(pattern, node.compensate.id), true);
    const shape = { node, pattern, isCompensation, parts, compensation };
    this.#byPattern.set(pattern, shape);
    return shape;
  }
}

function below(outer: string, name: string): string {
  return outer ? `${outer}/${name}` : name;
}

/** The plans and pipelines that ran, by the pattern of their place. */
function plansOf(record: RunRecord): Map<string, Steps> {
  const plans = new Map<string, Steps>();
  const addPipeline = (path: string, name: string | undefined): void => {
    const skill = own(record.spec.skills, name ?? '');
    if (skill?.runtime === 'pipeline') plans.set(patternOf(path), planOf(skill));
  };
  for (const { request, outcome } of effectsOf(record, 'check', ''))
    if ('value' in outcome && outcome.value.length === 0) plans.set('', request.plan as unknown as Steps);
  for (const { path, kind, plans: accepted } of record.outcome?.agents ?? [])
    if (kind === 'pipeline') addPipeline(path, accepted[0]?.steps[0]?.component);
  for (const { path, kind, component } of record.outcome?.steps ?? [])
    if (!kind) addPipeline(path, component);
  return plans;
}

/** Whether a model could have written it. */
export function isFlat({ steps, on_failure: onFailure }: Steps): boolean {
  return !onFailure && areFlat(steps);
}

function partsOf(node: PlanNode): PlanNode[] {
  if ('nodes' in node) return node.nodes;
  if (node.kind === 'map' && node.as !== undefined)
    return [{ kind: 'value', id: node.as, value: node.over }, node.body];
  if ('body' in node) return [node.body];
  if (node.kind !== 'branch') return [];
  return [...node.cases.map(({ then }) => then), ...(node.otherwise ? [node.otherwise] : [])];
}

/** What a program was given; null for any other run. */
export function payloadOf({ journal }: RunRecord): Json {
  const { target } = journal.start.request;
  return (target.kind === 'tree' ? target.payload : null) ?? null;
}
