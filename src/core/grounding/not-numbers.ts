import type { Draft } from './draft.ts';
import { sentenceAt, within } from './layout.ts';
import { matchesOf } from './matches.ts';
import { isYear, type Numeral } from './numerals.ts';
import { around, plainText } from './prose.ts';
import type { Factor } from './vocabulary.ts';
import { stemOf, wordsOf } from './words.ts';

const FIXED_PHRASES = new RegExp(
  String.raw`(?<![\p{L}\p{N}])(?:${[
    String.raw`Q[1-4]|H[0-2]|[RΧχηω]\^?2|F1|L[12]|log(?:2|10|1p)|CO2|[BP]2[BCP]|[23]D|COVID-19|SHA-256|UTF-8`,
    String.raw`\p{L}{1,3}[²³]|(?:eta|chi|omega)[²2]|\p{L}{1,3}[₀-₉]`,
    '(?:two|three)[- ](?:sided|tailed|way|sample|factor|proportion|dimensional)',
    'five-number summary|double[- ](?:check|count|blind)[a-z]*|half-(?:life|year|open)',
    '(?:first|second|latter|middle|upper|lower) half',
  ].join('|')})(?![\p{L}\p{N}%]|[.,]\d)`,
  'giu',
);
const LINE_START = /\n[ >]*(?:#+ |[-+*•] +)?$/;
const LEVEL_RUN = String.raw`(?:[-\d.]+(?:,? (?:and|or|to|vs\.?|versus) |, |[-–]))*`;
const BEFORE_YEAR = /(?:\b(?:in|for|from|to|by|since|during|and|than|between)|[.,;]) $|\n$/i;
const SAYS_NEXT = /^(?::| \(| (?:has|had|is|was|averages|averaged)\b)/;

/** Drops the numerals that are names, list markers, fixed phrases, levels or true counts. */
export function withoutNonNumbers(draft: Draft, numerals: readonly Numeral[]): Numeral[] {
  const named = draft.inName.slice();
  for (const { 0: phrase, index } of matchesOf(FIXED_PHRASES, draft.prose.text))
    named.fill(1, index, index + phrase.length);
  const factorsByLevel = indexLevels(draft.vocabulary.factors);
  const markers = listMarkers(draft, numerals);
  return numerals.filter((numeral) => {
    if (named.subarray(numeral.start, numeral.end).every(Boolean) || markers.has(numeral)) return false;
    const factors = factorsByLevel.get(numeral.text.toLowerCase()) ?? factorsByLevel.get(spelt(numeral));
    return !(factors && isLevel(draft, numeral, factors)) && !isTrueCount(draft, numeral);
  });
}

/** "Four-cylinder" names the level 4. */
function spelt({ text, value }: Numeral): string {
  return /^[a-z]+$/i.test(text) && value !== undefined ? String(value) : text;
}

function indexLevels(factors: readonly Factor[]): Map<string, Factor[]> {
  const index = new Map<string, Factor[]>();
  for (const factor of factors) {
    for (const level of factor.levels) {
      const key = level.toLowerCase();
      if (!index.has(key)) index.set(key, []);
      index.get(key)!.push(factor);
    }
  }
  return index;
}

/** Markers count up from 1, so that "42. That is the total" is not a list. */
function listMarkers({ prose, sentences }: Draft, numerals: readonly Numeral[]): Set<Numeral> {
  const markers = new Set<Numeral>();
  const seen = new Set([0]);
  const inline: Numeral[] = [];
  for (const numeral of numerals) {
    if (!/^\d{1,3}$/.test(numeral.text)) continue;
    const value = Number(numeral.text);
    const { before, after } = around(prose.text, numeral);
    const { cell } = sentenceAt(sentences, numeral.start);
    const header = cell?.header ? prose.text.slice(cell.header.start, cell.header.end) : '';
    if (/^ *(?:#|rank|no\.) *$/i.test(header) && value === cell?.rowNumber) markers.add(numeral);
    if (LINE_START.test(before) && /^[.)] +\S/.test(after) && seen.has(value - 1)) {
      markers.add(numeral);
      seen.add(value);
    }
    if (/(?:[:;,.\n]|and|or) ?\($/.test(before) && /^\) \p{L}/u.test(after) && value === inline.length + 1)
      inline.push(numeral);
  }
  return inline.length > 1 ? new Set([...markers, ...inline]) : markers;
}

function isLevel({ prose, sentences, slots }: Draft, numeral: Numeral, factors: readonly Factor[]): boolean {
  const { before, after } = around(prose.text, numeral);
  const sentence = sentenceAt(sentences, numeral.start);
  const names = factors.flatMap((factor) => factor.names);
  if (sentence.cell && prose.text.slice(sentence.start, sentence.end).trim() === numeral.text) {
    const { column, header } = sentence.cell;
    if (column === 0 || !header || endsWithName(prose.text.slice(header.start, header.end), names))
      return true;
  }
  if (LINE_START.test(before) && /^(?::| [–—-] | *\n)/.test(after)) return true;
  const lead = before.replace(new RegExp(String.raw`(?: ?==? ?| )${LEVEL_RUN}$`), '');
  if (lead !== before && /[\p{L}\p{N})]$/u.test(lead) && endsWithName(lead, names)) return true;
  const trail = after.replace(/^(?:st|nd|rd|th)?(?:-?(?:,? (?:and|or) |, )[\d.]+)*[- ]/, '');
  if (trail !== after && startsWithName(trail, names)) return true;
  // The label of a value that this very sentence cites.
  const readsAsYear = isYear(numeral.text) && (BEFORE_YEAR.test(before) || !/^ \p{L}/u.test(after));
  if (!readsAsYear && !SAYS_NEXT.test(after)) return false;
  const nearby = {
    start: Math.max(sentence.start, numeral.start - 400),
    end: Math.min(sentence.end, numeral.end + 400),
  };
  return within(slots, nearby).some(({ target }) => target.labels.some(({ name }) => name === numeral.text));
}

function isTrueCount({ prose, vocabulary }: Draft, numeral: Numeral): boolean {
  if (!/^[a-z-]+$/i.test(numeral.text) || numeral.value === undefined) return false;
  const { before, after } = around(prose.text, numeral);
  const count = numeral.value + (/\b(?:other|remaining) $/i.test(before) ? 1 : 0);
  // One word may come between, as in "three penguin species".
  const nouns = [after, after.replace(/^ (?!times|more|fewer|of\b|in\b|per\b)\p{L}+/u, '')];
  return vocabulary.factors.some((factor) => {
    if (factor.count !== count) return false;
    const names = factor.isGrouping ? ['groups', ...factor.names] : factor.names;
    return nouns.some((noun) => /^[ -]\p{L}/u.test(noun) && startsWithName(noun, names));
  });
}

function stems(text: string): string {
  return ` ${wordsOf(text)
    .map(({ stem }) => stem)
    .join(' ')} `;
}

function startsWithName(text: string, names: readonly string[]): boolean {
  return names.some(
    (name) => stems(text).startsWith(stems(plainText(name))) || abbreviates(name, wordsOf(text)[0]?.text),
  );
}

function endsWithName(text: string, names: readonly string[]): boolean {
  return names.some(
    (name) => stems(text).endsWith(stems(plainText(name))) || abbreviates(name, wordsOf(text).at(-1)?.text),
  );
}

/** Prose spells out what a header clips: `cyl` is "cylinders", and `Pclass` is "class". */
function abbreviates(name: string, word = ''): boolean {
  const [short, long] = [stemOf(name), stemOf(word)];
  return (short.length >= 3 && long.startsWith(short)) || (long.length >= 5 && short.endsWith(long));
}
