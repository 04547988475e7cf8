import type { z } from 'zod';
import { checkTurnNames, TURN } from '../../core/context/turn.ts';
import { type Gate, type GateRule } from '../../core/contracts/gate.ts';
import { FabricError, under, type ErrorDetail } from '../../core/errors/fabric-error.ts';
import { nearNames, suggest } from '../../core/errors/suggest.ts';
import { checkCondition } from '../../core/expressions/condition.ts';
import { parseExpression } from '../../core/expressions/parse.ts';
import { namesIn, type Expression } from '../../core/expressions/tree.ts';
import { own, type Key } from '../../core/values/json.ts';
import { formatKeyPath } from '../../core/values/key-path.ts';
import type { gateSchema } from './context-schema.ts';
import { defined } from './fields.ts';

const NEVER: Expression = { kind: 'literal', value: false };

/** What a gate's rule can read, with the keys below each. */
const CALL_KEYS: Record<string, string[]> = {
  attempt: [],
  alias: [],
  request_tokens: [],
  error: ['type', 'message', 'status', 'transient'],
  reply: ['text', 'tool_calls', 'finish_reason'],
};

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
        when: parseCondition(rule.when, checkCallNames, [...loc, 'when'], problems),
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

function* checkCallNames(condition: Expression): Iterable<ErrorDetail> {
  for (const keys of namesIn(condition)) {
    const [key = '', below] = keys.map(String);
    const inner = own(CALL_KEYS, key);
    if (inner && (below === undefined || inner.includes(below))) continue;
    const hint = inner ? suggest(below!, inner) : suggest(key, Object.keys(CALL_KEYS));
    yield { loc: [], type: 'unknown_reference', msg: `There is no value at ${formatKeyPath(keys)}.`, hint };
  }
}
