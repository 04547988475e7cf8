import type { Evidence, Origin } from '../../contracts/answer.ts';
import { under, type ErrorDetail } from '../../errors/fabric-error.ts';
import { groundAnswer } from '../../grounding/ground.ts';
import { isList, isObject, mapValues, type Json, type Key } from '../../values/json.ts';
import { fillAnswer } from './fill-answer.ts';

/** Fields that hold code or a place in it, where digits are not claims. */
const CODE_FIELDS = new Set(['code', 'diff', 'patch', 'sql', 'old', 'new', 'path', 'file', 'line']);

export interface GroundedFields {
  value: Json;
  problems: ErrorDetail[];
  origins: Origin[];
}

/** With `lenient`, references are filled in and typed numbers are let pass. */
export type Grounds = Evidence & { lenient?: boolean };

/**
 * Grounds each field of a structured reply. A field copied whole from a quotable text needs no reference.
 * Where `wantsNumber` holds, a field that is one reference becomes the number itself, and keeps its origin.
 */
export function groundFields(
  value: Json,
  evidence: Grounds,
  wantsNumber: (loc: readonly Key[]) => boolean = () => false,
): GroundedFields {
  const origins: Origin[] = [];
  const problems: ErrorDetail[] = [];
  const ground = (field: Json, loc: Key[]): Json => {
    if (CODE_FIELDS.has(String(loc.at(-1)))) return field;
    if (isList(field)) return field.map((item, index) => ground(item, [...loc, index]));
    if (isObject(field)) return mapValues(field, (item, key) => ground(item, [...loc, key]));
    if (field === null || typeof field === 'boolean') return field;
    // A prompt may spell out the reference to write, so a copy is filled in too, where it can be.
    const isCopy = isCopied(field, evidence.quotable);
    const isLenient = evidence.lenient || isCopy;
    const grounded = (isLenient ? fillAnswer : groundAnswer)(String(field), evidence);
    if (isCopy && grounded.problems.length > 0) return field;
    problems.push(...under(loc, grounded.problems));
    if (typeof field === 'number') return field;
    const { text, claims } = grounded.answer;
    const [claim] = claims;
    if (claim?.text !== text || !wantsNumber(loc) || (isLenient && !claim.ref)) return text;
    const { path, at: from, basis } = claim;
    if (path && from) origins.push({ at: ['result', ...loc], path, from, basis });
    return claim.value;
  };
  return { value: ground(value, []), problems, origins };
}

function isCopied(field: string | number, texts: readonly string[]): boolean {
  const literal = String(field).replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  const whole = new RegExp(`(?<!\\d[.,]?)${literal}(?![.,]?\\d)`);
  const ungrouped = (text: string): string => text.replace(/(?<=\d),(?=\d{3}(?!\d))/g, '');
  return texts.some((text) => whole.test(typeof field === 'number' ? ungrouped(text) : text));
}
