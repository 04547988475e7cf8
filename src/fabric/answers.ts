import type { EffectEntry } from '../adapters/store/journal-format.ts';
import type { Journal } from '../adapters/store/journal-reader.ts';
import type { Pending, Question } from '../core/contracts/run.ts';
import { FabricError, under, type ErrorDetail } from '../core/errors/fabric-error.ts';
import { checkAgainst } from '../core/json-schema/check-against.ts';
import type { Json } from '../core/values/json.ts';
import { givenJson } from './handlers/to-json.ts';
import type { Workshop } from './handlers/workshop.ts';
import { objectionsTo } from './programs/rehearse.ts';
import type { ResumeOptions } from './run-options.ts';

export interface Waiting {
  journal: Journal;
  pending: readonly Pending[];
  /** The journal as the caller last saw it. */
  seen: Journal;
}

/** The caller's answer, by the path of the one question that it is for. */
export async function placeAnswer(
  workshop: Workshop,
  waiting: Waiting,
  { answer, question }: ResumeOptions,
): Promise<Map<string, Json>> {
  if (answer === undefined) return new Map();
  const asked = questionFor(waiting, question);
  const value = givenJson(typeof answer === 'function' ? answer(asked) : answer, 'answer', workshop.spec);
  const problems = [...under(['answer'], misfitsOf(asked, value))];
  if (problems.length === 0)
    problems.push(...(await objectionsTo(workshop, waiting.journal, [asked.path, value])));
  if (problems.length === 0) return new Map([[asked.path, value]]);
  throw new FabricError('usage', `The answer does not fit the question: ${asked.text}`, problems);
}

/** The open question that an answer is for. Throws unless there is just one. */
export function questionFor(waiting: Waiting, name: string | undefined): Pending {
  return name === undefined ? onlyQuestion(waiting) : namedQuestion(waiting, name);
}

export function misfitsOf({ kind, schema }: Question, value: Json): ErrorDetail[] {
  const problems = schema ? checkAgainst(schema, value) : [];
  if (kind !== 'approval' || problems.length === 0) return problems;
  const hint = 'Give true or false (yes or no on the command line), or {"approved": false, "reason": "…"}.';
  return [
    { loc: [], type: 'value_error', msg: `${JSON.stringify(value)} neither approves nor refuses.`, hint },
  ];
}

function onlyQuestion({ journal, pending, seen }: Waiting): Pending {
  // An answer meant for a question that another process has just settled must not fall to the next one.
  const overtaken = answersIn(journal).find(({ path }) => !seen.effects.has(path));
  if (overtaken) throw alreadyAnswered(overtaken, journal);
  if (pending.length === 0) throw notWaiting(journal);
  if (pending.length === 1) return pending[0]!;
  throw refusal('ambiguous_question', `${pending.length} questions are waiting.`, nameOne(pending));
}

function namedQuestion({ journal, pending }: Waiting, name: string): Pending {
  const exact = [...pending, ...answersIn(journal)].some(({ path }) => spellingsOf(path).includes(name));
  const isNamed = ({ path }: { path: string }): boolean =>
    spellingsOf(path).some((spelling) => (exact ? spelling === name : spelling.endsWith(`/${name}`)));
  const [match, ...others] = pending.filter(isNamed);
  if (others.length > 0)
    throw refusal('ambiguous_question', `"${name}" names several questions.`, nameOne([match!, ...others]));
  if (match) return match;
  const answered = answersIn(journal).findLast(isNamed);
  if (answered) throw alreadyAnswered(answered, journal);
  if (pending.length === 0) throw notWaiting(journal);
  throw refusal('unknown_question', `No question is waiting at "${name}".`, nameOne(pending));
}

/** A question's path, and that of the step which first asks it. */
function spellingsOf(path: string): string[] {
  return [path, shortPathOf(path)];
}

export function shortPathOf(path: string): string {
  return path.replace(/:person$/, '');
}

function answersIn({ effects }: Journal): EffectEntry[] {
  return [...effects.values()].filter(({ kind, outcome }) => kind === 'answer' && 'value' in outcome);
}

function nameOne(pending: readonly Pending[]): string {
  return `Name one with --question: ${pending.map(({ path }) => shortPathOf(path)).join(', ')}.`;
}

function alreadyAnswered({ path }: EffectEntry, { start }: Journal): FabricError {
  const hint = `To see where the run stands: heddle resume ${start.run_id}`;
  return refusal('already_answered', `The question at ${shortPathOf(path)} has been answered already.`, hint);
}

function notWaiting({ start }: Journal): FabricError {
  return refusal(
    'not_waiting',
    `The run ${start.run_id} is not waiting for an answer.`,
    'Resume it without one.',
  );
}

function refusal(type: string, msg: string, hint: string): FabricError {
  return FabricError.of('usage', { loc: ['answer'], type, msg, hint });
}
