import { under, type ErrorDetail } from '../errors/fabric-error.ts';
import { nearNames } from '../errors/suggest.ts';
import { forbiddenKey, missingKey, show } from '../errors/validate.ts';
import { fingerprint } from '../values/fingerprint.ts';
import { isList, own, type Json, type JsonObject, type Key } from '../values/json.ts';
import type { Keywords, Schema } from './keywords.ts';
import type { Reading } from './read-schema.ts';
import { lengthMisfits } from './scalars.ts';

/** One schema being applied to one value. */
export interface Visit {
  reading: Reading;
  /** The value's keys or positions that some keyword has covered so far. */
  evaluated: Set<Key>;
  check(schema: Schema, value: Json): ErrorDetail[];
}

export function* listMisfits(schema: Keywords, list: readonly Json[], visit: Visit): Iterable<ErrorDetail> {
  const { items, prefixItems = [], additionalItems } = schema;
  const [first, rest] = Array.isArray(items) ? [items, additionalItems] : [prefixItems, items];
  if (schema.contains !== undefined) yield* containsMisfits(schema, list, visit);
  for (const [index, item] of list.entries()) {
    const part = first[index] ?? rest ?? (visit.evaluated.has(index) ? undefined : schema.unevaluatedItems);
    if (part === undefined) continue;
    visit.evaluated.add(index);
    yield* under([index], visit.check(part, item));
  }
  yield* lengthMisfits(list, list.length, [schema.minItems, schema.maxItems]);
  if (schema.uniqueItems) yield* repeats(list);
}

function containsMisfits(schema: Keywords, list: readonly Json[], visit: Visit): Iterable<ErrorDetail> {
  const { contains = true, minContains = 1, maxContains } = schema;
  const fitting = [...list.keys()].filter((index) => visit.check(contains, list[index]!).length === 0);
  for (const index of fitting) visit.evaluated.add(index);
  const measure = `a count of items that fit ${show(contains)}`;
  return lengthMisfits(fitting.length, fitting.length, [minContains, maxContains], measure);
}

function* repeats(list: readonly Json[]): Iterable<ErrorDetail> {
  const seen = new Set<string>();
  for (const [index, item] of list.entries()) {
    const text = fingerprint(item);
    if (seen.has(text))
      yield { loc: [index], type: 'value_error', msg: `${show(item)} is in the list twice.` };
    seen.add(text);
  }
}

export function* objectMisfits(schema: Keywords, object: JsonObject, visit: Visit): Iterable<ErrorDetail> {
  const present = Object.keys(object).filter((key) => own(object, key) !== undefined);
  const declared = Object.keys(schema.properties ?? {});
  const required = requiredKeys(schema, present);
  const parts = new Map(present.map((key) => [key, schemasFor(schema, key, visit)]));
  const forbidden = new Set(present.filter((key) => parts.get(key)!.includes(false)));
  const allowed = declared.filter((key) => schema.properties![key] !== false);
  const misspelt = new Set([...forbidden].flatMap((key) => nearNames(key, allowed)));
  for (const key of new Set([...declared, ...required, ...present])) {
    if (forbidden.has(key)) yield { loc: [key], ...forbiddenKey(key, allowed) };
    else if (parts.has(key)) {
      for (const part of parts.get(key)!) yield* under([key], visit.check(part, object[key]!));
    } else if (required.includes(key) && !misspelt.has(key)) yield { loc: [key], ...missingKey(key) };
  }
  for (const key of present) {
    if (parts.get(key)!.length > 0) visit.evaluated.add(key);
    const [fault] = visit.check(schema.propertyNames ?? true, key);
    if (fault)
      yield { loc: [key], type: 'value_error', msg: `${show(key)} is not a valid key.`, hint: fault.msg };
  }
  const { minProperties, maxProperties } = schema;
  yield* lengthMisfits(present.length, present.length, [minProperties, maxProperties], 'a count of keys');
}

function requiredKeys(schema: Keywords, present: readonly string[]): string[] {
  const { required = [], dependentRequired = {}, dependencies = {} } = schema;
  if (!schema.dependentRequired && !schema.dependencies) return required;
  const needs = present.flatMap((key) => [own(dependentRequired, key), own(dependencies, key)]);
  return [...required, ...needs.flatMap((names) => (isList(names) ? (names as string[]) : []))];
}

function schemasFor(schema: Keywords, key: string, { reading, evaluated }: Visit): Schema[] {
  const matching = Object.entries(schema.patternProperties ?? {})
    .filter(([source]) => reading.patterns.get(source)!.test(key))
    .map(([, part]) => part);
  const declared = own(schema.properties ?? {}, key);
  if (declared !== undefined) return [declared, ...matching];
  if (matching.length > 0) return matching;
  const other =
    schema.additionalProperties ?? (evaluated.has(key) ? undefined : schema.unevaluatedProperties);
  return other === undefined ? [] : [other];
}
