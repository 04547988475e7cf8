import { clip } from '../../core/agents/prompts/layout.ts';
import { isList, isObject, type Json } from '../../core/values/json.ts';

const MOST_ENTRIES = 256;
const CHARS_PER_ENTRY = 40;

/** A value within `room` characters of JSON: whole if it fits, else with ever shorter lists, records and texts. */
export function bounded(value: Json, room: number): { value: Json; cut?: true } {
  if (JSON.stringify(value).length <= room) return { value };
  for (let entries = MOST_ENTRIES; entries >= 1; entries /= 2) {
    const shorter = shortened(value, entries);
    if (JSON.stringify(shorter).length <= room) return { value: shorter, cut: true };
  }
  return { value: null, cut: true };
}

function shortened(value: Json, entries: number, depth = 0): Json {
  if (typeof value === 'string') return clip(value, entries * CHARS_PER_ENTRY);
  if (isList(value)) return value.slice(0, entries).map((item) => shortened(item, entries, depth + 1));
  if (!isObject(value)) return value;
  // The outermost keys are the result's fields, which all matter.
  const kept = Object.entries(value).slice(0, depth === 0 ? MOST_ENTRIES : entries);
  return Object.fromEntries(kept.map(([key, item]) => [key, shortened(item, entries, depth + 1)]));
}
