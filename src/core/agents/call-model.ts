import type { ModelFailure, ModelReply, ModelRequest } from '../contracts/model.ts';
import type { Purpose } from '../contracts/run.ts';
import { errorFrom, FabricError, type ErrorReport } from '../errors/fabric-error.ts';
import { MAX_ATTEMPTS, MAX_WAIT_MS, waitAfter } from '../runtime/backoff.ts';
import type { Outcome } from '../runtime/effects.ts';
import { perform, type Place } from '../runtime/place.ts';
import { checkRequest } from './check-request.ts';

/** A refused feature is tried again at once without it, and there are only so many features. */
const MAX_STEP_DOWNS = 8;

export const CONNECT_A_MODEL = 'To connect a model, set HEDDLE_BASE_URL and HEDDLE_MODEL.';

/** One reply. Each attempt is an effect of its own, so the budget counts retries. */
export async function callModel(
  place: Place,
  purpose: Purpose,
  request: ModelRequest,
): Promise<Outcome<ModelReply>> {
  for (let failures = 1; ; failures++) {
    const attempt = await attemptCall(place, purpose, request);
    if (!('failure' in attempt)) return attempt;
    const { error, retry } = attempt.failure;
    if (!retry || failures >= MAX_ATTEMPTS) return { error };
    const ms = waitAfter(failures, retry);
    if (ms > MAX_WAIT_MS) return { error: withWait(error, ms) };
    const slept = await perform(place, 'sleep', { ms });
    if ('error' in slept) return slept;
  }
}

/** A `failure` is the endpoint's. An `error` is the run's own, such as a spent budget. */
export type Attempt = Outcome<ModelReply> | { failure: ModelFailure };

/** One try, which goes on at once without each feature that the endpoint refuses. */
export async function attemptCall(place: Place, purpose: Purpose, request: ModelRequest): Promise<Attempt> {
  const { run, frame } = place;
  const refusal = refusalOf(place, request);
  if (refusal) return { error: refusal.toJSON() };
  const sent: ModelRequest = run.onRelease ? { ...request, reveal: 'nothing' } : request;
  for (let stepDowns = 0; ; stepDowns++) {
    run.emit({ type: 'model_called', path: frame.path, purpose, model: request.model });
    const called = await perform(place, 'model', sent, purpose);
    if ('error' in called) return called;
    const outcome = called.value;
    frame.calls.push(outcome.usage);
    if ('reply' in outcome) return { value: outcome.reply };
    if (outcome.retry?.after_ms !== 0 || stepDowns >= MAX_STEP_DOWNS) return { failure: outcome };
  }
}

function refusalOf({ run, frame }: Place, request: ModelRequest): FabricError | undefined {
  if (!run.request.has_model) {
    const msg = `"${frame.path}" needs a model, and none is configured.`;
    return FabricError.of('dependency', { type: 'no_llm_backend', msg, hint: CONNECT_A_MODEL });
  }
  const problems = [...checkRequest(request)];
  return problems.length > 0 ? errorFrom('params', problems, 'The model call is not valid.') : undefined;
}

export function withWait(error: ErrorReport, ms: number): ErrorReport {
  const hint = `The endpoint asks for a wait of ${Math.ceil(ms / 1000)} seconds: try again then.`;
  return { ...error, details: error.details.map((detail) => ({ ...detail, hint })) };
}
