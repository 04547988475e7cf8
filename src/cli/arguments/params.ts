import type { JsonType, ParamSpec, ValueSchema } from '../../core/contracts/skill.ts';
import { isList, isObject, own, type Json, type JsonObject } from '../../core/values/json.ts';
import { jsonOrText } from '../../core/values/json-or-text.ts';
import { assignments } from './assignments.ts';

/** Reads `--param` flags. The declared types settle what a shell's bare text can't say. */
export function parseParams(
  given: readonly string[] | undefined,
  declared: Record<string, ParamSpec>,
): JsonObject {
  const texts = [...assignments('--param', given, 'response=body_mass_g')];
  return Object.fromEntries(texts.map(([name, text]) => [name, parseValue(text, own(declared, name))]));
}

function parseValue(text: string, schema: ValueSchema = {}): Json {
  const value = jsonOrText(text);
  const types = [schema.type ?? []].flat();
  if (value === null || types.length === 0 || types.some((type) => isOfType(value, type))) return value;
  // A column may be called 2024.
  if (types.includes('string')) return isList(value) || isObject(value) ? value : text;
  if (!types.includes('array')) return value;
  if (value !== text) return [parseValue(text, schema.items)];
  return splitList(text).map((item) => parseValue(item, schema.items));
}

function isOfType(value: Json, type: JsonType): boolean {
  if (type === 'array') return isList(value);
  if (type === 'object') return isObject(value);
  return typeof value === (type === 'integer' ? 'number' : type);
}

/** Also reads `[a,b]`, which is what a shell leaves of an unquoted `["a","b"]`. */
function splitList(text: string): string[] {
  const items = text.replace(/^\[([^[\]]*)\]$/, '$1').split(',');
  return items.map((item) => item.trim()).filter(Boolean);
}
