import { z } from 'zod';
import type { ErrorDetail } from '../errors/fabric-error.ts';
import { expected, wrongType } from '../errors/validate.ts';
import { firstDifference, isList, type Json } from '../values/json.ts';
import type { Keywords, TypeName } from './keywords.ts';
import type { Reading } from './read-schema.ts';

const TIME = /^(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d+)?(?:Z|[+-](?:[01]\d|2[0-3]):[0-5]\d)$/;

/** Any other format is an annotation. */
const FORMATS = new Map<string | undefined, () => z.ZodType>([
  ['date', () => z.iso.date()],
  ['date-time', () => z.iso.datetime({ offset: true })],
  ['duration', () => z.iso.duration()],
  ['email', () => z.email()],
  ['hostname', () => z.hostname()],
  ['ipv4', () => z.ipv4()],
  ['ipv6', () => z.ipv6()],
  ['time', () => z.string().regex(TIME)],
  ['uri', () => z.url()],
  ['uuid', () => z.guid()],
]);

export function misfit(type: string, wanted: string, value: Json): ErrorDetail {
  return { loc: [], ...expected(type, wanted, value) };
}

export function typesOf({ type, nullable }: Keywords): TypeName[] {
  if (type === undefined) return [];
  const types = typeof type === 'string' ? [type] : [...type];
  return nullable ? [...types, 'null'] : types;
}

export function typeMisfit(types: readonly TypeName[], value: Json): ErrorDetail | undefined {
  if (types.length === 0 || types.some((type) => isOfType(type, value))) return undefined;
  const whole = typeof value === 'number' ? 'int' : 'number';
  const wanted = new Set(types.map((type) => (type === 'integer' ? whole : type)));
  return { loc: [], ...wrongType([...wanted], value) };
}

function isOfType(type: TypeName, value: Json): boolean {
  if (type === 'integer') return Number.isInteger(value);
  if (type === 'number') return Number.isFinite(value);
  return type === typeOf(value);
}

export function typeOf(value: Json): TypeName {
  if (value === null) return 'null';
  return isList(value) ? 'array' : (typeof value as TypeName);
}

/** The values that `enum` or `const` allows, if this is none of them. */
export function optionsMissed(schema: Keywords, value: Json): Json[] | undefined {
  return [schema.enum, schema.const === undefined ? undefined : [schema.const]].find((listed) =>
    listed?.every((option) => firstDifference(option, value)),
  );
}

export function* numberMisfits(schema: Keywords, value: number): Iterable<ErrorDetail> {
  const { minimum = -Infinity, maximum = Infinity, exclusiveMinimum, exclusiveMaximum, multipleOf } = schema;
  // In draft 4, these two are flags on the other two.
  const above = exclusiveMinimum === true ? minimum : exclusiveMinimum;
  const below = exclusiveMaximum === true ? maximum : exclusiveMaximum;
  if (typeof above === 'number' && value <= above) yield misfit('greater_than', `more than ${above}`, value);
  else if (value < minimum) yield misfit('greater_than_equal', `at least ${minimum}`, value);
  if (typeof below === 'number' && value >= below) yield misfit('less_than', `less than ${below}`, value);
  else if (value > maximum) yield misfit('less_than_equal', `at most ${maximum}`, value);
  if (multipleOf !== undefined && !z.number().multipleOf(multipleOf).safeParse(value).success)
    yield misfit('value_error', `a multiple of ${multipleOf}`, value);
}

export function* textMisfits(schema: Keywords, value: string, { patterns }: Reading): Iterable<ErrorDetail> {
  const { minLength, maxLength, pattern, format } = schema;
  if (minLength !== undefined || maxLength !== undefined)
    yield* lengthMisfits(value, Array.from(value).length, [minLength, maxLength]);
  if (FORMATS.get(format)?.().safeParse(value).success === false)
    yield misfit('string_pattern_mismatch', `text of the form ${format}`, value);
  else if (pattern !== undefined && !patterns.get(pattern)!.test(value))
    yield misfit('string_pattern_mismatch', `text of the form /${pattern}/`, value);
}

export function* lengthMisfits(
  value: Json,
  length: number,
  [least = 0, most = Infinity]: [number | undefined, number | undefined],
  measure = 'a length',
): Iterable<ErrorDetail> {
  if (length < least) yield misfit('too_short', `${measure} of at least ${least}`, value);
  if (length > most) yield misfit('too_long', `${measure} of at most ${most}`, value);
}
