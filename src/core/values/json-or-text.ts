import type { Json } from './json.ts';

/** Only text with sixteen digits in a row, or an exponent of three, can hold a number that would be lost. */
const MAY_LOSE_A_NUMBER = /\d{16}|\d[eE]\+?\d{3}/;
const ESCAPE_QUOTE_OR_NUMBER = /\\.|"|-?\d[\d.eE+-]*/g;

/** Like `JSON.parse`, but a number that would not survive it, such as a long id, is kept as text. */
export function jsonOrNothing(text: string): Json | undefined {
  try {
    // Parsed as written first, since quotes could make JSON of what is not.
    const value = JSON.parse(text) as Json;
    const exact = quoteLongNumbers(text);
    return exact === text ? value : (JSON.parse(exact) as Json);
  } catch {
    return undefined;
  }
}

export function jsonOrText(text: string): Json {
  const value = jsonOrNothing(text);
  return value === undefined ? text : value;
}

/** Puts each such number in quotes, for JSON that another parser will read. It may be given a line at a time. */
export function quoteLongNumbers(json: string): string {
  if (!MAY_LOSE_A_NUMBER.test(json)) return json;
  let isInString = false;
  return json.replace(ESCAPE_QUOTE_OR_NUMBER, (token) => {
    if (token === '"') isInString = !isInString;
    return !isInString && isLongNumber(token) ? `"${token}"` : token;
  });
}

/** Every whole number from 2^53 counts, even one that a double holds, so that ids of one length have one type. */
export function isLongNumber(written: string): boolean {
  const size = Math.abs(Number(written));
  return size === Infinity || (size > Number.MAX_SAFE_INTEGER && /^-?\d+$/.test(written));
}
