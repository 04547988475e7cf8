import { shorten } from '../../core/grounding/formats.ts';
import type { Json } from '../../core/values/json.ts';

/** A long value gets spaces, so that it can be cut between two numbers and not in one. */
export function briefJson(value: Json, maxChars: number): string {
  const text = JSON.stringify(value);
  if (text.length <= maxChars) return text;
  const spaced = JSON.stringify(value, null, 1).replace(/(,?)\n */g, (_, comma: string) => comma && ', ');
  return shorten(spaced, maxChars);
}
