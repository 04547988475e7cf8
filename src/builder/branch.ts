import { z } from 'zod';
import type { BranchNode } from '../core/contracts/plan-tree.ts';
import { block, type Block, type Exactly, type Kept, type ResultOf, type Step } from './block.ts';
import type { Test } from './lowering.ts';
import { checkId, fits, required } from './options.ts';
import { namedSchema } from './parallel.ts';

const caseSchema = z.strictObject({ when: required, then: required });

/** Runs the first case that holds, or else `otherwise`. Without that, the result is then null. */
export function branch<
  S,
  Cases extends Record<string, { when: Test<S>; then: Step<S, unknown> }>,
  Else = null,
>(
  cases: Cases,
  otherwise?: Step<Exactly<S>, Else>,
): Block<S, Exactly<ResultOf<Cases[keyof Cases]['then']> | Kept<Else>>> {
  return block((id, lowering): BranchNode => {
    const named = fits(namedSchema, cases, lowering) ? Object.entries(cases) : [];
    return {
      kind: 'branch',
      id,
      cases: named.flatMap(([name, given]) => {
        const place = lowering.at(name);
        checkId(name, place);
        if (!fits(caseSchema, given, place)) return [];
        return [{ when: place.at('when').condition(given.when), then: place.node(name, given.then) }];
      }),
      otherwise:
        otherwise === undefined
          ? { kind: 'value', id: 'otherwise', value: { value: null } }
          : lowering.at('otherwise').node('otherwise', otherwise),
    };
  });
}
