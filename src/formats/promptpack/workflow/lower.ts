import type { Formula, FunctionCall } from '../../../core/contracts/formula.ts';
import type { LoopNode, PlanNode } from '../../../core/contracts/plan-tree.ts';
import type { Expression } from '../../../core/expressions/tree.ts';
import type { Json } from '../../../core/values/json.ts';
import { lowerComposition } from '../compositions/lower.ts';
import type { PackLowering } from '../lowering.ts';
import { lowerTurn } from '../prompts/turn.ts';
import type { State, Workflow } from '../schema.ts';
import { answerSchema } from './caller.ts';
import { NAMES, type Given, type workflowFunctions } from './functions.ts';
import { startAt } from './machine.ts';
import { eventsOf, maxTurnsOf, reachableFrom, rulesOf } from './rules.ts';
import { TRANSITION, workflowTools } from './tools.ts';

const VARIABLES: Formula = {
  fill: {
    artifacts: `{{${NAMES.position}.result.artifacts}}`,
    workflow_context: `{{${NAMES.position}.result.context}}`,
  },
};

/**
 * A loop with one turn in each iteration. Its result is `{state, reply, calls, artifacts, transitions}`.
 * `closing` makes the nodes that follow the loop, such as session evals, from the list of all its turns.
 */
export function lowerWorkflow(
  lowering: PackLowering,
  entry: string,
  message: Formula,
  closing: (session: Formula) => PlanNode[],
): PlanNode {
  return {
    kind: 'sequence',
    id: 'run',
    with: { [NAMES.opening]: message },
    nodes: [
      lowerLoop(lowering, lowering.pack.workflow!, entry),
      ...closing(call('promptpack.workflow.session')),
      { kind: 'value', id: 'output', value: call('promptpack.workflow.output', entry), overtime: true },
    ],
  };
}

function lowerLoop(lowering: PackLowering, workflow: Workflow, entry: string): LoopNode {
  const ids = new Set(['limit']);
  const states = reachableFrom(workflow, entry).map(([name, state]) => ({
    when: equals('previous', 'state', name),
    then: lowerState(lowering, name, state, freeId(name, ids)),
  }));
  // The failure is an iteration of its own, so that the turn which met the limit is kept.
  const limit: PlanNode = { kind: 'value', id: 'limit', value: call('promptpack.workflow.stop') };
  return {
    kind: 'loop',
    id: NAMES.loop,
    start: { result: { value: startAt(entry) }, outputs: {} },
    gather: NAMES.turns,
    body: {
      kind: 'branch',
      id: 'state',
      with: { [NAMES.position]: { fill: '{{previous.result}}' } },
      cases: [{ when: equals('previous', 'status', 'stopped'), then: limit }, ...states],
    },
    until: equals('state', 'status', 'done'),
    max_iterations: maxTurnsOf(workflow) + 1,
  };
}

function lowerState(lowering: PackLowering, name: string, state: State, id: string): PlanNode {
  const events = Object.keys(eventsOf(state));
  const given: Given = {
    ...rulesOf(lowering.pack.workflow!, state),
    awaits: state.orchestration === 'internal' ? [] : events,
    ...(state.orchestration === 'composition' && { composes: true }),
  };
  const value = call('promptpack.workflow.transition', given);
  const nodes: PlanNode[] = [
    lowerWork(lowering, state),
    ...(events.length > 0 ? [lowerPause(name, given)] : []),
    { kind: 'value', id: events.length > 0 ? 'next' : 'end', value, overtime: true },
  ];
  return { kind: 'sequence', id, nodes };
}

function lowerWork(lowering: PackLowering, state: State): PlanNode {
  const said = (part: string): Formula => call('promptpack.workflow.conversation', part);
  const shared = { id: NAMES.work, variables: VARIABLES };
  if (state.orchestration === 'composition')
    return lowerComposition(lowering, state.composition!, { ...shared, input: said('latest') });
  const extraTools = workflowTools(lowering.pack.workflow!, state);
  return lowerTurn(lowering, state.prompt_task!, {
    ...shared,
    message: said('message'),
    said: said('latest'),
    history: said('history'),
    extraTools,
    stopOn: extraTools.flatMap(({ name }) => (name === TRANSITION ? name : [])),
    skills: state.skills,
  });
}

function lowerPause(state: string, given: Given): PlanNode {
  const ask: PlanNode = {
    kind: 'ask',
    id: given.awaits.length > 0 ? 'event' : 'message',
    question: { fill: '{{pause.result.text}}' },
    details: { fill: '{{pause.result.details}}' },
    schema: answerSchema({ state, events: given.awaits }),
  };
  return {
    kind: 'branch',
    id: NAMES.answer,
    with: { pause: call('promptpack.workflow.pause', given) },
    cases: [{ when: { kind: 'name', keys: ['pause', 'result', 'waits'] }, then: ask }],
  };
}

function call(name: keyof typeof workflowFunctions, given?: Json): FunctionCall {
  return { call: name, ...(given !== undefined && { with: given }) };
}

function equals(node: string, field: string, value: string): Expression {
  const left: Expression = { kind: 'name', keys: [node, 'result', field] };
  return { kind: 'binary', operator: '==', left, right: { kind: 'literal', value } };
}

/** A state may have any name, but an id is part of a path. */
function freeId(name: string, taken: Set<string>): string {
  const stem = name.replace(/[^\p{L}\p{N}_-]|^-/gu, '_') || '_';
  let id = stem;
  for (let count = 2; taken.has(id); count++) id = `${stem}_${count}`;
  taken.add(id);
  return id;
}
