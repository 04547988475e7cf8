import { z } from 'zod';
import { messageOf } from '../core/errors/fabric-error.ts';
import { validate } from '../core/errors/validate.ts';
import { isObject, type JsonObject } from '../core/values/json.ts';
import type { Lowering } from './lowering.ts';

/** The names that a state has of itself, and the ids of the nodes that the builder adds. */
export const RESERVED = [
  'payload',
  'input',
  'item',
  'index',
  'previous',
  'iteration',
  'branches',
  'approved_input',
  'checked_output',
] as const;

const ID = /^[A-Za-z]\w{0,63}$/;

export const count = z.int().min(1);
export const anything = z.unknown().optional();
export const required = z.unknown().refine((given) => given !== undefined);
export const closure = z.custom((given) => typeof given === 'function', 'Expected a function.');
export const zodSchema = z.custom((given) => isObject(given) && '_zod' in given, 'Expected a zod schema.');
export const injectables = z.array(
  z.custom((given) => isObject(given) && 'lower' in given, 'Expected an injection, such as steering(…).'),
);

/** Types do not reach JavaScript callers, nor bounds, so options are checked when they are lowered. */
export function fits(schema: z.ZodType, options: unknown, lowering: Lowering): boolean {
  const { problems } = validate(schema, options);
  for (const { loc, type, msg, hint } of problems) lowering.at(...loc).problem(type, msg, hint);
  return problems.length === 0;
}

export function checkId(id: unknown, lowering: Lowering): void {
  if (typeof id !== 'string' || !ID.test(id)) {
    const hint = 'Use up to 64 letters, digits and "_", starting with a letter.';
    lowering.problem('invalid_id', `${JSON.stringify(id)} cannot be an id.`, hint);
  } else if (RESERVED.some((name) => name === id)) {
    const hint = `Choose a name other than ${RESERVED.join(', ')}.`;
    lowering.problem('reserved_id', `The id "${id}" is reserved.`, hint);
  }
}

/** The JSON Schema of what `schema` accepts. Refinements are left out, so its user must also parse. */
export function jsonSchemaOf(schema: z.ZodType, lowering: Lowering): JsonObject {
  try {
    const { $schema, ...rest } = z.toJSONSchema(schema, { io: 'input' });
    return JSON.parse(JSON.stringify(rest)) as JsonObject;
  } catch (error) {
    const hint = 'Use only what JSON holds: for a date, z.iso.date(); for a set, z.array().';
    lowering.problem('not_json', `${messageOf(error)}.`, hint);
    return { type: 'object' };
  }
}
