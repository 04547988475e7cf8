import { countCodes } from '../../frame/factor.ts';
import type { Texts } from './cells.ts';

/** A column's distinct cells, parsed. */
export interface Entries<Parsed> {
  texts: Texts;
  /** Undefined for a marker of a missing value, and for a cell that did not parse. */
  parsed: (Parsed | undefined)[];
  /** The codes of the cells that did not parse. */
  failed: number[];
}

const FEW = 0.2;

/** Undefined as soon as it is clear that more than a few cells fail, so text costs little. */
export function parseEntries<Parsed>(
  texts: Texts,
  parse: (text: string) => Parsed | undefined,
  isMissing: (text: string) => boolean,
): Entries<Parsed> | undefined {
  const counts = countCodes(texts);
  const { codes } = texts;
  const entries: Entries<Parsed> = { texts, parsed: [], failed: [] };
  let [good, bad] = [0, 0];
  for (let code = 0; code < counts.length; code++) {
    const text = texts.dictionary[code]!;
    const parsed = parse(text);
    entries.parsed.push(parsed);
    if (parsed !== undefined) good += counts[code]!;
    else if (!isMissing(text)) {
      bad += counts[code]!;
      if (entries.failed.push(code) > 1 && bad > codes.length * FEW) return undefined;
    }
  }
  const few = bad <= (good + bad) * FEW || (entries.failed.length === 1 && bad < good);
  return good > 0 && few ? entries : undefined;
}
