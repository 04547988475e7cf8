import type { Condition } from '../contracts/formula.ts';
import { GATE_CALL, type GateCall, type GateRule } from '../contracts/gate.ts';
import { FabricError } from '../errors/fabric-error.ts';
import { evaluateCondition } from '../expressions/condition.ts';
import type { Outcome } from '../runtime/effects.ts';
import { holds, NodeFailure } from '../runtime/formula.ts';
import { finished } from '../runtime/outcome.ts';
import type { Place } from '../runtime/place.ts';
import { Resolver, withName, type Scope } from '../runtime/scope.ts';
import { valueAt, type Json } from '../values/json.ts';

/** The first rule that holds, if any. A rule that cannot be evaluated fails the call. */
export async function firstRule(
  rules: readonly GateRule[],
  call: GateCall,
  scope: Scope,
  place: Place,
): Promise<Outcome<GateRule | undefined>> {
  try {
    for (const rule of rules) {
      if (await applies(rule.when, call as unknown as Json, scope, place)) return { value: rule };
    }
    return { value: undefined };
  } catch (error) {
    if (error instanceof NodeFailure) return { error: error.report };
    if (FabricError.is(error) && error.category === 'params') return { error: error.toJSON() };
    throw error;
  }
}

async function applies(when: Condition, call: Json, scope: Scope, place: Place): Promise<boolean> {
  if ('call' in when)
    return holds(when, new Resolver(withName(scope, GATE_CALL, finished(place.frame.path, call))), place);
  // With no error, `error.type` is missing, which is no fault.
  const found = evaluateCondition(when, (keys) =>
    valueAt(call, keys.slice(0, 1)) === null ? null : valueAt(call, keys),
  );
  return found === true;
}
