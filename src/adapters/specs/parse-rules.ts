import type { z } from 'zod';
import { checkTurnNames, TURN } from '../../core/context/turn.ts';
import { type Gate, type GateRule } from '../../core/contracts/gate.ts';
import { FabricError, under, type ErrorDetail } from '../../core/errors/fabric-error.ts';
import { nearNames } from '../../core/errors/suggest.ts';
import { checkCondition } from '../../core/expressions/condition.ts';
import { parseExpression } from '../../core/expressions/parse.ts';
import { namesIn, type Expression } from '../../core/expressions/tree.ts';
import { checkGateNames } from '../../core/plan/gate-names.ts';
import { defined } from '../../core/values/defined.ts';
import type { Key } from '../../core/values/json.ts';
import { formatKeyPath } from '../../core/values/key-path.ts';
import type { gateSchema } from './context-schema.ts';

const NEVER: Expression = { kind: 'literal', value: false };

/** An injection's `when`. Its problems are added to `problems`, under `loc`. */
export function parseTurnRule(source: string, loc: readonly Key[], problems: ErrorDetail[]): Expression {
  return parseCondition(source, checkOnlyTurn, loc, problems);
}

export function parseGate(written: z.output<typeof gateSchema>, problems: ErrorDetail[]): Gate {
  const rulesOf = (phase: 'before' | 'after'): GateRule[] | undefined =>
    written[phase]?.map((rule, index) => {
      const loc = ['gate', phase, index];
      if (rule.then === 'fallback' && !written.fallback?.length) {
        const [msg, hint] = ['There is no alias to fall back to.', 'List some in the gate\'s "fallback".'];
        problems.push({ loc: [...loc, 'then'], type: 'missing', msg, hint });
      }
      return {
        ...rule,
        when: parseCondition(rule.when, checkGateNames, [...loc, 'when'], problems),
      } as GateRule;
    });
  return defined({ ...written, before: rulesOf('before'), after: rulesOf('after') }) as Gate;
}

function parseCondition(
  source: string,
  checkNames: (condition: Expression) => Iterable<ErrorDetail>,
  loc: readonly Key[],
  problems: ErrorDetail[],
): Expression {
  try {
    const condition = parseExpression(source);
    problems.push(...under(loc, [...checkCondition(condition), ...checkNames(condition)]));
    return condition;
  } catch (error) {
    if (!FabricError.is(error)) throw error;
    problems.push(...under(loc, error.details));
    return NEVER;
  }
}

function* checkOnlyTurn(condition: Expression): Iterable<ErrorDetail> {
  yield* checkTurnNames(condition);
  for (const keys of namesIn(condition)) {
    if (keys[0] === TURN) continue;
    const isTypo = nearNames(String(keys[0]), [TURN]).length > 0;
    const meant = formatKeyPath([TURN, ...keys.slice(isTypo ? 1 : 0)]);
    const msg = `This rule can read only "${TURN}", and not ${formatKeyPath(keys)}.`;
    yield { loc: [], type: 'unknown_reference', msg, hint: `Write ${meant}, or put a text in quotes.` };
  }
}
