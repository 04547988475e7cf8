import fc from 'fast-check';
import { expect, test } from 'vitest';
import { tokenize } from '../../../../domains/statistics/rules/words/tokens.ts';

test('ASCII text is split the same beside other scripts', () => {
  const text = fc.string({ unit: fc.constantFrom(...'aZ019 _-.,\'"`<=!') });
  const property = fc.property(text, (ascii) => {
    expect(tokenize(`${ascii} é`).slice(0, -1)).toEqual(tokenize(ascii));
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});
