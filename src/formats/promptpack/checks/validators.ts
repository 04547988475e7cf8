import type { PlanNode } from '../../../core/contracts/plan-tree.ts';
import { under } from '../../../core/errors/fabric-error.ts';
import type { PackLowering } from '../lowering.ts';
import type { Prompt, Validator } from '../schema.ts';
import { withEffect } from './check.ts';
import { calling, idMaker, judgeNodes, OPTIONAL } from './nodes.ts';
import { resolveValidator } from './resolve.ts';
import type { ValidatorSpec } from './specs.ts';

export interface Guard {
  of: ValidatorSpec['of'];
  blocks: boolean;
  node: PlanNode;
}

const SIDES = { input: ['message'], output: ['reply'], both: ['message', 'reply'] } as const;

/** Those that block come first, so that no warning tells of a reply that is then blocked. */
export function guardsOf(lowering: PackLowering, prompt: Prompt): Guard[] {
  const key = Object.entries(lowering.pack.prompts).find(([, one]) => one === prompt)?.[0] ?? prompt.id;
  const idFor = idMaker();
  const guards = (prompt.validators ?? []).flatMap((validator, index) => {
    if (!validator.enabled) return [];
    const { value, faults } = resolveValidator(validator, lowering.host);
    const blocks = validator.fail_on_violation;
    for (const fault of blocks ? under(['prompts', key, 'validators', index], faults) : [])
      lowering.report(withEffect(fault, validator));
    if (!value) return [];
    return SIDES[value.direction].map((of): Guard => {
      const spec: ValidatorSpec = { ...value.check, prompt: key, of, blocks, ...messageOf(validator) };
      const id = idFor(`validate_${validator.type}`);
      const judges = judgeNodes(lowering, spec, { role: 'validator', of, code: value.code });
      const verdict: PlanNode = {
        kind: 'value',
        id: 'verdict',
        value: calling('validate', spec),
        warns: true,
      };
      const whole: PlanNode =
        judges.length > 0 ? { kind: 'sequence', id, nodes: [...judges, verdict] } : verdict;
      return { of, blocks, node: { ...whole, id, aside: true, ...(!blocks && OPTIONAL) } };
    });
  });
  return guards.sort((a, b) => Number(b.blocks) - Number(a.blocks));
}

function messageOf({ message, params }: Validator): { message?: string } {
  const text = message ?? params.message;
  return typeof text === 'string' ? { message: text } : {};
}
