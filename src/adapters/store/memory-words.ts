/** Scripts that put no spaces between words, or join particles to them. Each character is indexed alone. */
const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}ー]\p{M}*`;
const TOKEN = new RegExp(
  String.raw`${UNSPACED}|(?!${UNSPACED})[\p{L}\p{N}](?:(?!${UNSPACED})[\p{L}\p{N}\p{M}])*`,
  'gu',
);
const IS_UNSPACED = new RegExp(`^${UNSPACED}`, 'u');

/** Each term costs a look-up, and a query may be a whole document. */
const MAX_TERMS = 256;

const STOP_WORDS = new Set(
  `a about am an and any are as at be been but by can could d did do does for from had has have he her him his
  how i if in into is it its ll m many me much my of on or our please re s she should so t tell than that the
  their them then there these they this those to us ve was we were what when where which who whom why will
  with would you your`.split(/\s+/),
);

function tokensOf(text: string): RegExpExecArray[] {
  return [...text.normalize('NFKC').toLowerCase().matchAll(TOKEN)];
}

/** A text as it is indexed: its words, one space apart. */
export function indexedText(text: string): string {
  return tokensOf(text)
    .map(([token]) => token)
    .join(' ');
}

/**
 * What a query looks for: its words, and in an unspaced script each pair of neighbours. A term holds
 * only letters, digits and a space, so between quotes it can never be an operator.
 */
export function termsOf(query: string): string[] {
  const tokens = tokensOf(query);
  const isPair = (a?: RegExpExecArray, b?: RegExpExecArray): boolean =>
    !!a && !!b && a.index + a[0].length === b.index && IS_UNSPACED.test(a[0]) && IS_UNSPACED.test(b[0]);
  const terms = tokens.flatMap((token, at) => {
    if (isPair(token, tokens[at + 1])) return [`${token[0]} ${tokens[at + 1]![0]}`];
    return isPair(tokens[at - 1], token) ? [] : [token[0]];
  });
  const telling = terms.filter((term) => !STOP_WORDS.has(term));
  return [...new Set(telling.length > 0 ? telling : terms)].slice(0, MAX_TERMS);
}
