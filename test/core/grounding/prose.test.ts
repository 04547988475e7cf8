import fc from 'fast-check';
import { expect, test } from 'vitest';
import { plainText, readProse } from '../../../src/core/grounding/prose.ts';

test('a name is spelt as it would be in prose', () => {
  const name = fc.string({ unit: fc.constantFrom(...'aZ7___ .,()%+-*é'), maxLength: 6 });
  fc.assert(
    fc.property(name, (text) => plainText(text) === readProse(text).text),
    { seed: 1, numRuns: 1000 },
  );
  expect(['body_mass', '_mass_', 'a__b'].map(plainText)).toEqual(['body_mass', 'mass', 'ab']);
});
