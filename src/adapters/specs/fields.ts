import { z } from 'zod';
import type { ErrorDetail } from '../../core/errors/fabric-error.ts';
import { nearNames, suggest } from '../../core/errors/suggest.ts';
import { validate } from '../../core/errors/validate.ts';
import { isObject, own, valueAt, type Json, type JsonObject, type Key } from '../../core/values/json.ts';

/** The keys of a file that could be read, so that checks on them go on despite faults elsewhere. */
export interface Fields<Shape> {
  fields: Partial<Shape>;
  /** Keys that are faulty or misspelt: what depends on them should not be checked. */
  unread: ReadonlySet<string>;
  problems: ErrorDetail[];
}

// Files written for a YAML 1.1 parser may spell booleans this way.
const BOOLEAN_WORDS: Record<string, boolean> = { yes: true, on: true, no: false, off: false };

export const flag = z.preprocess(
  (value) => (typeof value === 'string' ? (own(BOOLEAN_WORDS, value.toLowerCase()) ?? value) : value),
  z.boolean(),
);
export const prose = z.string().trim().min(1, 'The text is empty.');
export const temperature = z.number().min(0).max(2);
export const json = z.custom<Json>();
export const jsonObject = z.record(z.string(), json);

export function readFields<Schema extends z.ZodObject>(
  schema: Schema,
  given: JsonObject,
): Fields<z.output<Schema>> {
  const data = withoutNulls(given);
  const checked = validate(schema, data);
  if (checked.value) return { fields: checked.value as z.output<Schema>, unread: new Set(), problems: [] };

  const rest = checked.problems.reduce((value, { loc }) => without(value, loc), data as Json) as JsonObject;
  const parsed = Object.entries<z.ZodType>(schema.shape).flatMap(([key, field]) => {
    const { data: value } = field.safeParse(own(rest, key), { jitless: true });
    return value === undefined ? [] : [[key, value] as const];
  });
  const fields = Object.fromEntries(parsed);
  const unread = checked.problems.flatMap(({ loc, type }) => {
    const key = String(loc[0]);
    if (loc.length === 1 && type === 'extra_forbidden') return nearNames(key, Object.keys(schema.shape));
    return loc.length <= 2 || !Object.hasOwn(fields, key) ? [key] : [];
  });
  const problems = checked.problems.map((problem) => explainStrayKey(problem, data));
  return { fields: fields as Partial<z.output<Schema>>, unread: new Set(unread), problems };
}

/** A key with nothing after it is the same as no key. */
export function withoutNulls<T>(value: T): T {
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).filter(([, item]) => item !== null)) as T;
}

function without(value: Json, [key, ...rest]: readonly Key[]): Json {
  if (Array.isArray(value))
    return value.map((item: Json, index) => (index === key ? without(item, rest) : item));
  if (!isObject(value)) return value;
  const entries = Object.entries(value).filter(([name]) => name !== key || rest.length > 0);
  return Object.fromEntries(entries.map(([name, item]) => [name, name === key ? without(item, rest) : item]));
}

/** In `{description: rows, at most ten}`, the words after the comma become a key. */
export function explainStrayKey(problem: ErrorDetail, data: JsonObject): ErrorDetail {
  const stray = problem.type === 'extra_forbidden' && valueAt(data, problem.loc) === null;
  return stray ? { ...problem, hint: 'Between braces, quote a text that holds a comma.' } : problem;
}

/** For a mapping that allows unknown keys, where a misspelt one would otherwise do nothing. */
export function* nearMisses(
  given: object,
  known: readonly string[],
  loc: readonly Key[],
): Iterable<ErrorDetail> {
  for (const key of Object.keys(given)) {
    const near = known.includes(key) ? [] : nearNames(key, known);
    if (near.length === 0) continue;
    const msg = `Heddle does not read the key "${key}".`;
    yield { loc: [...loc, key], type: 'unknown_key', msg, hint: suggest(key, near) };
  }
}

export function pythonOnly(loc: readonly Key[]): ErrorDetail {
  return { loc, type: 'python_only', msg: 'Only a Python runtime reads this key, so it is ignored.' };
}

export function* checkFolderName(name: string | undefined, folder: string): Iterable<ErrorDetail> {
  if (name === undefined || name === folder) return;
  const msg = `The name "${name}" differs from the folder's, "${folder}".`;
  yield { loc: ['name'], type: 'name_mismatch', msg, hint: 'Rename one of them.' };
}

/** Gives keys that belong in the body their own error. */
export function markDerived(problem: ErrorDetail): ErrorDetail {
  const [key, ...below] = problem.loc;
  if (below.length > 0 || !['instructions', 'guidance', 'body'].includes(String(key))) return problem;
  const msg = `"${key}" comes from the Markdown body.`;
  return { loc: problem.loc, type: 'derived_field', msg, hint: 'Move the text below the frontmatter.' };
}
