import { z } from 'zod';
import type { PureFunction, State } from '../../../core/contracts/program.ts';
import { FabricError, messageOf } from '../../../core/errors/fabric-error.ts';
import { validate } from '../../../core/errors/validate.ts';
import { isObject, type Json } from '../../../core/values/json.ts';
import { BUILT_IN } from './built-in.ts';
import type { CodeCheck, ModelCheck, Verdict } from './check-type.ts';
import { applies, isSampled } from './sampling.ts';
import type { Score } from './scores.ts';
import type { CheckSpec, DueSpec, EvalSpec, ValidatorSpec } from './specs.ts';
import { subjectOf, textOf, type Subject } from './subject.ts';
import { decoded } from './text.ts';

/** The names under which these functions find the checked value, the user's message, and a judge's answer. */
export const SUBJECT = 'check_subject';
export const MESSAGE = 'user_message';
export const JUDGE = 'judge';

type Judged = Verdict | { error: string };

const OPINION = z.object({
  passed: z.boolean().optional(),
  score: z.number().optional(),
  reason: z.string().optional(),
});

const COMPARE = {
  gte: (score: number, mark: number) => score >= mark,
  lte: (score: number, mark: number) => score <= mark,
  gt: (score: number, mark: number) => score > mark,
  lt: (score: number, mark: number) => score < mark,
  eq: (score: number, mark: number) => score === mark,
};

function subjectIn(state: State, of: ValidatorSpec['of'] = 'reply'): Subject {
  const message = textOf(state[MESSAGE]);
  return of === 'message'
    ? { text: message, message, calls: [] }
    : subjectOf(state[SUBJECT] ?? null, message);
}

function judged(state: State, { type, by, params }: CheckSpec, of?: ValidatorSpec['of']): Judged {
  if (by === 'code') {
    try {
      return (BUILT_IN[type] as CodeCheck).run(subjectIn(state, of), params);
    } catch (error) {
      return { error: messageOf(error) };
    }
  }
  const said = readOpinion(state[JUDGE] ?? null);
  if ('error' in said || by === 'host') return said;
  return { ...said, passed: (BUILT_IN[type] as ModelCheck).passes(said.score, params) ?? said.passed };
}

function readOpinion(said: Json): Judged {
  if (typeof said === 'boolean') return { passed: said, score: Number(said), reason: '' };
  if (typeof said === 'number') return { passed: null, score: said, reason: '' };
  if (isObject(said) && typeof said.error === 'string') return { error: said.error };
  const { passed, score, reason = '' } = validate(OPINION, said).value ?? {};
  if (passed === undefined && score === undefined) return { error: 'It gave no verdict and no score.' };
  return { passed: passed ?? null, score: score ?? Number(passed), reason };
}

/** Artifacts and a transition's context are handed on as a reply is, so what it must not hold, they must not. */
function faultInHandover(state: State, { type, by, params, of }: ValidatorSpec): Verdict | undefined {
  const check = by === 'code' ? (BUILT_IN[type] as CodeCheck) : undefined;
  if (!check?.forbids?.(params)) return undefined;
  const subject = subjectIn(state, of);
  for (const handed of subject.handed_on ?? []) {
    const [what, value] =
      'artifact' in handed
        ? ['An artifact that it set', handed.value]
        : ['The context of its transition', handed.context];
    const verdict = check.run({ ...subject, text: textOf(value) }, params);
    if (!verdict.passed) return { ...verdict, reason: `${what} is at fault. ${verdict.reason}` };
  }
  return undefined;
}

/** What a model or the host is given to judge. */
function shown(subject: Subject): Subject & { decoded?: string } {
  const plain = decoded(subject.text);
  return plain === subject.text ? subject : { ...subject, decoded: plain };
}

/** Throws to block. A model's or a host's reason may quote the text, so it is left out then. */
function validateText(state: State, spec: ValidatorSpec): Json {
  const verdict = faultInHandover(state, spec) ?? judged(state, spec, spec.of);
  const isDecided = !('error' in verdict) && verdict.passed !== null;
  if (isDecided && verdict.passed) return { passed: true };
  const subject = `The validator "${spec.type}" of "${spec.prompt}"`;
  const reason =
    'error' in verdict ? verdict.error : isDecided ? verdict.reason : 'It gave a score but no verdict.';
  if (!spec.blocks) {
    const what = isDecided ? `found a violation in the ${spec.of}.` : `could not check the ${spec.of}.`;
    return { passed: false, warnings: [sentences(`${subject} ${what}`, reason, isDecided && spec.message)] };
  }
  const what = isDecided ? `blocked the ${spec.of}.` : `could not check the ${spec.of}, and so blocked it.`;
  const msg = sentences(spec.message, `${subject} ${what}`, spec.by === 'code' && isDecided && reason);
  const hint = spec.of === 'reply' ? "The run's journal keeps the reply." : undefined;
  throw FabricError.of('execution', {
    type: isDecided ? 'validator_blocked' : 'validator_failed',
    msg,
    hint,
  });
}

function score(state: State, spec: EvalSpec): Score & { warnings?: string[] } {
  const { id, type, by, metric, threshold } = spec;
  const verdict = judged(state, spec);
  const named = { eval: id, type, by, ...(metric && { metric }) };
  if ('error' in verdict) {
    const warnings = [`The eval "${id}" has no score. ${verdict.error}`];
    return { ...named, score: null, passed: null, reason: verdict.error, warnings };
  }
  const passed = threshold ? COMPARE[threshold.operator](verdict.score, threshold.value) : verdict.passed;
  return {
    ...named,
    score: verdict.score,
    passed,
    reason: sentences(verdict.reason, passed === false && spec.message),
  };
}

function isDue(state: State, { id, when, percentage, seed }: DueSpec): boolean {
  const subject = subjectIn(state);
  if (!applies(when, subject.calls)) return false;
  return (
    percentage >= 100 ||
    isSampled(percentage, [seed, id, state.payload ?? null, state.index ?? null, subject])
  );
}

function sentences(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(' ');
}

function taking<Spec>(work: (state: State, spec: Spec) => unknown): PureFunction {
  return (state, given) => work(state, given as Spec);
}

export const checkFunctions: Readonly<Record<string, PureFunction>> = {
  'promptpack.subject': taking<Pick<ValidatorSpec, 'of'> & Partial<Pick<CheckSpec, 'params'>>>(
    (state, { of, params }) => ({ ...shown(subjectIn(state, of)), ...(params && { params }) }),
  ),
  'promptpack.validate': taking(validateText),
  'promptpack.due': taking(isDue),
  'promptpack.score': taking(score),
};
