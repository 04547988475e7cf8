import { BREAKER_OPEN, type Gate, type GateAction, type GateCall } from '../contracts/gate.ts';
import type { ModelFailure, ModelReply, ModelRequest } from '../contracts/model.ts';
import type { Purpose } from '../contracts/run.ts';
import { FabricError, type ErrorReport } from '../errors/fabric-error.ts';
import { MAX_ATTEMPTS, MAX_WAIT_MS, waitAfter } from '../runtime/backoff.ts';
import { wasInterrupted, type Outcome } from '../runtime/effects.ts';
import { perform, type Place } from '../runtime/place.ts';
import type { Scope } from '../runtime/scope.ts';
import { boundPrompt } from '../runtime/tokens.ts';
import { attemptCall, callModel, withWait } from './call-model.ts';
import { checkRequest } from './check-request.ts';
import { firstRule } from './gate-rules.ts';

interface Passage {
  place: Place;
  purpose: Purpose;
  gate: Gate;
  scope: Scope;
}

/** Why an attempt gave no reply, and what to do next. */
interface Setback extends ModelFailure {
  action: GateAction;
  reason: string;
}

/** Like `callModel`, with the gate deciding after each attempt. Every alias has a bounded number of them. */
export async function callThroughGate(
  place: Place,
  purpose: Purpose,
  request: ModelRequest,
  gate: Gate | undefined,
  scope: Scope,
): Promise<Outcome<ModelReply>> {
  // Rules cannot mend a request that is not valid, and `callModel` says what is wrong with it.
  if (!gate || [...checkRequest(request)].length > 0) return callModel(place, purpose, request);
  const passage = { place, purpose, gate, scope };
  const { run, frame } = place;
  const untried = [...(gate.fallback ?? [])];
  let model = request.model;
  for (let attempt = 1, tries = 1; ; attempt++) {
    const sent = { ...request, model, ...(gate.breaker && { breaker: gate.breaker }) };
    const ended = await passOnce(passage, sent, attempt);
    if (!('setback' in ended)) return ended;

    const { error, reason, retry } = ended.setback;
    const ms = retry ? waitAfter(tries, retry) : 0;
    const mayRetry = tries < (gate.max_attempts ?? MAX_ATTEMPTS) && ms <= MAX_WAIT_MS;
    const action = feasible(ended.setback.action, mayRetry, untried.length > 0);
    const decision = { model, attempt, action, reason };
    await perform({ ...place, interrupts: { stops: [] } }, 'gate', decision);
    run.emit({ type: 'gate_decided', path: frame.path, ...decision });
    if (action === 'fail') return { error: ms > MAX_WAIT_MS ? withWait(error, ms) : error };
    if (action === 'fallback') {
      const next = untried.shift()!;
      frame.warnings.push(`${frame.path}: fell back from "${model}" to "${next}" (${reason}).`);
      [model, tries] = [next, 1];
      continue;
    }
    tries++;
    const slept = ms > 0 && (await perform(place, 'sleep', { ms }));
    if (slept && 'error' in slept) return slept;
  }
}

function feasible(action: GateAction, mayRetry: boolean, mayFallBack: boolean): GateAction {
  if (action === 'fail' || (action === 'retry' && mayRetry)) return action;
  return mayFallBack ? 'fallback' : 'fail';
}

async function passOnce(
  { place, purpose, gate, scope }: Passage,
  request: ModelRequest,
  attempt: number,
): Promise<Outcome<ModelReply> | { setback: Setback }> {
  const { model: alias } = request;
  const call: GateCall = { attempt, alias, request_tokens: boundPrompt(request), error: null, reply: null };
  const before = await firstRule(gate.before ?? [], call, scope, place);
  if ('error' in before) return before;
  if (before.value) {
    const { then: action, reason = 'a rule before the call' } = before.value;
    return { setback: { action, reason, error: stopped(`stopped the call to "${alias}"`, reason) } };
  }

  const tried = await attemptCall(place, purpose, request);
  if ('error' in tried && typeOf(tried.error) !== BREAKER_OPEN) return tried;
  const failure: ModelFailure | undefined =
    'failure' in tried ? tried.failure : 'error' in tried ? tried : undefined;
  if (failure && wasInterrupted(failure.error)) return { error: failure.error };
  const seen = { error: failure ? describe(failure) : null, reply: 'value' in tried ? tried.value : null };
  const after = await firstRule(gate.after ?? [], { ...call, ...seen }, scope, place);
  if ('error' in after) return after;
  if (failure) {
    const { then: action = failure.retry ? 'retry' : 'fallback', reason } = after.value ?? {};
    return { setback: { ...failure, action, reason: reason ?? summaryOf(failure) } };
  }
  if (!after.value) return { value: seen.reply! };
  const { then: action, reason = 'a rule after the call' } = after.value;
  return { setback: { action, reason, error: stopped(`refused the reply of "${alias}"`, reason) } };
}

function describe({ error, status, retry }: ModelFailure): GateCall['error'] {
  const message = error.details[0]?.msg ?? error.message;
  return { type: typeOf(error), message, status: status ?? null, transient: retry !== undefined };
}

/** Never its message, which may quote what a model said. */
function summaryOf({ error, status }: ModelFailure): string {
  return status === undefined ? typeOf(error) : `HTTP ${status}`;
}

function typeOf({ category, details }: ErrorReport): string {
  return details[0]?.type ?? category;
}

function stopped(what: string, reason: string): ErrorReport {
  const msg = `The gate ${what} (${reason}).`;
  return FabricError.of('dependency', { loc: ['gate'], type: 'gate_refused', msg }).toJSON();
}
