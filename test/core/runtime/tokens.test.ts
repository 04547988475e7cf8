import fc from 'fast-check';
import { test } from 'vitest';
import { boundPrompt } from '../../../src/core/runtime/tokens.ts';

const boundOf = (content) => boundPrompt({ messages: [{ role: 'user', content }] });

/** The rule as a pattern: a word that can be spoken takes half its letters, and all else its bytes. */
function byPattern(text) {
  let count = 0;
  for (const [piece] of text.matchAll(/ ?[A-Za-z0-9]+|[^]/gu)) {
    const letters = piece.trimStart();
    const word = letters.replace(/^[A-Z]/, (capital) => capital.toLowerCase());
    const isWord = /^(?=.*[aeiouy])(?!.*[^aeiouy]{5})[a-z]{1,14}$/.test(word);
    count += isWord ? Math.ceil(word.length / 2) + Number(word !== letters) : Buffer.byteLength(piece);
  }
  return count;
}

test('any text is counted by the rule', () => {
  const unit = fc.constantFrom(...'aeybtstAZ09  .\né€😀', 'tion', 'banana', '\ud800');
  fc.assert(
    fc.property(
      fc.string({ unit, maxLength: 30 }),
      (text) => boundOf(text) - boundOf('') === byPattern(text),
    ),
    { seed: 1, numRuns: 2000 },
  );
});
