export type Json = null | boolean | number | string | readonly Json[] | JsonObject;

export interface JsonObject {
  readonly [key: string]: Json;
}

/** One step into a JSON value: a field's name or a list's position. */
export type Key = string | number;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function isList(value: unknown): value is readonly Json[] {
  return Array.isArray(value);
}

/** Reads a key that users or models chose, so `constructor` finds nothing. */
export function own<T>(record: Readonly<Record<string, T>>, key: string): T | undefined {
  return Object.hasOwn(record, key) ? record[key] : undefined;
}

export function valueAt(root: Json | undefined, keys: readonly Key[]): Json | undefined {
  let value = root;
  for (const key of keys) {
    if (isList(value)) value = /^\d+$/.test(String(key)) ? value[Number(key)] : undefined;
    else if (isObject(value)) value = own(value, String(key));
    else return undefined;
  }
  return value;
}

export function mapValues<T, U>(
  record: Readonly<Record<string, T>>,
  change: (value: T, key: string) => U,
): Record<string, U> {
  // Spreading makes even `__proto__` a field of its own, which is then safe to assign.
  const changed: Record<string, unknown> = { ...record };
  for (const key of Object.keys(record)) changed[key] = change(changed[key] as T, key);
  return changed as Record<string, U>;
}

/** Every scalar in a value, with the keys that lead to it. */
export function* leaves(value: Json, keys: readonly Key[] = []): Iterable<[readonly Key[], Json]> {
  if (isList(value)) for (const [index, item] of value.entries()) yield* leaves(item, [...keys, index]);
  else if (isObject(value))
    for (const [key, item] of Object.entries(value)) yield* leaves(item, [...keys, key]);
  else yield [keys, value];
}

/** The keys of the first place where two values differ, or undefined if they are the same. */
export function firstDifference(left: unknown, right: unknown): Key[] | undefined {
  if (left === right) return undefined;
  if (typeof left !== 'object' || typeof right !== 'object' || left === null || right === null) return [];
  if (isList(left) || isList(right)) return isList(left) && isList(right) ? firstInLists(left, right) : [];
  const [ours, theirs] = [left as JsonObject, right as JsonObject];
  for (const key of Object.keys(ours)) {
    const below = firstDifference(ours[key], own(theirs, key));
    if (below) return [key, ...below];
  }
  for (const key of Object.keys(theirs))
    if (!Object.hasOwn(ours, key) && theirs[key] !== undefined) return [key];
  return undefined;
}

function firstInLists(left: readonly Json[], right: readonly Json[]): Key[] | undefined {
  for (let index = 0; index < left.length || index < right.length; index++) {
    const below = firstDifference(left[index], right[index]);
    if (below) return [index, ...below];
  }
  return undefined;
}
