import type { Json } from './json.ts';

export function jsonOrNothing(text: string): Json | undefined {
  try {
    return JSON.parse(text) as Json;
  } catch {
    return undefined;
  }
}

export function jsonOrText(text: string): Json {
  const value = jsonOrNothing(text);
  return value === undefined || (typeof value === 'number' && !Number.isFinite(value)) ? text : value;
}
