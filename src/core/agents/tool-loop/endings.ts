import type { ErrorReport } from '../../errors/fabric-error.ts';
import { finished, originsAt, type Finished } from '../../runtime/outcome.ts';
import type { Place } from '../../runtime/place.ts';
import { answerByRules, answerOfStep } from '../answers/by-rules.ts';
import { joinAnswers } from '../answers/compose.ts';
import type { Said } from './judge-reply.ts';
import type { Succeeded } from './rounds.ts';

export function byReply({ frame }: Place, { result, answer, origins }: Said): Finished {
  return finished(frame.path, result, { basis: 'quoted', answer, origins });
}

/** The result is that of the call which ended the task. */
export async function byStopping(place: Place, { id, outcome }: Succeeded): Promise<Finished> {
  const answer = outcome.answer ?? (await answerOfStep(place, id, outcome));
  const origins = originsAt(['result'], outcome);
  return { ...byReply(place, { result: outcome.result, answer, origins }), outputs: outcome.outputs };
}

/** When the model gives no usable reply, what it was shown is still told, and the run is only partial. */
export async function byRules(
  place: Place,
  found: ReadonlyMap<string, Finished>,
  error: ErrorReport,
): Promise<Finished | undefined> {
  const unworded = new Map([...found].filter(([, outcome]) => !outcome.answer));
  const worded = [...found.values()].flatMap((outcome) => outcome.answer ?? []);
  const answer = joinAnswers([...worded, await answerByRules(place, unworded)]);
  if (!answer.text) return undefined;
  place.frame.errors.push(error);
  place.frame.warnings.push('The model gave no usable answer, so rules wrote this one.');
  return byReply(place, { result: answer.text, answer, origins: [] });
}

export function withCalls(ended: Finished, calls: readonly Succeeded[]): Finished {
  return {
    ...ended,
    result: {
      reply: ended.result,
      calls: calls.map(({ tool, args, outcome }) => ({ tool, args, result: outcome.result })),
    },
    origins: [
      ...ended.origins.map((origin) => ({ ...origin, at: ['result', 'reply', ...origin.at.slice(1)] })),
      ...calls.flatMap(({ outcome }, index) => originsAt(['result', 'calls', index, 'result'], outcome)),
    ],
  };
}
