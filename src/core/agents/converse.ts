import type { Message, ModelReply, ModelRequest } from '../contracts/model.ts';
import type { Purpose } from '../contracts/run.ts';
import { describeDetail, FabricError, type ErrorDetail, type ErrorReport } from '../errors/fabric-error.ts';
import { withoutInventedNumbers } from '../grounding/withhold.ts';
import type { Outcome } from '../runtime/effects.ts';
import { perform, type Place } from '../runtime/place.ts';
import { callModel } from './call-model.ts';
import { wasCutOff } from './reply-json.ts';

const MAX_PROBLEMS_SHOWN = 20;
const MAX_LOOKUPS = 3;
/** A reply that ran to its limit would take as much room again, and its start is enough to know it by. */
const CUT_OFF_ECHO_CHARS = 500;

/** How an error quotes the cell at fault. People are told the cell, and a model only its row. */
const QUOTED_CELL = /\b(Row \d+ holds) "(?:[^"\\]|\\.)*"(?=, which is not)/g;

export type Verdict<T> =
  | { value: T }
  /** `advice` follows the problems in the correction. */
  | { problems: ErrorDetail[]; advice?: string }
  /** The reply asked for more information, which is no fault. */
  | { lookedUp: string }
  /** The reply called tools: it and their results. The judge bounds how often. */
  | { called: Message[] }
  | { error: ErrorReport };

/** What an agent or a skill may set for its own calls. */
export interface Tuning {
  model?: string | undefined;
  temperature?: number | undefined;
  max_retries?: number | undefined;
}

export interface Exchange<T> {
  purpose: Purpose;
  tuning: Tuning;
  system: string;
  prompt: string;
  json?: ModelRequest['json'] | undefined;
  /** Makes each call in place of `callModel`, and may add to its request. */
  send?(request: ModelRequest): Promise<Outcome<ModelReply>>;
  judge(reply: ModelReply): Verdict<T> | Promise<Verdict<T>>;
}

const SUBJECTS: Record<Purpose, string> = {
  route: 'delegation',
  plan: 'plan',
  repair: 'repair',
  prompt: 'reply',
  answer: 'answer',
};

export function aliasFor({ run }: Place, purpose: Purpose, tuning: Tuning): string {
  const { llm } = run.spec;
  if (tuning.model) return tuning.model;
  if (purpose === 'repair') return llm.repair_model;
  return purpose === 'plan' || purpose === 'route' ? llm.planner_model : llm.interpreter_model;
}

/** The one repair loop: asks, judges the reply, and sends every problem back until it is accepted. */
export async function converse<T>(place: Place, exchange: Exchange<T>): Promise<Outcome<T>> {
  const { purpose, tuning, system, prompt, json } = exchange;
  const { llm } = place.run.spec;
  const send = exchange.send ?? ((request: ModelRequest) => callModel(place, purpose, request));
  const settings = {
    model: aliasFor(place, purpose, tuning),
    temperature: tuning.temperature ?? llm.temperature,
    max_tokens: llm.max_reply_tokens,
    ...(json && { json }),
  };
  const opening: Message[] = system ? [{ role: 'system', content: system }] : [];
  const shown = (text: string): string => (llm.sample_rows > 0 ? text : withoutQuotedCells(text));
  const shownMessage = (message: Message): Message => {
    const content = shown(message.content);
    return content === message.content ? message : { ...message, content };
  };
  opening.push({ role: 'user', content: shown(prompt) });
  const refused: string[] = [];
  let correction: Message[] = [];

  for (let lookups = 0; ;) {
    const replied = await send({ ...settings, messages: opening.concat(correction) });
    if ('error' in replied) return replied;
    const { text } = replied.value;
    const verdict = await recorded(place, await exchange.judge(replied.value));
    if ('error' in verdict || 'value' in verdict) return verdict;
    if ('called' in verdict) {
      opening.push(...correction, ...verdict.called.map(shownMessage));
      correction = [];
      continue;
    }
    if ('lookedUp' in verdict && lookups++ < MAX_LOOKUPS) {
      opening.push(...turn(text, verdict.lookedUp));
      correction = [];
      continue;
    }

    const { problems, advice } =
      'problems' in verdict ? verdict : { problems: [NO_MORE_LOOKUPS], advice: '' };
    const told = withoutInventedNumbers(problems);
    place.run.emit({ type: 'reply_rejected', path: place.frame.path, purpose, problems: told });
    const isRepeat = refused.includes(text.trim());
    refused.push(text.trim());
    if (isRepeat || refused.length >= (tuning.max_retries ?? llm.max_correction_attempts)) {
      return { error: givenUp(purpose, refused.length, isRepeat ? [NO_PROGRESS, ...told] : told) };
    }
    const echo = wasCutOff(replied.value) ? text.slice(0, CUT_OFF_ECHO_CHARS) : text;
    correction = turn(echo, shown(describeCorrection(purpose, problems, advice)));
  }
}

const NO_MORE_LOOKUPS: ErrorDetail = {
  loc: ['lookup'],
  type: 'too_many_lookups',
  msg: 'No more can be looked up.',
  hint: 'Reply with a plan, or with "cannot".',
};

const NO_PROGRESS: ErrorDetail = {
  loc: [],
  type: 'no_progress',
  msg: 'The model gave the same faulty reply again.',
};

/** A refusal in the journal stands, so a replay makes the same attempts. An acceptance must be earned again. */
async function recorded<T>(place: Place, verdict: Verdict<T>): Promise<Verdict<T>> {
  if ('error' in verdict || 'called' in verdict) return verdict;
  const outcome = await perform(place, 'verdict', {
    problems: 'problems' in verdict ? verdict.problems : [],
  });
  if ('error' in outcome || outcome.value.length === 0) return verdict;
  return { problems: outcome.value, advice: ('advice' in verdict && verdict.advice) || '' };
}

function turn(reply: string, response: string): Message[] {
  return [
    // Some endpoints refuse an empty message.
    { role: 'assistant', content: reply || '(no reply)' },
    { role: 'user', content: response },
  ];
}

function describeCorrection(purpose: Purpose, problems: readonly ErrorDetail[], advice = ''): string {
  const lines = problems.slice(0, MAX_PROBLEMS_SHOWN).map((problem) => `- ${describeDetail(problem)}`);
  if (problems.length > lines.length) lines.push(`- and ${problems.length - lines.length} more`);
  const request = `Fix every problem, and reply with only the whole corrected ${SUBJECTS[purpose]}.`;
  return [`That was refused:\n${lines.join('\n')}`, advice, request].filter(Boolean).join('\n\n');
}

function givenUp(purpose: Purpose, attempts: number, problems: ErrorDetail[]): ErrorReport {
  const tries = attempts === 1 ? 'one attempt' : `${attempts} attempts`;
  const message = `The model gave no valid ${SUBJECTS[purpose]} in ${tries}.`;
  return new FabricError(purpose === 'plan' ? 'plan' : 'llm_output', message, problems).toJSON();
}

export function withoutQuotedCells(text: string): string {
  return text.includes(' holds "') ? text.replace(QUOTED_CELL, '$1 a text') : text;
}
