import type { Answer, Origin } from '../../contracts/answer.ts';
import type { FunctionCall } from '../../contracts/formula.ts';
import type { ModelReply } from '../../contracts/model.ts';
import type { ErrorDetail } from '../../errors/fabric-error.ts';
import { groundAnswer } from '../../grounding/ground.ts';
import { evaluate } from '../../runtime/formula.ts';
import { finished } from '../../runtime/outcome.ts';
import type { Place } from '../../runtime/place.ts';
import { Resolver, withName, type Scope } from '../../runtime/scope.ts';
import {
  firstDifference,
  isList,
  isObject,
  leaves,
  valueAt,
  type Json,
  type JsonObject,
} from '../../values/json.ts';
import { quoteAnswer } from '../answers/compose.ts';
import { fillAnswer } from '../answers/fill-answer.ts';
import type { Grounds } from '../answers/ground-fields.ts';
import { outline } from '../answers/outline.ts';
import { fitSchema } from '../answers/output-schema.ts';
import { readJsonReply, readTextReply } from '../reply-json.ts';

export interface Said {
  result: Json;
  answer: Answer;
  /** The fields of the result that are a step's own values. */
  origins: Origin[];
}

type Judged = { value: Said } | { problems: ErrorDetail[] };

/** A final reply with its references filled in: text, or an object that fits `schema`. */
export function judgeReply(
  place: Place,
  reply: ModelReply,
  schema: JsonObject | undefined,
  grounds: Grounds,
): Judged {
  const { path } = place.frame;
  const read = schema ? readJsonReply(reply, place.run.spec.limits.json_depth) : readTextReply(reply);
  if ('problems' in read) return read;
  const written = outline(read.value);
  const { answer, problems } = grounds.lenient
    ? fillAnswer(written, grounds, path)
    : groundAnswer(written, grounds);
  if (!schema)
    return problems.length > 0 ? { problems } : { value: { result: answer.text, answer, origins: [] } };

  const hasNothingToFill = grounds.lenient && !written.includes('{{');
  const fields = fitSchema(schema, read.value, hasNothingToFill ? undefined : grounds);
  if (fields.problems.length > 0) return { problems: fields.problems };
  // A field may pass for being copied or for being code, and then its numbers are only quoted.
  const told = problems.length === 0 ? answer : quoteAnswer(outline(fields.value), path);
  return { value: { result: fields.value, answer: told, origins: fields.origins } };
}

/** The task's own check, which may also change the result. */
export async function applyCheck(
  place: Place,
  check: FunctionCall,
  said: Said,
  scope: Scope,
): Promise<Judged> {
  const { path } = place.frame;
  const reply = finished(path, said.result, { basis: 'quoted' });
  const verdict = await evaluate(check, new Resolver(withName(scope, 'reply', reply)), place);
  const problems = valueAt(verdict, ['problems']);
  if (isList(problems) && problems.length > 0) return { problems: problems.map(asProblem) };
  const result = valueAt(verdict, ['value']);
  return { value: result === undefined ? said : changedTo(result, unwrapped(said, result), path) };
}

function changedTo(result: Json, said: Said, path: string): Said {
  const isKept = ({ at }: Origin): boolean =>
    valueAt({ result }, at) === valueAt({ result: said.result }, at);
  // A field that was only added or dropped leaves the words true.
  const isReworded = [...leaves(said.result)].some(
    ([at, was]) => ![was, undefined].includes(valueAt(result, at)),
  );
  const answer = isReworded ? quoteAnswer(outline(result), path) : said.answer;
  return { result, answer, origins: said.origins.filter(isKept) };
}

/** A value that is no object is asked for as the only field of one, which a check then takes out. */
function unwrapped(said: Said, result: Json): Said {
  const [only, ...others] = isObject(said.result) && !isObject(result) ? Object.entries(said.result) : [];
  if (!only || others.length > 0 || firstDifference(only[1], result)) return said;
  const { text, claims } = said.answer;
  const label = `- ${only[0]}: `;
  const cut = text.startsWith(label) ? label.length : 0;
  const moved = claims
    .filter(({ start }) => start >= cut)
    .map((claim) => ({ ...claim, start: claim.start - cut, end: claim.end - cut }));
  return {
    result,
    answer: { text: text.slice(cut), claims: moved },
    origins: said.origins.map((origin) => ({ ...origin, at: origin.at.toSpliced(1, 1) })),
  };
}

function asProblem(given: Json): ErrorDetail {
  const fields = isObject(given) && typeof given.msg === 'string' ? given : { msg: outline(given) };
  return { loc: [], type: 'value_error', ...fields } as unknown as ErrorDetail;
}
