import { translate } from '../../frame/factor.ts';
import type { DecimalMark } from './number-text.ts';

/** A column's cells as they were written: each row is a position in `dictionary`, or -1 if empty. */
export interface Texts {
  codes: Int32Array;
  dictionary: readonly string[];
}

/** A column whose type its format leaves in no doubt. NaN is missing. */
export interface Values {
  type: 'number' | 'date';
  values: Float64Array;
  /** The decimal mark that the numbers were written with, which says how to read the other columns. */
  mark?: DecimalMark | undefined;
}

export type Cells = Texts | Values;

/** Rewrites every entry, merging those that become equal. Undefined empties a cell. */
export function recode(texts: Texts, change: (text: string) => string | undefined): Texts {
  if (texts.dictionary.every((text) => change(text) === text)) return texts;
  const changed = texts.dictionary.map(change);
  const mayMerge = changed.some((text, code) => text !== undefined && text !== texts.dictionary[code]);
  const known = new Map<string, number>();
  const dictionary: string[] = [];
  const moved = Int32Array.from(changed, (text) => {
    if (text === undefined) return -1;
    const code = known.get(text) ?? dictionary.push(text) - 1;
    if (mayMerge) known.set(text, code);
    return code;
  });
  return { codes: translate(texts.codes, moved), dictionary };
}

/** One value a row, from one value an entry. */
export function spread({ codes }: Texts, entries: ArrayLike<number>): Float64Array {
  const values = new Float64Array(codes.length);
  for (let row = 0; row < codes.length; row++) values[row] = codes[row]! < 0 ? NaN : entries[codes[row]!]!;
  return values;
}

/** Drops padding, and composes accents so that texts which look the same are the same. */
export function tidy(text: string): string {
  let end = text.length;
  while (end > 0 && (text.charCodeAt(end - 1) <= 0x20 || text[end - 1] === '\u200b')) end--;
  const trimmed = text.slice(0, end).trim();
  return /[\u0300-\uffff]/.test(trimmed) ? trimmed.normalize('NFC') : trimmed;
}
