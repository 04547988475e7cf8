import { shift } from './decimal.ts';
import { matchesOf } from './matches.ts';
import { plainText } from './prose.ts';
import type { Span } from './references.ts';

/** A number that someone typed, in digits or words. */
export interface Numeral extends Span {
  text: string;
  /** Undefined for a date, "twice" and the like. A percentage is as typed: 5% is 5. */
  value: number | undefined;
  isPercent: boolean;
  /** The place of its last digit: 2 for 0.25, -3 for 5k. */
  places: number;
}

const SMALL = `zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
  sixteen seventeen eighteen nineteen`.split(/\s+/);
const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ');
const SCALES = new Map(
  Object.entries({ hundred: 2, thousand: 3, lakh: 5, million: 6, crore: 7, billion: 9, trillion: 12 }),
);
const SUFFIXES = new Map(Object.entries({ k: 3, m: 6, mn: 6, b: 9, bn: 9 }));

export const SCALE_WORD = `(?:${[...SCALES.keys()].join('|')}|quadrillion|dozen)`;
const PERCENT = String.raw`(?: ?[%‰]| per ?cent\b| percentage points?\b)`;
// Repeated groups capture, since V8 would otherwise unroll them and be slow to compile the pattern.
const COUNT = `(?:(?:${TENS.join('|')})([- ]?(?:${SMALL.slice(1, 10).join('|')}))?|${SMALL.slice(2).join('|')})`;
const PART = '(?:third|quarter|fourth|fifth|sixth|seventh|eighth|ninth|tenth)';
const WORDS = [
  `(?:${COUNT}|one|${SCALE_WORD})([- ]?${SCALE_WORD}){0,3}-?fold`,
  `(?:${COUNT}|one|an?)([- ]?${SCALE_WORD}){1,3}`,
  `(?:${COUNT}|one|an?)[- ]${PART}s?(?! (?:earlier|later|ago|before))`,
  `(?:zero|one)(?: point(?: (?:zero|one|${COUNT})){1,9}|(?=${PERCENT}))`,
  COUNT,
  `${SCALE_WORD}(?:s|ths?)?`,
  '(?:eleven|twelf|[a-z]{3,5}teen|(?:twen|thir|for|fif|six|seven|eigh|nine)tie)ths?',
  'twice|thrice|half|halves|halv(?:e|ed|ing)|(?:doub|trip|treb|quadrup|quintup)l(?:e|es|ed|ing)',
  'tens(?= of)|orders? of magnitude',
].join('|');

const DIGITS = String.raw`(?:(?<![\p{L}\p{N}%\ufffc])[-−–][$€£]?)?(?:(?<![\p{L}\p{N}.\ufffc])\.)?\p{N}+(?:[.,]\p{N}+)*(?:e[-+−]?\d+)?`;
const NUMERAL = new RegExp(
  [
    String.raw`\d{4}-\d\d-\d\d(?!\d)`,
    String.raw`${DIGITS}(?:(?:[kmb]|bn|mn| ?${SCALE_WORD})(?!\p{L}))?${PERCENT}?`,
    String.raw`(?<!\p{L})(?:${WORDS})(?!\p{L})${PERCENT}?`,
    '一?[二三四五六七八九十百千万萬億亿][一二三四五六七八九十百千万萬億亿]*|[🔟💯]',
  ].join('|'),
  'giu',
);
const PERCENT_AT_END = new RegExp(`${PERCENT}$`, 'i');

/** Every number in prose, but for the words "zero" and "one" by themselves. */
export function findNumerals(prose: string): Numeral[] {
  return matchesOf(NUMERAL, prose).map(({ 0: text, index }) => {
    const bare = text.replace(PERCENT_AT_END, '');
    return { text, start: index, end: index + text.length, isPercent: bare !== text, ...read(bare) };
  });
}

export function holdsNumeral(text: string): boolean {
  return plainText(text).search(NUMERAL) >= 0;
}

export function isYear(text: string): boolean {
  return /^(?:1[89]|20)\d\d$/.test(text);
}

function read(numeral: string): Pick<Numeral, 'value' | 'places'> {
  const text = numeral.toLowerCase().replace(/[−–]/g, '-').replace(/[$€£]/, '');
  const [, digits, exponent = 0, scale = ''] =
    /^(-?(?:\d{1,3}(?:,\d{3})+|\d*)(?:\.\d+)?)(?:e([-+]?\d+))? ?([a-z]*)$/.exec(text) ?? [];
  if (!digits) return { value: readWords(text), places: 0 };
  const power = Number(exponent) + (SCALES.get(scale) ?? SUFFIXES.get(scale) ?? 0);
  const value = shift(Number(digits.replaceAll(',', '')), power);
  const isRead = Number.isFinite(value) && scale !== 'dozen' && scale !== 'quadrillion';
  return { value: isRead ? value : undefined, places: (digits.split('.')[1]?.length ?? 0) - power };
}

function readWords(text: string): number | undefined {
  let value = 0;
  for (const word of text.split(/[- ]/)) {
    if (SMALL.includes(word)) value += SMALL.indexOf(word);
    else if (TENS.includes(word)) value += 20 + 10 * TENS.indexOf(word);
    else if (SCALES.has(word)) value = shift(value || 1, SCALES.get(word)!);
    else if (word !== 'a') return undefined;
  }
  return value;
}
