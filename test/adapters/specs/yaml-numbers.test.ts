import { expect, test } from 'vitest';
import { parseYamlBlock } from '../../../src/adapters/specs/yaml-block.ts';

// 2^53 + 1 = 9007199254740993 = 0x20000000000001 is the first integer that a double lacks.
test.each(['9007199254740993', '-9007199254740993', '+9007199254740993', '0x20000000000001'])(
  '%s is refused where it stands',
  (number) => {
    expect(parseYamlBlock(`name: a\nids: [1, ${number}]`).problems).toMatchObject([
      { type: 'inexact_number', loc: ['ids', 1], line: 2, column: 10 },
    ]);
  },
);

test.each([
  ['id: 9007199254740991', { id: 2 ** 53 - 1 }],
  ['id: "9007199254740993"', { id: '9007199254740993' }],
  ['9007199254740993: a', { '9007199254740993': 'a' }],
  ['size: 100000000000000000000', { size: 1e20 }],
  ['size: 1.5e18', { size: 1.5e18 }],
  ['maximum: 9223372036854775807', { maximum: 2 ** 63 }],
])('%s is read', (source, value) => expect(parseYamlBlock(source).value).toEqual(value));
