import { RE2JS } from 're2js';
import { z } from 'zod';

const INVISIBLE = /\p{Default_Ignorable_Code_Point}/gu;
/** These scripts put no spaces between words, so any position in them may be a word's edge. */
const WORD_CHARACTER = /^(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])[\p{L}\p{M}\p{N}]/u;
/** The closing quote is optional, so that an unclosed text is read only once. */
const JSON_STRING = /"(?:[^"\\\n]|\\.)*"?/g;
const MAX_JSON_IN_JSON = 8;

/** A regular expression in Go's syntax, which runs in linear time. */
export const PATTERN = z
  .string()
  .min(1)
  .refine(compiles, 'It is not an RE2 regular expression, which has no lookaround and no backreferences.');

export function matches(pattern: string, text: string): boolean {
  return RE2JS.compile(pattern).matcher(text).find();
}

/** The text with the escapes in its JSON strings written out, also where a string holds JSON again. */
export function decoded(text: string, depth = MAX_JSON_IN_JSON): string {
  if (depth === 0 || !text.includes('\\')) return text;
  return text.replace(JSON_STRING, (written) => {
    try {
      return `"${decoded(JSON.parse(written) as string, depth - 1)}"`;
    } catch {
      return written;
    }
  });
}

/** What a text says to whoever reads it as it is, as JSON, or as JSON within JSON. */
export function readingsOf(text: string): string[] {
  return [...new Set([text, decoded(text, 1), decoded(text)])];
}

/** The same letters however they are encoded, without characters that nobody sees. */
export function visible(text: string): string {
  return text.normalize('NFKC').replace(INVISIBLE, '');
}

/** Ignores case, spacing and the shape of apostrophes. */
export function fold(text: string): string {
  return visible(text).toLowerCase().replace(/[‘’ʼ]/g, "'").replace(/\s+/g, ' ');
}

/** Whether `phrase` occurs other than as part of a longer word. */
export function hasPhrase(text: string, phrase: string): boolean {
  for (let at = text.indexOf(phrase); at >= 0; at = text.indexOf(phrase, at + 1)) {
    const end = at + phrase.length;
    if (!isInWord(text, at) && !isInWord(text, end)) return true;
  }
  return false;
}

export function countSentences(text: string): number {
  return text.split(/[.!?]["'”’)]?(?=\s|$)|[。！？]/).filter((part) => /[\p{L}\p{N}]/u.test(part)).length;
}

export function countWords(text: string): number {
  return text.split(/\s+/).filter(Boolean).length;
}

export function countCharacters(text: string): number {
  return Array.from(text).length;
}

/** By the rule of four characters to a token, since each model has a tokenizer of its own. */
export function estimateTokens(text: string): number {
  return Math.ceil(countCharacters(text) / 4);
}

function isInWord(text: string, at: number): boolean {
  return WORD_CHARACTER.test(text.charAt(at - 1)) && WORD_CHARACTER.test(text.charAt(at));
}

function compiles(pattern: string): boolean {
  try {
    RE2JS.compile(pattern);
    return true;
  } catch {
    return false;
  }
}
