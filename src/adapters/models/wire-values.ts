import { jsonOrNothing } from '../../core/values/json-or-text.ts';
import { isList, isObject, valueAt, type Json } from '../../core/values/json.ts';

const MAX_DEPTH = 64;

/** Undefined if it is malformed, or so deep that walking it could overflow the stack. */
export function parseJson(text: string): Json | undefined {
  const value = jsonOrNothing(text);
  return value !== undefined && fitsDepth(value, MAX_DEPTH) ? value : undefined;
}

function fitsDepth(value: Json, depth: number): boolean {
  if (typeof value !== 'object' || value === null) return true;
  return depth > 0 && Object.values(value).every((item: Json) => fitsDepth(item, depth - 1));
}

/** A call's arguments as JSON text. Some servers send them as an object. */
export function argumentsOf(call: Json): string {
  const given = valueAt(call, ['function', 'arguments']) ?? '';
  return typeof given === 'string' ? given : JSON.stringify(given);
}

/** Text that is sent as a string, or as a list of typed parts. */
export function textOf(content: Json | undefined): string {
  if (typeof content === 'string') return content;
  if (!isList(content)) return '';
  return content.map((part) => (isObject(part) && part.type === 'text' ? textOf(part.text) : '')).join('');
}
