import type { EffectEntry } from '../../adapters/store/journal-format.ts';
import { componentOf, isLeaf } from '../../core/runtime/record-step.ts';
import { rowCounts } from '../../core/runtime/step-facts.ts';
import { isObject, type Json, type JsonObject } from '../../core/values/json.ts';
import { usageOf } from '../record/effects.ts';
import type { RunRecord } from '../record/open.ts';
import { frameOf, nameOf } from '../record/paths.ts';
import type { ModelCall } from './calls.ts';
import { isFrame, rootFrameOf, type Frame } from './frames.ts';
import { leafOf } from './leaves.ts';
import type { AgentNode, GroupNode, StepNode, Timed, TraceNode } from './nodes.ts';
import { Shapes } from './shapes.ts';

const ATTEMPTS = new Set(['compute', 'tool', 'evaluate']);

export function treeOf(record: RunRecord, calls: readonly ModelCall[]): TraceNode[] {
  const byPath = new Map(calls.map((call) => [call.path, call]));
  const shapes = new Shapes(record);
  const childrenOf = ({ items, step, pending }: Frame): TraceNode[] => {
    // A step's last failure is told on its own line.
    const told = step?.error && items.findLast((item) => !isFrame(item) && ATTEMPTS.has(item.kind));
    const children = items
      .filter((item) => item !== told)
      .flatMap((item) =>
        isFrame(item) ? nodeOf(item, childrenOf(item), shapes) : (leafOf(item, byPath) ?? []),
      )
      .filter((node) => node.kind !== 'group' || node.children.length > 0);
    if (!pending) return children;
    const { path, ...question } = pending;
    return [...children, { kind: 'question', question, status: 'waiting' }];
  };
  return childrenOf(rootFrameOf(record, shapes));
}

function nodeOf(frame: Frame, children: TraceNode[], shapes: Shapes): TraceNode {
  const { path, effects, undoes } = frame;
  const own = effects.filter((entry) => frameOf(entry) === path);
  const facts = agentFacts(frame, own) ?? stepFacts(frame, own) ?? declaredFacts(frame, shapes);
  const measures = { ...spanOf(effects), usage: usageOf(effects) };
  return { ...facts, path, name: nameOf(path), ...measures, ...(undoes && { undoes }), children };
}

function spanOf(effects: readonly EffectEntry[]): Timed | undefined {
  if (effects.length === 0) return undefined;
  const start = effects.reduce((first, { at }) => Math.min(first, at), Infinity);
  const end = effects.reduce((last, { at, ms }) => Math.max(last, at + ms), 0);
  return { at: start, ms: end - start };
}

type Facts<Node> = Omit<Node, 'path' | 'name' | 'usage' | 'children'>;

function agentFacts({ agent: record }: Frame, own: readonly EffectEntry[]): Facts<AgentNode> | undefined {
  if (record) {
    const { agent, instruction, status, backend } = record;
    return { kind: 'agent', agent, instruction, status, backend };
  }
  const admitted = own.find((entry) => entry.kind === 'admit')?.request;
  return (
    admitted && {
      kind: 'agent',
      agent: admitted.agent,
      instruction: admitted.instruction,
      status: 'unfinished',
    }
  );
}

const NO_WORK = { params: {}, rows_in: [], rows_out: [], cached: false };

function stepFacts({ step }: Frame, own: readonly EffectEntry[]): Facts<StepNode> | undefined {
  const computed = own.findLast((entry) => entry.kind === 'compute');
  const called = own.findLast((entry) => entry.kind === 'tool');
  const cached = computed?.cached ?? false;
  if (step) {
    const { kind, component, status, error, result, basis } = step;
    return {
      kind: 'step',
      ...(kind && { step_kind: kind }),
      component,
      status,
      // A question is told with its answer, and the arguments of a call that failed are only in its effect.
      params: kind === 'ask' ? {} : called ? asParams(called.request.args) : step.params,
      ...(basis && (kind === 'tool' || kind === 'value') && { result }),
      rows_in: rowCounts(step.inputs),
      rows_out: rowCounts(step.outputs),
      cached,
      ...(error && { error }),
    };
  }
  const last = computed ?? called;
  if (!last) return undefined;
  const work =
    last.kind === 'compute'
      ? { component: last.request.component, params: last.request.params }
      : { step_kind: 'tool' as const, component: last.request.name, params: asParams(last.request.args) };
  return { kind: 'step', ...NO_WORK, ...work, status: 'error' in last.outcome ? 'failed' : 'ok', cached };
}

function asParams(args: Json): JsonObject {
  return isObject(args) ? args : { input: args };
}

/** For a frame that left no record: one that only holds others, or a step that never ended. */
function declaredFacts({ path, pending }: Frame, shapes: Shapes): Facts<StepNode> | Facts<GroupNode> {
  const node = shapes.at(path)?.node;
  if (node && isLeaf(node)) {
    const kind = node.kind !== 'step' && { step_kind: node.kind };
    return {
      kind: 'step',
      ...NO_WORK,
      ...kind,
      component: componentOf(node),
      status: pending ? 'paused' : 'unfinished',
    };
  }
  const of = nameOf(path).startsWith('[') ? 'iteration' : shapes.groupAt(path);
  return { kind: 'group', ...(of && { of }) };
}
