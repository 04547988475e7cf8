import type { Answer, Claim } from '../../contracts/answer.ts';
import { isFinished, type NodeOutcome } from '../../runtime/outcome.ts';
import { quoteAnswer } from './compose.ts';

/** A text put together from earlier answers. Where one appears whole it keeps its claims; any other number is quoted. */
export function retell(text: string, outcome: NodeOutcome): Answer {
  const kept: { start: number; end: number; claims: Claim[] }[] = [];
  const isFree = (start: number, end: number): boolean =>
    !kept.some((one) => start < one.end && one.start < end);
  const standsAlone = (start: number, end: number): boolean =>
    (text[start - 1] ?? '\n') === '\n' && (text[end] ?? '\n') === '\n';
  for (const answer of [...answersIn(outcome)].sort((a, b) => b.text.length - a.text.length)) {
    const start = text.indexOf(answer.text);
    const end = start + answer.text.length;
    if (start < 0 || !standsAlone(start, end) || !isFree(start, end)) continue;
    const claims = answer.claims.map((claim) => ({
      ...claim,
      start: claim.start + start,
      end: claim.end + start,
    }));
    kept.push({ start, end, claims });
  }
  const rest = quoteAnswer(text, outcome.path).claims.filter(({ start, end }) => isFree(start, end));
  return {
    text,
    claims: [...kept.flatMap(({ claims }) => claims), ...rest].sort((a, b) => a.start - b.start),
  };
}

function* answersIn(outcome: NodeOutcome): Iterable<Answer> {
  if (outcome.members) for (const member of outcome.members) yield* answersIn(member.outcome);
  else if (isFinished(outcome) && outcome.answer?.text) yield outcome.answer;
}
