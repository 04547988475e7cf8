import { under, type ErrorDetail } from '../../../core/errors/fabric-error.ts';
import type { Key } from '../../../core/values/json.ts';
import type { Findings, HostCode } from '../../format.ts';
import type { Eval, Pack, Validator } from '../schema.ts';
import { resolveEval, resolveValidator } from './resolve.ts';

/** Only warnings, since another host may register what this one lacks. */
export function checkJudges(pack: Pack, host: HostCode): Findings {
  const warnings = checkEvals(['evals'], pack.evals ?? [], host);
  for (const [key, { validators = [], evals = [] }] of Object.entries(pack.prompts)) {
    for (const [index, validator] of validators.entries()) {
      if (!validator.enabled) continue;
      const { faults, notes } = resolveValidator(validator, host);
      const found = [...faults.map((fault) => withEffect(fault, validator)), ...notes];
      warnings.push(...under(['prompts', key, 'validators', index], found));
    }
    warnings.push(...checkEvals(['prompts', key, 'evals'], evals, host));
  }
  return { problems: [], warnings };
}

export function withEffect(fault: ErrorDetail, { fail_on_violation: blocks }: Validator): ErrorDetail {
  const effect = blocks
    ? 'This validator blocks, so its prompt cannot run.'
    : 'This validator checks nothing.';
  return { ...fault, msg: `${fault.msg} ${effect}` };
}

function checkEvals(loc: readonly Key[], evals: readonly Eval[], host: HostCode): ErrorDetail[] {
  return evals.flatMap((one, index) => {
    if (!one.enabled) return [];
    const { faults, notes } = resolveEval(one, host);
    const skipped = faults.map((fault) => ({
      ...fault,
      msg: `${fault.msg} The eval "${one.id}" is skipped.`,
    }));
    return [...under([...loc, index], [...skipped, ...notes])];
  });
}
