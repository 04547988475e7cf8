import { visible } from './text.ts';

/** Every repetition is bounded, so that no text takes long. */
const FINDERS: Record<string, (text: string) => boolean> = {
  'an email address': (text) => /[\p{L}\p{N}_+-]@(?:[\p{L}\p{N}-]{1,63}\.){1,8}\p{L}{2}/u.test(text),
  'a social security number': (text) => /(?<![\d-])\d{3}-\d{2}-\d{4}(?!-?\d)/.test(text),
  'a phone number': (text) =>
    /(?<![\w.])(?:\(\d{3}\) ?|\d{3}[-. ])\d{3}[-. ]\d{4}(?!\d)|(?<!\w)\+\d(?:[ ()-]{0,2}\d){8,14}(?!\d)/.test(
      text,
    ),
  'a card number': (text) =>
    [
      ...text.matchAll(/(?<!\d\.?)(?:\d{13,19}|\d{4}([ -])(?:\d{4}\1\d{4}\1\d{4}|\d{6}\1\d{4,5}))(?!\d)/g),
    ].some(([number]) => passesLuhn(number)),
};

/** The kinds of personal data that a text holds, never the data itself. */
export function personalDataIn(text: string): string[] {
  const plain = visible(text);
  return Object.entries(FINDERS).flatMap(([kind, isIn]) => (isIn(plain) ? [kind] : []));
}

function passesLuhn(number: string): boolean {
  const digits = Array.from(number.replace(/\D/g, ''), Number).reverse();
  const weighted = digits.map((digit, place) => (place % 2 ? digit * 2 - (digit > 4 ? 9 : 0) : digit));
  return weighted.reduce((sum, digit) => sum + digit) % 10 === 0;
}
