import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findNumerals } from '../../../src/core/grounding/numerals.ts';

const PIECES = [
  ...'1 20 2024-01-02 e k bn Two twenty one HALF million fold third percent x Z'.split(' '),
  ...' \n.,-%$_\ufffc−–—‘’“”…€£°±×',
];

test('a letter of another script elsewhere in the text changes no numeral', () => {
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...PIECES)), (pieces) => {
      const prose = pieces.join('');
      expect(findNumerals(`${prose}\né`)).toEqual(findNumerals(prose));
    }),
    { numRuns: 1000 },
  );
});
