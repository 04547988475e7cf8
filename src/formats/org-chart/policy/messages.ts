import type { State } from '../../../core/contracts/program.ts';
import type { Json } from '../../../core/values/json.ts';
import { asText, type Reply } from '../reply.ts';
import { nameOfSignal } from './policy.ts';
import { rounded, type Scored } from './scoring.ts';
import { readVerdict, VERDICT_REQUEST } from './verdict.ts';

export type Occasion = { to: 'worker' | 'supervisor' } | { to: 'reviewer'; rubric?: string };

/** What the policy sends to a role. */
export function messageFor(state: State, occasion: Occasion): string {
  const task = asText(state.assignment);
  if (occasion.to === 'reviewer') {
    const { role, text } = state.work as Reply;
    return paragraphs(
      `Check the work of "${role}".`,
      `Task:\n${task}`,
      // The reviewer is not shown how sure the worker was.
      `Work:\n${readVerdict(text).feedback}`,
      occasion.rubric && `Rubric:\n${occasion.rubric}`,
      VERDICT_REQUEST,
    );
  }
  if (occasion.to === 'supervisor') {
    const scored = state.attempt as Scored;
    const opening = `The work of "${scored.reply.role}" scored too low. Take it over, and reply with the finished work.`;
    return paragraphs(opening, `Task:\n${task}`, ...findings(scored));
  }
  const before: Json | undefined = state.previous;
  if (!before) return task;
  return paragraphs(
    task,
    'Your first attempt scored too low. Do the task again.',
    ...findings(before as Scored),
  );
}

function findings({ reply, signals }: Scored): string[] {
  const scores = signals.flatMap((signal) =>
    signal.score === null
      ? []
      : `Score ${rounded(signal.score)} (${nameOfSignal(signal)}):\n${signal.detail}`,
  );
  return [`Attempt:\n${readVerdict(reply.text).feedback}`, ...scores];
}

export function paragraphs(...parts: (string | undefined)[]): string {
  return parts.flatMap((part) => part?.trim() || []).join('\n\n');
}
