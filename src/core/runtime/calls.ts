import { fingerprint } from '../values/fingerprint.ts';
import type { Json } from '../values/json.ts';
import type { Outcome, RequestOf } from './effects.ts';
import { perform, type Place } from './place.ts';

/** The type of the error of a call that did its work, but returned what cannot be recorded. */
export const RESULT_LOST = 'result_lost';

export async function performTool(place: Place, name: string, args: Json): Promise<Outcome<Json>> {
  const { frame } = place;
  const step = frame.earlierCall(fingerprint([name, args]), frame.path) ?? frame.path;
  return noted(await perform(place, 'tool', { name, args, step }), name, place);
}

export async function performFunction(place: Place, request: RequestOf<'function'>): Promise<Outcome<Json>> {
  const { run, frame, interrupts } = place;
  const path = frame.effect('function');
  const step = frame.earlierCall(fingerprint(request), path);
  const effect = { path, kind: 'function' as const, request: { ...request, ...(step && { step }) } };
  return noted(await run.port.perform(effect, interrupts), request.name, place);
}

/** What a failed call may have left in the world is said whatever becomes of its failure. */
function noted(called: Outcome<Json>, name: string, { frame }: Place): Outcome<Json> {
  if ('value' in called) return called;
  const { error, abandoned } = called;
  if (abandoned) {
    frame.warnings.push(
      `${frame.path}: the outcome of "${name}" is unknown, since the run stopped waiting for it. ` +
        `It may still take effect, and nothing undoes that. Its idempotency key is ${abandoned}.`,
    );
  }
  if (error.details[0]?.type === RESULT_LOST)
    frame.warnings.push(`${frame.path}: "${name}" did its work, and with no result it cannot be undone.`);
  return { error };
}
