import { type FabricError, suggest } from 'heddle';
import { isNumber, type Subject } from './fields.ts';
import { list, quote, refusal } from './wording.ts';
import { type Kind, type Mention, ofKind } from './words/mention.ts';
import { GLUE } from './words/pattern.ts';
import { hasDecimalComma } from './words/tokens.ts';

const MAX_SUGGESTED_LEVELS = 300;

const ARITHMETIC = /^(minus|plus|times|multiplied|subtract|subtracted|[-−+*×])$/i;
const DERIVE_FIRST =
  'Add the column first: heddle run derive FILE --param \'columns={"c": "a - b"}\' --out new.csv.';

/** What only a condition can use. */
const CONDITION_PARTS: readonly Kind[] = [
  ...([
    'not',
    'except',
    'where',
    'or',
    'number',
    'percent',
    'date',
    'level',
    'equals',
    'over',
    'under',
  ] as const),
  ...(['atleast', 'atmost', 'ormore', 'orless', 'after', 'before', 'since', 'until', 'than'] as const),
];

/** The refusal for words that mean nothing on this table. */
export function unknownWords(mentions: readonly Mention[], question: string, subject: Subject): FabricError {
  const unknown = mentions.filter(({ kind }) => kind === 'unknown');
  if (unknown.some(({ text }) => text === '?')) return refusal('Rules answer one question at a time.');
  if (mentions.some(({ kind }, at) => kind === 'search' && mentions[at + 1]?.kind !== 'fragment'))
    return refusal('It is not clear what text to look for.', 'Put it in quotes.');
  const figure = unknown.find(({ text }) => hasDecimalComma(text))?.text;
  if (figure)
    return refusal(
      `${quote(figure)} could be ${figure.replace(',', '.')}, or ${figure.replace(',', ' and ')}.`,
      'Write a decimal with a point, and a list with a space after each comma.',
    );
  const phrases = phrasesOf(unknown, question);
  const [sole] = unknown.length === 1 ? unknown : [];
  const columnCount = ofKind(mentions, 'column').filter(({ field }) => isNumber(field)).length;
  if (sole && ARITHMETIC.test(sole.text) && columnCount > 1)
    return refusal(
      `Rules cannot place ${quote(sole.text)}: they do no arithmetic between columns.`,
      DERIVE_FIRST,
    );
  if (sole && /^[$€£]$/.test(sole.text) && columnCount === 0)
    return refusal(
      `Rules cannot tell which column the amount in ${quote(sole.text)} is of.`,
      `Name the column before it, as in "with COLUMN over ${sole.text}500".`,
    );
  const hints = phrases.flatMap((phrase) => nearName(phrase, subject) ?? []);
  // "How many smokers" may count some rows only, and "how many customers" something other than rows.
  const isCounted = mentions.some(({ kind }, at) => kind === 'unknown' && mentions[at - 1]?.kind === 'count');
  const counting = isCounted ? 'If every row is one of them, ask "how many rows".' : undefined;
  const columns = suggest(
    '',
    subject.fields.map(({ name }) => name),
  )?.replace(/^Choose from/, 'The columns are');
  return refusal(
    `Rules cannot place ${list(phrases.map(quote))}: it is no column, level or word that they know.`,
    [...(hints.length > 0 ? new Set(hints) : [columns]), counting].filter(Boolean).join(' '),
  );
}

/** The refusal for known words that make no known question. */
export function unfitting(rest: readonly Mention[], question: string): FabricError {
  const stray = rest.filter(({ kind }) => CONDITION_PARTS.includes(kind));
  if (stray.length > 0)
    return refusal(
      `Rules cannot place ${list(phrasesOf(stray, question).map(quote))} in a condition.`,
      'A condition names a level, or a column and a value: "where COLUMN is over 10".',
    );
  const words = rest.filter(({ kind, text }) => !GLUE.includes(kind) && text !== '');
  if (words.length === 0) return refusal('The question does not say what to compute.');
  return refusal(
    `Rules cannot tell what to compute from ${list(phrasesOf(words, question).map(quote))}.`,
    'They read each question by itself, so ask it in full, as in "mean COLUMN by GROUP".',
  );
}

/** The mentions as typed, with neighbours joined. */
function phrasesOf(mentions: readonly Mention[], question: string): string[] {
  const runs: { start: number; end: number }[] = [];
  for (const { start, end } of mentions) {
    const last = runs.at(-1);
    if (last && /^[\s_-]*$/.test(question.slice(last.end, start))) last.end = end;
    else runs.push({ start, end });
  }
  return runs.map(({ start, end }) => question.slice(start, end).replace(/^["“'](.+)["”']$/, '$1'));
}

function nearName(phrase: string, { fields }: Subject): string | undefined {
  const near = (typed: string, names: string[]): string | undefined => {
    // A short name inside a long word, as "age" is in "percentage", is no near miss.
    const hint = suggest(
      typed,
      names.filter((name) => name.length > typed.length / 2),
    );
    return hint?.startsWith('Did you mean') ? hint : undefined;
  };
  const levels = fields.flatMap(({ texts }) => (texts.length <= MAX_SUGGESTED_LEVELS ? texts : []));
  const byWord = fields.filter(({ words }) => phrase.split(/\s+/).some((typed) => near(typed, words)));
  const names = byWord.slice(0, 3).map(({ name }) => quote(name));
  return (
    near(phrase, [...fields.map(({ name }) => name), ...new Set(levels)]) ??
    (names.length > 0 ? `Did you mean ${list(names, 'or')}?` : undefined)
  );
}
