import type { Token } from './tokens.ts';

const SMALL =
  `one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
  seventeen eighteen nineteen`.split(/\s+/);
const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ');
const VALUES = new Map([
  ...SMALL.map((word, at) => [word, at + 1] as const),
  ...TENS.map((word, at) => [word, (at + 2) * 10] as const),
]);
/** Elsewhere "one" is likelier a pronoun: "which one", "each one". */
const BEFORE_ONE = 'top bottom first last next than least most over under'.split(' ');

/** Turns "five" and "twenty-five" into numbers, where `isFree` says that the table has no use for the word. */
export function withDigits(tokens: readonly Token[], isFree: (token: Token) => boolean): Token[] {
  const result: Token[] = [];
  for (const [at, token] of tokens.entries()) {
    const value = token.kind === 'word' && isFree(token) ? VALUES.get(token.key) : undefined;
    const previous = tokens[at - 1]?.key ?? '';
    const last = result.at(-1);
    if (value && value < 10 && TENS.includes(previous) && last?.kind === 'number')
      result.splice(-1, 1, numberToken(Number(last.key) + value, last.start, token.end));
    else if (value && (value > 1 || BEFORE_ONE.includes(previous)))
      result.push(numberToken(value, token.start, token.end));
    else result.push(token);
  }
  return result;
}

function numberToken(value: number, start: number, end: number): Token {
  return { kind: 'number', text: String(value), key: String(value), start, end };
}
