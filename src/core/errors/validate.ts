import type { z } from 'zod';
import { valueAt, type Json, type Key } from '../values/json.ts';
import type { ErrorDetail } from './fabric-error.ts';
import { nearNames, suggest } from './suggest.ts';

type Issue = z.core.$ZodIssue;
type Wording = Omit<ErrorDetail, 'loc'>;

const EXPECTED: Record<string, [type: string, words: string]> = {
  string: ['string_type', 'text'],
  number: ['float_type', 'a number'],
  int: ['int_type', 'a whole number'],
  boolean: ['bool_type', 'true or false'],
  array: ['list_type', 'a list'],
  object: ['dict_type', 'an object'],
  record: ['dict_type', 'an object'],
  null: ['none_required', 'null'],
};

/** Parses with zod, and words every issue as a located problem under Pydantic's name for it. */
export function validate<T>(schema: z.ZodType<T>, input: unknown): { value?: T; problems: ErrorDetail[] } {
  // An issue lists the unknown keys but not the allowed ones, which only its schema has.
  const allowedKeys = new Map<readonly string[], string[]>();
  const parsed = schema.safeParse(input, {
    // zod would otherwise compile the schema's keys, which users write, with `Function`.
    jitless: true,
    error: (issue) => {
      if (issue.code !== 'unrecognized_keys') return '';
      allowedKeys.set(issue.keys, Object.keys((issue.inst as z.ZodObject | undefined)?.shape ?? {}));
      return '';
    },
  });
  if (parsed.success) return { value: parsed.data, problems: [] };

  const misspelt = new Set<string>();
  function* describe(issue: Issue, parent: readonly Key[]): Iterable<ErrorDetail> {
    const loc = [...parent, ...(issue.path as Key[])];
    if (issue.code === 'unrecognized_keys') {
      const allowed = allowedKeys.get(issue.keys) ?? [];
      for (const key of issue.keys) {
        for (const name of nearNames(key, allowed)) misspelt.add(JSON.stringify([...loc, name]));
        yield { loc: [...loc, key], ...forbiddenKey(key, allowed) };
      }
      return;
    }
    const nearest = issue.code === 'invalid_union' ? issue.errors.find(isOfTheRightType) : undefined;
    if (nearest) for (const inner of nearest) yield* describe(inner, loc);
    else yield { loc, ...wordIssue(issue, valueAt(input as Json, loc), loc) };
  }
  const problems = parsed.error.issues.flatMap((issue) => [...describe(issue, [])]);
  return {
    problems: problems.filter(({ type, loc }) => type !== 'missing' || !misspelt.has(JSON.stringify(loc))),
  };
}

function isOfTheRightType(issues: readonly Issue[]): boolean {
  return !issues.some(({ code, path }) => code === 'invalid_type' && path.length === 0);
}

function wordIssue(issue: Issue, given: unknown, loc: readonly Key[]): Wording {
  if (given === undefined && loc.length > 0 && !(issue.code === 'custom' && issue.message)) {
    return missingKey(loc.at(-1)!);
  }
  const own = (wording: Wording): Wording => ({ ...wording, msg: issue.message || wording.msg });
  const worded = (type: string, wanted: string): Wording => own(expected(type, wanted, given));
  switch (issue.code) {
    case 'invalid_type':
      return own(wrongType([issue.expected], given));
    case 'invalid_value':
      return own(wrongOption(issue.values, given));
    case 'invalid_union': {
      const options = (issue as { options?: unknown[] }).options;
      if (options) return own(wrongOption(options, given));
      const types = issue.errors.flat().map((inner) => (inner.code === 'invalid_type' ? inner.expected : ''));
      return worded(
        'value_error',
        types.map((type) => EXPECTED[type]?.[1] ?? type).join(' or ') || 'another value',
      );
    }
    case 'too_small':
      if (isSized(issue.origin)) return worded('too_short', `a length of at least ${issue.minimum}`);
      return issue.inclusive
        ? worded('greater_than_equal', `at least ${issue.minimum}`)
        : worded('greater_than', `more than ${issue.minimum}`);
    case 'too_big':
      if (isSized(issue.origin)) return worded('too_long', `a length of at most ${issue.maximum}`);
      return issue.inclusive
        ? worded('less_than_equal', `at most ${issue.maximum}`)
        : worded('less_than', `less than ${issue.maximum}`);
    case 'invalid_format':
      return worded('string_pattern_mismatch', `text of the form ${issue.pattern ?? issue.format}`);
    case 'invalid_key':
      return {
        type: 'value_error',
        msg: issue.issues[0]?.message || `${show(loc.at(-1))} is not a valid key.`,
      };
    default:
      return worded('value_error', 'another value');
  }
}

export function expected(type: string, wanted: string, given: unknown, hint?: string): Wording {
  return { type, msg: `Expected ${wanted}, but got ${show(given)}.`, hint };
}

export function wrongType(types: readonly string[], given: unknown): Wording {
  const only = types.length === 1 ? types[0]! : '';
  const wanted = types.map((type) => EXPECTED[type]?.[1] ?? type).join(' or ');
  const hint = only === 'array' && typeof given === 'string' ? `Write [${show(given)}].` : undefined;
  return expected(EXPECTED[only]?.[0] ?? 'value_error', wanted, given, hint);
}

export function wrongOption(options: readonly unknown[], given: unknown): Wording {
  return expected('literal_error', oneOf(options), given, nearOption(given, options));
}

export function missingKey(key: Key): Wording {
  return { type: 'missing', msg: `${JSON.stringify(key)} is required.` };
}

export function forbiddenKey(key: string, allowed: readonly string[]): Wording {
  const msg = `The key ${JSON.stringify(key)} is not allowed here.`;
  return { type: 'extra_forbidden', msg, hint: suggest(key, allowed) };
}

function isSized(origin: string): boolean {
  return origin === 'array' || origin === 'string';
}

function oneOf(options: readonly unknown[]): string {
  return options.length === 1 ? show(options[0]) : `one of ${options.map(show).join(', ')}`;
}

function nearOption(given: unknown, options: readonly unknown[]): string | undefined {
  const near = typeof given === 'string' ? nearNames(given, options.map(String)) : [];
  return near.length > 0 ? suggest(String(given), near) : undefined;
}

export function show(value: unknown): string {
  const text = JSON.stringify(value) ?? 'nothing';
  return text.length > 60 ? `${text.slice(0, 59)}…` : text;
}
