import type { EffectEntry } from '../../adapters/store/journal-format.ts';
import type { Journal } from '../../adapters/store/journal-reader.ts';
import { conduct } from '../../core/agents/conduct.ts';
import type { Pending } from '../../core/contracts/run.ts';
import { FabricError, type ErrorDetail } from '../../core/errors/fabric-error.ts';
import { wasInterrupted, type Effect, type EffectPort, type StateView } from '../../core/runtime/effects.ts';
import { firstDifference, type Json } from '../../core/values/json.ts';
import { evaluateFunction, IMPURE_HINT } from '../handlers/program-code.ts';
import { replayPort } from '../handlers/replay-port.ts';
import { isThreadFault } from '../handlers/thread-faults.ts';
import { outcomeOf, type Workshop } from '../handlers/workshop.ts';

const END_OF_RECORD: EffectPort = {
  perform: () => Promise.reject(FabricError.of('paused', { type: 'waiting', msg: 'The record ends here.' })),
};

/**
 * Follows a journal as far as it goes, with no effect on the world, and gives the questions that are
 * open there. Throws if one of the program's functions no longer gives what it gave.
 */
export async function rehearse(workshop: Workshop, { start, effects }: Journal): Promise<Pending[]> {
  const recorded = replayPort(effects, END_OF_RECORD);
  const changes = new Map<string, string>();
  const port: EffectPort = {
    async perform(effect, interrupts) {
      const outcome = await recorded.perform(effect, interrupts);
      const entry = effects.get(effect.path);
      const change = entry?.kind === 'evaluate' && (await changeOf(workshop, entry, effect.state!));
      if (change) changes.set(effect.path, change);
      return outcome;
    },
  };
  const { pending = [] } = await conduct({ spec: workshop.spec, request: start.request, port, emit() {} });
  const path = [...effects.keys()].find((one) => changes.has(one));
  if (path === undefined) return pending;
  throw FabricError.of('usage', {
    loc: [path],
    type: 'code_changed',
    msg: changes.get(path)!,
    hint: `Resume with the earlier code, or start a new run. ${IMPURE_HINT}`,
  });
}

/**
 * What the program itself finds wrong with an answer. A JSON Schema cannot hold every rule, so the
 * function that follows a question may refuse its answer, with problems whose `loc` starts with `answer`.
 */
export async function objectionsTo(
  workshop: Workshop,
  { start, effects }: Journal,
  [path, value]: readonly [string, Json],
): Promise<ErrorDetail[]> {
  const around = path.slice(0, path.lastIndexOf('/') + 1);
  let next: Effect<'evaluate'> | undefined;
  let isAnswered = false;
  const beyond: EffectPort = {
    perform(effect, interrupts) {
      if (isAnswered && effect.kind === 'evaluate' && effect.path.startsWith(around))
        next ??= effect as Effect<'evaluate'>;
      if (effect.path !== path) return END_OF_RECORD.perform(effect, interrupts);
      isAnswered = true;
      return Promise.resolve({ value: value as never });
    },
  };
  await conduct({
    spec: workshop.spec,
    request: start.request,
    port: replayPort(effects, beyond),
    emit() {},
  });
  if (!next) return [];
  const { request, state } = next;
  const judged = await outcomeOf(() => evaluateFunction(workshop, request, state!));
  return 'error' in judged ? judged.error.details.filter(({ loc }) => loc[0] === 'answer') : [];
}

async function changeOf(
  workshop: Workshop,
  { request, outcome }: EffectEntry<'evaluate'>,
  state: StateView,
): Promise<string | undefined> {
  if ('error' in outcome && (wasInterrupted(outcome.error) || isThreadFault(outcome.error))) return undefined;
  const subject = `The function "${request.call}"`;
  const fresh = await outcomeOf(() => evaluateFunction(workshop, request, state));
  if ('error' in outcome)
    return 'error' in fresh ? undefined : `${subject} failed in the run, and now does not.`;
  if ('error' in fresh) return `${subject} gave a value in the run, and now fails: ${fresh.error.message}`;
  const [part] = firstDifference(outcome.value, fresh.value) ?? [];
  if (part === undefined) return undefined;
  return `${subject} now ${part === 'used' ? 'reads other results' : 'gives another value'} than it did in the run.`;
}
