import type { Json } from 'heddle';

const LONG_DIGITS = /\d{16}/;
const ESCAPE_QUOTE_OR_NUMBER = /\\.|"|-?\d[\d.eE+-]*/g;
const LONG_INTEGER = /^-?\d{16,}$/;

/** Like `JSON.parse`, but a long integer is kept as text, since the DAG will land every digit of it. */
export function parseExactly(json: string): Json {
  // Parsed as written first, since quotes could make JSON of what is not.
  const value = JSON.parse(json) as Json;
  return LONG_DIGITS.test(json) ? (JSON.parse(quoteLongIntegers(json)) as Json) : value;
}

function quoteLongIntegers(json: string): string {
  let isInString = false;
  return json.replace(ESCAPE_QUOTE_OR_NUMBER, (token) => {
    if (token === '"') isInString = !isInString;
    return !isInString && LONG_INTEGER.test(token) ? `"${token}"` : token;
  });
}
