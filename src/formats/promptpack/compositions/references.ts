import type { State } from '../../../core/contracts/program.ts';
import { FabricError } from '../../../core/errors/fabric-error.ts';
import { suggest } from '../../../core/errors/suggest.ts';
import { substitute } from '../../../core/plan/references.ts';
import { jsonOrText } from '../../../core/values/json-or-text.ts';
import { isList, isObject, leaves, own, type Json } from '../../../core/values/json.ts';

/** A step's id has no hyphen, so no step can hide this name. */
export const INPUT = 'composition-input';

const REFERENCE = /\$\{([^{}]*)\}/g;
const WHOLE_REFERENCE = /^\$\{([^{}]*)\}$/;

type Found = { value: Json } | { missing: string; hint?: string | undefined };

/** The path in a text that is one `${…}` and nothing else. */
export function wholePath(text: string): string | undefined {
  return WHOLE_REFERENCE.exec(text.trim())?.[1]!.trim();
}

export function pathsIn(template: Json): string[] {
  return [...leaves(template)].flatMap(([, leaf]) =>
    typeof leaf === 'string' ? [...leaf.matchAll(REFERENCE)].map(([, path]) => path!.trim()) : [],
  );
}

/** Fills in a template in one pass. A whole reference keeps its type, and one within a text becomes text. */
export function resolve(state: State, template: Json): Json {
  return substitute(template, (text) => {
    const whole = wholePath(text);
    if (whole !== undefined) return required(state, whole);
    return text.replace(REFERENCE, (_, path: string) => {
      const value = required(state, path.trim());
      return typeof value === 'string' ? value : JSON.stringify(value);
    });
  });
}

/** A step's output is read under the longest start of the path that `bindOutputs` has bound. */
export function lookUp(state: State, path: string): Found {
  const keys = path.split('.');
  if (keys[0] === 'input') return descend(parsedInput(state[INPUT] ?? null), keys, 1);
  for (let length = keys.length; length > 1; length--) {
    const bound = state[keys.slice(0, length).join('.')];
    if (!isList(bound)) continue;
    const [result, output = null] = bound;
    if (result === null) return { missing: `the step "${keys[0]}" was skipped, or gave nothing` };
    return descend(output, keys, length);
  }
  return { missing: 'it names neither the input nor the output of an earlier step' };
}

function required(state: State, path: string): Json {
  const found = lookUp(state, path);
  if ('value' in found) return found.value;
  const msg = `\${${path}} has no value: ${found.missing}.`;
  throw FabricError.of('params', { type: 'unknown_reference', msg, hint: found.hint });
}

function descend(value: Json, keys: readonly string[], depth: number): Found {
  const key = keys[depth];
  if (key === undefined) return { value };
  const parent = keys.slice(0, depth).join('.');
  if (isList(value)) return { missing: `${parent} is a list, and a path cannot go into one` };
  if (!isObject(value)) {
    const hint = `Send the message as a JSON object, such as {${JSON.stringify(key)}: "…"}.`;
    return { missing: `${parent} is not an object`, hint: depth === 1 ? hint : undefined };
  }
  const field = own(value, key);
  if (field !== undefined) return descend(field, keys, depth + 1);
  return { missing: `${parent} has no field "${key}"`, hint: suggest(key, Object.keys(value)) };
}

function parsedInput(message: Json): Json {
  if (typeof message !== 'string' || !/^\s*[[{]/.test(message)) return message;
  return jsonOrText(message);
}
