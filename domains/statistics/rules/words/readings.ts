import { isAdditive } from '../fields.ts';
import { type Lexicon, MAX_PHRASE_WORDS } from './lexicon.ts';
import { type Sense, sensesOf } from './meanings.ts';
import { type Meaning, type Mention, ofKind } from './mention.ts';
import { withDigits } from './number-words.ts';
import { type Token, tokenize } from './tokens.ts';
import { withUnitsPlaced } from './units.ts';

const MAX_READINGS = 32;
const OF_HOW_MANY = 'most fewest more less than over under atleast atmost number'.split(' ');

/**
 * The question as mentions, the likeliest reading first. There are several when a phrase has several
 * senses, as "total" has in a table with a column of that name.
 */
export function readingsOf(question: string, lexicon: Lexicon, asOf: string): Mention[][] {
  const tokens = tokenize(question);
  while (/^[?.!]$/.test(tokens.at(-1)?.key ?? '')) tokens.pop();
  const typed = [...phrasesOf(tokens, question, lexicon, asOf)];
  const unknown = new Set(ofKind(typed.flat(2), 'unknown').map(({ start }) => start));
  const numbered = withDigits(tokens, ({ start }) => unknown.has(start));
  let readings: Mention[][] = [[]];
  for (const choices of unknown.size > 0 ? phrasesOf(numbered, question, lexicon, asOf) : typed)
    readings = choices
      .flatMap((mentions) => readings.map((reading) => [...reading, ...mentions]))
      .slice(0, MAX_READINGS);
  return readings.map((reading) => withoutRepeats(withUnitsPlaced(reading.filter(isMeaningful))));
}

function* phrasesOf(
  tokens: readonly Token[],
  question: string,
  lexicon: Lexicon,
  asOf: string,
): Iterable<Mention[][]> {
  const before: Meaning[] = [];
  const hasSmallLetters = question !== question.toUpperCase();
  const read = (at: number, length: number): Sense[] => {
    const [run, after] = [tokens.slice(at, at + length), tokens.slice(at + length)];
    return sensesOf({ tokens: run, before, after, caseMatters: hasSmallLetters && at > 0 }, lexicon, asOf);
  };
  for (let at = 0; at < tokens.length;) {
    let length = Math.min(MAX_PHRASE_WORDS, tokens.length - at);
    let senses = read(at, length);
    while (senses.length === 0 && length > 1) senses = read(at, --length);
    if (senses.length === 0) senses = [[{ kind: 'unknown' }]];
    const place = placeOf(tokens.slice(at, at + length), question);
    yield senses.map((sense) => sense.map((meaning) => ({ ...meaning, ...place })));
    before.push(...senses[0]!.filter(isMeaningful));
    at += length;
  }
}

function placeOf(tokens: readonly Token[], question: string): Pick<Mention, 'text' | 'start' | 'end'> {
  const [start, end] = [tokens[0]!.start, tokens.at(-1)!.end];
  return { text: tokens.length === 1 ? tokens[0]!.text : question.slice(start, end), start, end };
}

function isMeaningful({ kind }: Meaning): boolean {
  return kind !== 'filler';
}

/** "Units were sold" and "sold the most units" name the amount that "sold" would stand for. */
function namesAmount(mentions: readonly Mention[], index: number): boolean {
  const before = mentions.slice(0, index).findLast(({ kind }) => !['is', 'level'].includes(kind));
  const after = mentions.slice(index + 1).find(({ kind }) => !OF_HOW_MANY.includes(kind));
  return [before, after].some((other) => other?.kind === 'column' && isAdditive(other.field));
}

/** Drops what a neighbour says better: "length" in "the longest flipper", and "columns" after their names. */
function withoutRepeats(mentions: readonly Mention[]): Mention[] {
  return mentions.filter((mention, index) => {
    if (mention.kind === 'columns') return mentions[index - 1]?.kind !== 'column';
    if (!('implied' in mention) || !mention.implied) return true;
    if (mention.kind === 'column' && isAdditive(mention.field)) return !namesAmount(mentions, index);
    const compares = ['more', 'less'].includes(mentions[index - 1]?.kind ?? '');
    const neighbours = [mentions[index + 1], compares ? mentions[index - 2] : undefined];
    const candidates = mention.kind === 'column' ? [mention.field] : mention.fields;
    return !neighbours.some((other) => other?.kind === 'column' && candidates.includes(other.field));
  });
}
