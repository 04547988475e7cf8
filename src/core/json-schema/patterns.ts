import { RE2JS, RE2JSException } from 're2js';

export interface Pattern {
  test(text: string): boolean;
  /** Whether it takes time in proportion to the text. */
  isBounded: boolean;
}

// JSON Schema's patterns are JavaScript's, whose `\s` and `.` know more spaces and line ends than RE2's.
const SPACE = String.raw`\t-\r \xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff`;
const NOT_SPACE =
  String.raw`\x00-\x08\x0e-\x1f!-\x9f\xa1-\u167f\u1681-\u1fff\u200b-\u2027\u202a-\u202e` +
  String.raw`\u2030-\u205e\u2060-\u2fff\u3001-\ufefe\uff00-\u{10ffff}`;
const RANGES = new Map([
  ['\\s', SPACE],
  ['\\S', NOT_SPACE],
]);

/** On RE2 if it can be, else on the native engine. Undefined if neither reads it. */
export function compilePattern(source: string): Pattern | undefined {
  try {
    const compiled = RE2JS.compile(RE2JS.translateRegExp(spellOut(source)));
    return { test: (text) => compiled.matcher(text).find(), isBounded: true };
  } catch (error) {
    if (!(error instanceof RE2JSException)) throw error;
    return native(source, 'u') ?? native(source, '');
  }
}

function spellOut(source: string): string {
  return source.replace(/\\.|\[(?:\\.|[^\\\]])*\]|\./gs, (token) => {
    if (token === '.') return String.raw`[^\n\r\u2028\u2029]`;
    if (token.startsWith('[')) return token.replace(/\\./gs, (escape) => RANGES.get(escape) ?? escape);
    return RANGES.has(token) ? `[${RANGES.get(token)}]` : token;
  });
}

function native(source: string, flags: string): Pattern | undefined {
  try {
    const compiled = new RegExp(source, flags);
    return { test: (text) => compiled.test(text), isBounded: false };
  } catch {
    return undefined;
  }
}
