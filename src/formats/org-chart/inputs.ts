import { errorFrom, type ErrorDetail } from '../../core/errors/fabric-error.ts';
import { isList, isObject, mapValues, own, type Json, type JsonObject } from '../../core/values/json.ts';
import type { Input } from './schema.ts';

type Inputs = Readonly<Record<string, Input>>;

const TYPES: Record<string, (value: Json) => boolean> = {
  string: (value) => typeof value === 'string',
  number: (value) => typeof value === 'number',
  integer: Number.isInteger,
  boolean: (value) => typeof value === 'boolean',
  array: isList,
  object: isObject,
};

export function inputSchema(inputs: Inputs): JsonObject | undefined {
  if (Object.keys(inputs).length === 0) return undefined;
  const properties = mapValues(inputs, ({ type = '', description, default: fallback }) => ({
    ...(own(TYPES, type) && { type }),
    ...(description && { description }),
    ...(fallback !== undefined && { default: fallback }),
  }));
  return { type: 'object', properties };
}

/** The input with its defaults. Text alone fills the first text input that has no default. */
export function admitInput(inputs: Inputs, payload: Json): Json {
  const declared = Object.entries(inputs);
  if (declared.length === 0) return payload;
  const given = typeof payload === 'string' ? fromText(inputs, payload) : (payload ?? {});
  if (!isObject(given)) {
    const msg = `The input must be an object with ${Object.keys(inputs).join(', ')}.`;
    throw errorFrom('usage', [{ loc: ['input'], type: 'dict_type', msg }], msg);
  }
  const values = new Map(Object.entries(given));
  const problems: ErrorDetail[] = [];
  for (const [name, { type = '', required, default: fallback }] of declared) {
    const loc = ['input', name];
    const value = values.get(name) ?? fallback;
    if (value === undefined || value === null) {
      if (required) problems.push({ loc, type: 'missing', msg: `The input "${name}" is required.` });
      continue;
    }
    // A command line cannot tell the text 2024 from the number.
    const read = type === 'string' && typeof value !== 'object' ? String(value) : value;
    values.set(name, read);
    if (own(TYPES, type)?.(read) === false)
      problems.push({ loc, type: 'value_error', msg: `The input "${name}" must be of type ${type}.` });
  }
  if (problems.length > 0) throw errorFrom('usage', problems, 'The input does not fit the chart.');
  return Object.fromEntries(values);
}

function fromText(inputs: Inputs, text: string): Json {
  const texts = Object.entries(inputs).filter(([, { type = 'string' }]) => type === 'string');
  const [name] = texts.find(([, input]) => input.default === undefined) ?? texts[0] ?? [];
  return name === undefined ? text : Object.fromEntries([[name, text]]);
}
