import fc from 'fast-check';
import { expect, test } from 'vitest';
import { jsonOrNothing, jsonOrText } from '../../../src/core/values/json-or-text.ts';

// 2^53 = 9007199254740992. A double holds 2^60 = 1152921504606846976, but prints it as …847000.
test.each([
  ['9007199254740991', 9007199254740991],
  ['9007199254740993', '9007199254740993'],
  ['{"id": [-1152921504606846976]}', { id: ['-1152921504606846976'] }],
  ['[1e999, 6.02e23, 0.12345678901234567]', ['1e999', 6.02e23, Number('0.12345678901234567')]],
  ['["\\\\", 9007199254740993, "\\" 9007199254740993"]', ['\\', '9007199254740993', '" 9007199254740993']],
  ['null', null],
  ['{9007199254740993: 1}', '{9007199254740993: 1}'],
])('%s is read with all its digits', (text, value) => {
  expect(jsonOrText(text)).toEqual(value);
});

test('a long id keeps its digits beside any text', () => {
  const ids = fc.bigInt({ min: 1n << 53n, max: 1n << 128n });
  const texts = fc.array(fc.constantFrom('"', '\\', '9007199254740993', ' ', '-')).map((all) => all.join(''));
  fc.assert(
    fc.property(texts, ids, (text, id) => {
      const quoted = JSON.stringify(text);
      expect(jsonOrNothing(`[${quoted},${id},${quoted}]`)).toEqual([text, String(id), text]);
    }),
    { seed: 1 },
  );
});
