import { z } from 'zod';
import { validate } from '../../../core/errors/validate.ts';
import type { ErrorDetail } from '../../../core/errors/fabric-error.ts';
import { own, type JsonObject } from '../../../core/values/json.ts';
import type { Subject } from './subject.ts';

/** `passed` is null for a measure with no pass mark. */
export type Verdict = { passed: boolean | null; score: number; reason: string };

export type Range = { min?: number | undefined; max?: number | undefined };

interface Parameters<Params> {
  params: z.ZodType<Params> & { shape: object };
  /** Other spellings of its params. */
  aliases?: Readonly<Record<string, string>>;
}

/** Its reason never quotes the text, since that may be a blocked reply. */
export interface CodeCheck<Params = JsonObject> extends Parameters<Params> {
  run(subject: Subject, params: Params): Verdict;
  /** Whether it names content that must be absent, and so applies to any text that the model hands on. */
  forbids?(params: Params): boolean;
}

export interface ModelCheck<Params = JsonObject> extends Parameters<Params> {
  criteria(params: Params): string;
  range?: Range;
  /** Undefined leaves it to the model. */
  passes(score: number, params: Params): boolean | undefined;
}

export type CheckType = CodeCheck | ModelCheck;

export function byCode<Params>(check: CodeCheck<Params>): CheckType {
  return check as unknown as CodeCheck;
}

export function byModel<Params>(check: ModelCheck<Params>): CheckType {
  return check as unknown as ModelCheck;
}

export const DIRECTION = z.enum(['input', 'output', 'both']).default('output');

/** These say when a validator runs and what it tells the user, whatever its type. */
const SHARED_PARAMS = ['direction', 'message'];

export interface ReadParams {
  params?: JsonObject | undefined;
  problems: ErrorDetail[];
  unknown: string[];
  known: string[];
}

/** Gives the params under their main names with defaults, and locates problems under the names as written. */
export function readParams({ params: schema, aliases = {} }: CheckType, given: JsonObject): ReadParams {
  const known = [...Object.keys(schema.shape), ...Object.keys(aliases), ...SHARED_PARAMS];
  const written = new Map<string, string>();
  const problems: ErrorDetail[] = [];
  for (const key of Object.keys(given).filter((name) => known.includes(name))) {
    const name = own(aliases, key) ?? key;
    const msg = `"${key}" and "${written.get(name)}" mean the same.`;
    if (written.has(name)) problems.push({ loc: [key], type: 'duplicate_param', msg, hint: 'Keep one.' });
    else written.set(name, key);
  }
  const read = validate(schema, Object.fromEntries([...written].map(([name, key]) => [name, given[key]])));
  for (const problem of read.problems)
    problems.push({
      ...problem,
      loc: problem.loc.map((key, at) => (at === 0 && written.get(String(key))) || key),
    });
  const unknown = Object.keys(given).filter((key) => !known.includes(key));
  return { params: problems.length > 0 ? undefined : read.value, problems, unknown, known };
}
