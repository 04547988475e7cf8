/** A piece of text, with its place in the question. */
export interface Token {
  kind: 'word' | 'number' | 'date' | 'quoted' | 'symbol';
  /** As typed, without any quotes. */
  text: string;
  /** In lower case, without accents. */
  key: string;
  start: number;
  end: number;
}

/** 1.234,5 and 1.000.000, whose dots can only mark thousands. */
const CONTINENTAL = String.raw`[1-9]\d{0,2}(?:(?:\.\d{3})+,\d+|(?:\.\d{3}){2,}(?!\d))`;
const DECIMAL_COMMA = String.raw`(?:0,\d+|\d+,\d\d?(?![\d,]))`;
const TOKEN = tokenPattern(String.raw`\p{L}`, String.raw`[\p{L}\p{M}\p{N}]`);
/** Finds the same in ASCII text, and compiles many times faster. */
const ASCII_TOKEN = tokenPattern('[a-zA-Z]', '[a-zA-Z0-9]');
const KINDS = ['quoted', 'date', 'number', 'word', 'symbol'] as const;

function tokenPattern(letter: string, inWord: string): RegExp {
  return new RegExp(
    [
      String.raw`(?<quoted>"[^"]+"|“[^”]+”|‘[^’]+’|\x60[^\x60]+\x60|(?<!${inWord})'[^']+'(?!${inWord}))`,
      String.raw`(?<date>\d{4}-\d\d(?:-\d\d)?(?![\d-])|\d\d?\.\d\d?\.\d{4}(?!\d))`,
      String.raw`(?<number>(?:(?<!${inWord})[-−])?(?:${CONTINENTAL}|[1-9]\d{0,2}(?:,\d{3})+(?!\d)|${DECIMAL_COMMA}|\d+|(?<!${inWord})(?=\.\d))(?:\.\d+)?)`,
      String.raw`(?<word>${letter}${inWord}*(?:['’]${letter}+)?)`,
      String.raw`(?<joiner>_|(?<=${inWord})-(?=${inWord})|(?<=${letter})\.(?=${letter}))`,
      String.raw`(?<symbol>[<>!=]=|<>|\S)`,
    ].join('|'),
    'gu',
  );
}

/** Splits text so that nothing is lost but spaces, and the marks that join the words of a name. */
export function tokenize(text: string): Token[] {
  const pattern = /^[ -~]*$/.test(text) ? ASCII_TOKEN : TOKEN;
  return [...text.matchAll(pattern)].flatMap(({ 0: typed, index: start, groups }) => {
    const kind = KINDS.find((name) => groups?.[name] !== undefined);
    if (!kind) return [];
    const inner = kind === 'quoted' ? typed.slice(1, -1) : typed;
    return { kind, text: inner, key: fold(inner), start, end: start + typed.length };
  });
}

function fold(text: string): string {
  return text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .toLowerCase()
    .replaceAll('’', "'")
    .replace(/'s$/, '');
}

/** The words of a name or a level, as they would be typed in a question. */
export function wordsOf(text: string): string[] {
  return tokenize(text).flatMap(({ kind, text, key }) => (kind === 'quoted' ? wordsOf(text) : key));
}

/** The same for a word and its plural. It need not be a word itself. */
export function stem(word: string): string {
  if (word.length < 3 || /\d/.test(word)) return word;
  const singular = word.length > 3 ? word.replace(/(?<![su])s$/, '') : word;
  return singular.replace(/(?<=[^aeiou])y$/, 'i').replace(/(?<=..(?:[isxzo]|[cs]h))e$/, '');
}

/** NaN for "1,5", which may be one number or two. */
export function numberOf({ text }: Token): number {
  const signed = text.replace('−', '-');
  if (new RegExp(`^-?${CONTINENTAL}$`).test(signed))
    return Number(signed.replaceAll('.', '').replace(',', '.'));
  return hasDecimalComma(text) ? NaN : Number(signed.replaceAll(',', ''));
}

export function hasDecimalComma(text: string): boolean {
  return new RegExp(`^[-−]?${DECIMAL_COMMA}$`).test(text);
}
