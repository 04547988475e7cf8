import type { z } from 'zod';
import { under, type ErrorDetail } from '../../core/errors/fabric-error.ts';
import { nearNames, suggest } from '../../core/errors/suggest.ts';
import { validate } from '../../core/errors/validate.ts';
import { isObject, type Json, type Key } from '../../core/values/json.ts';
import { withoutNulls } from './fields.ts';

/** Holds an item to the schema whose key it has, which gives plainer errors than a union does. */
export function oneOf<Schemas extends Record<string, z.ZodType>>(
  schemas: Schemas,
  item: Json,
  loc: Key[],
  problems: ErrorDetail[],
): z.output<Schemas[keyof Schemas]> | undefined {
  const kinds = Object.keys(schemas);
  const keys = isObject(item) ? Object.keys(item) : [];
  const [kind, second] = keys.filter((key) => kinds.includes(key));
  if (kind && !second) return checked(schemas[kind] as Schemas[keyof Schemas], item, loc, problems);
  if (second) {
    const msg = `One item has both "${kind}" and "${second}".`;
    problems.push({ loc: [...loc, second], type: 'conflict', msg, hint: 'Start each item with "- ".' });
    return undefined;
  }
  const typo = keys.find((key) => nearNames(key, kinds).length > 0);
  const msg = 'No key says what this item is.';
  problems.push({ loc: typo ? [...loc, typo] : loc, type: 'missing', msg, hint: suggest(typo ?? '', kinds) });
  return undefined;
}

export function checked<Schema extends z.ZodType>(
  schema: Schema,
  item: Json,
  loc: Key[],
  problems: ErrorDetail[],
): z.output<Schema> | undefined {
  const read = validate(schema, withoutNulls(item));
  problems.push(...under(loc, read.problems));
  return read.value as z.output<Schema> | undefined;
}
