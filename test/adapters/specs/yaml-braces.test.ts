import { expect, test } from 'vitest';
import { parseYamlBlock } from '../../../src/adapters/specs/yaml-block.ts';

test.each([
  'syntax: {{variable}}',
  'a: { syntax: {{variable}} }',
  '- {{variable}}',
  'a: {{variable}} and more',
])('says to quote %s', (source) => {
  expect(parseYamlBlock(source).problems).toMatchObject([
    { hint: 'Put the whole text in quotes, as in "{{variable}}".' },
  ]);
});

test.each(['packs: [@acme/loans]', 'packs:\n  - @acme/loans'])('says to quote the name in %j', (source) => {
  expect(parseYamlBlock(source).problems).toMatchObject([{ hint: expect.stringContaining('in quotes') }]);
});
