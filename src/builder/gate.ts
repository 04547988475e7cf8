import { z } from 'zod';
import {
  GATE_CALL,
  type Gate,
  type GateAction,
  type GateCall,
  type GateRule,
} from '../core/contracts/gate.ts';
import { checkGateNames } from '../core/plan/gate-names.ts';
import { defined } from '../core/values/defined.ts';
import type { Lowering } from './lowering.ts';
import { fits } from './options.ts';

interface Rule<S, Action extends GateAction> {
  /** A pure function, or an expression such as `error.status == 429`. */
  when: string | ((call: GateCall, state: S) => boolean);
  then: Action;
  /** Said in warnings, errors and events. */
  reason?: string | undefined;
}

/** Rules around each model call. The first that holds decides. `S` is the state that they may read. */
export interface GateOptions<S = unknown> {
  before?: readonly Rule<S, 'fallback' | 'fail'>[] | undefined;
  after?: readonly Rule<S, GateAction>[] | undefined;
  /** The aliases that `fallback` moves on to, in order. */
  fallback?: readonly string[] | undefined;
  /** The most attempts on each alias. */
  maxAttempts?: number | undefined;
  breaker?: { failures: number; cooldownMs: number } | undefined;
}

const rulesOf = (...actions: GateAction[]): z.ZodType =>
  z
    .array(z.strictObject({ when: z.unknown(), then: z.enum(actions), reason: z.string().optional() }))
    .optional();

const optionsSchema = z.strictObject({
  before: rulesOf('fallback', 'fail'),
  after: rulesOf('retry', 'fallback', 'fail'),
  fallback: z.array(z.string().min(1)).optional(),
  maxAttempts: z.int().min(1).optional(),
  breaker: z.strictObject({ failures: z.int().min(1), cooldownMs: z.int().min(0) }).optional(),
});

export function lowerGate(options: GateOptions<never>, lowering: Lowering): Gate {
  if (!fits(optionsSchema, options, lowering)) return {};
  const { before = [], after = [], fallback, maxAttempts, breaker } = options;
  const lowerAll = (key: string, rules: readonly Rule<never, GateAction>[]): GateRule[] =>
    rules.map((rule, index) => {
      const at = lowering.at(key, index);
      if (rule.then === 'fallback' && !fallback?.length)
        at.problem('missing', 'There is no alias to fall back on.', 'List some under "fallback".');
      return defined({ ...rule, when: lowerWhen(rule.when, at.at('when')) });
    });
  return defined({
    fallback: fallback && [...fallback],
    max_attempts: maxAttempts,
    breaker: breaker && { failures: breaker.failures, cooldown_ms: breaker.cooldownMs },
    before: lowerAll('before', before),
    after: lowerAll('after', after),
  });
}

function lowerWhen(when: Rule<never, GateAction>['when'], lowering: Lowering): GateRule['when'] {
  if (typeof when === 'function')
    return lowering.condition((state: Record<string, GateCall>) => when(state[GATE_CALL]!, state as never));
  const condition = lowering.condition(when);
  const problems = 'call' in condition ? [] : checkGateNames(condition);
  for (const { type, msg, hint } of problems) lowering.problem(type, msg, hint);
  return condition;
}
