import type { Gate } from '../contracts/gate.ts';
import type { ModelReply, ModelRequest } from '../contracts/model.ts';
import type { Purpose } from '../contracts/run.ts';
import type { Outcome } from '../runtime/effects.ts';
import type { Place } from '../runtime/place.ts';
import type { Scope } from '../runtime/scope.ts';
import { callModel } from './call-model.ts';

export function callThroughGate(
  place: Place,
  purpose: Purpose,
  request: ModelRequest,
  gate: Gate | undefined,
  _scope?: Scope,
): Promise<Outcome<ModelReply>> {
  return callModel(place, purpose, { ...request, ...(gate?.breaker && { breaker: gate.breaker }) });
}
