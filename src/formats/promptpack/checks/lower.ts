import type { Formula } from '../../../core/contracts/formula.ts';
import type { PlanNode } from '../../../core/contracts/plan-tree.ts';
import type { PackLowering } from '../lowering.ts';
import type { Eval, Prompt } from '../schema.ts';
import { evalNodes, evalsFor } from './evals.ts';
import { MESSAGE, SUBJECT } from './functions.ts';
import { EVALS_ID } from './scores.ts';
import { guardsOf } from './validators.ts';

const TURN_TRIGGERS = ['every_turn', 'sample_turns', 'on_workflow_step'];
const SESSION_TRIGGERS = ['on_session_complete', 'sample_sessions', 'on_conversation_complete'];
const REPLY: Formula = { fill: '{{reply.result}}' };
const FIRST_MESSAGE: Formula = { fill: '{{payload.result.message}}' };

export interface CheckOptions {
  /** What the user last said, where the turn's message may be a workflow's own words. */
  said?: Formula | undefined;
  /** Evals that the caller runs itself, and so the turn does not. */
  scoredLater?: readonly string[] | undefined;
}

/** A turn with its prompt's validators and evals, under the same id and with the same result. A block fails it. */
export function withChecks(
  lowering: PackLowering,
  prompt: Prompt,
  turn: PlanNode,
  options: CheckOptions = {},
): PlanNode {
  const message = options.said ?? (turn.kind === 'model' ? turn.prompt : FIRST_MESSAGE);
  const due = turnEvals(lowering, prompt).filter(({ id }) => !options.scoredLater?.includes(id));
  const guards = guardsOf(lowering, prompt);
  const evals = evalNodes(lowering, EVALS_ID, due, REPLY);
  if (guards.length + evals.length === 0) return turn;

  const { id, with: names, ...work } = turn;
  const before = guards.filter(({ of }) => of === 'message').map(({ node }) => node);
  const after = guards.filter(({ of }) => of === 'reply');
  const checked: PlanNode[] = [
    { ...work, id: 'reply' },
    ...after.map(({ node }) => ({ ...node, with: { [SUBJECT]: REPLY } })),
  ];
  const guarded: PlanNode[] = after.some(({ blocks }) => blocks)
    ? [{ kind: 'sequence', id: 'reply', hold_back: true, nodes: checked }]
    : checked;
  const said: PlanNode = { kind: 'value', id: MESSAGE, value: message, aside: true };
  return {
    kind: 'sequence',
    id,
    ...(names && { with: names }),
    nodes: [said, ...before, ...guarded, ...evals],
  };
}

export function turnEvals({ pack }: PackLowering, prompt: Prompt): Eval[] {
  return evalsFor([pack, prompt], TURN_TRIGGERS);
}

/** Nodes to put after a step in a sequence, whose result they leave alone. A trigger only says whether to sample. */
export function observe(lowering: PackLowering, evalIds: readonly string[], subject: Formula): PlanNode[] {
  const named = (lowering.pack.evals ?? []).filter(({ id, enabled }) => enabled && evalIds.includes(id));
  return evalNodes(lowering, `step_${EVALS_ID}`, named, subject);
}

/**
 * Nodes to put last in a session's sequence, whose result they leave alone. `subject` is a turn, a list of turns,
 * or any output, and `prompts` are those that take part. A delegation is a session of the member's own.
 */
export function sessionEvals(
  lowering: PackLowering,
  subject: Formula,
  prompts: readonly Prompt[] = [],
): PlanNode[] {
  const { pack, isDelegated } = lowering;
  const evals = evalsFor(isDelegated ? prompts : [pack, ...prompts], SESSION_TRIGGERS);
  return evalNodes(lowering, `session_${EVALS_ID}`, evals, subject).map((node) =>
    isDelegated ? node : { ...node, with: { ...node.with, [MESSAGE]: FIRST_MESSAGE } },
  );
}
