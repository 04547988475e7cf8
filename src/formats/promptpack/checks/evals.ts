import type { Formula } from '../../../core/contracts/formula.ts';
import type { PlanNode } from '../../../core/contracts/plan-tree.ts';
import type { PackLowering } from '../lowering.ts';
import type { Eval, Pack, Prompt } from '../schema.ts';
import { SUBJECT } from './functions.ts';
import { calling, idMaker, judgeNodes, OPTIONAL } from './nodes.ts';
import { resolveEval } from './resolve.ts';
import { SCORE_ID } from './scores.ts';

/** A prompt's eval replaces the pack's of the same id, even to turn it off. */
export function evalsFor(owners: readonly (Pack | Prompt)[], triggers: readonly string[]): Eval[] {
  const declared = owners.flatMap(({ evals }) => evals ?? []);
  const byId = new Map(declared.map((one) => [one.id, one]));
  return [...byId.values()].filter(({ enabled, trigger }) => enabled && triggers.includes(trigger));
}

/** No node, or one that neither changes its sequence's result nor can fail it. */
export function evalNodes(
  lowering: PackLowering,
  id: string,
  evals: readonly Eval[],
  subject: Formula,
): PlanNode[] {
  const idFor = idMaker();
  const nodes = evals.flatMap((one) => evalNode(lowering, one, idFor(one.id)));
  if (nodes.length === 0) return [];
  return [{ kind: 'sequence', id, aside: true, ...OPTIONAL, with: { [SUBJECT]: subject }, nodes }];
}

function evalNode(lowering: PackLowering, declared: Eval, id: string): PlanNode[] {
  const { value } = resolveEval(declared, lowering.host);
  if (!value) return [];
  const { spec, when, code } = value;
  const percentage = declared.trigger.startsWith('sample_') ? declared.sample_percentage : 100;
  const isAlways = percentage === 100 && Object.keys(when).length === 0;
  const due = { id: declared.id, when, percentage, seed: lowering.options.seed ?? 0 };
  const judges = judgeNodes(lowering, spec, { role: 'eval', of: 'reply', code });
  const nodes: PlanNode[] = [
    ...judges.map((judge) => ({ ...judge, ...OPTIONAL })),
    { kind: 'value', id: SCORE_ID, value: calling('score', spec), warns: true },
  ];
  return [{ kind: 'sequence', id, ...OPTIONAL, ...(!isAlways && { when: calling('due', due) }), nodes }];
}
