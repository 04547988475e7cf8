import { expect, test } from 'vitest';
import { checkAgainst } from '../../../src/core/agents/answers/output-schema.ts';

test('a required field need not be among the properties, at any depth', () => {
  const schema = { required: ['default'], properties: { default: { required: ['a'] } } };
  expect(checkAgainst(schema, { default: {} })).toMatchObject([{ type: 'missing', loc: ['default', 'a'] }]);
  expect(checkAgainst(schema, { default: { a: 1 } })).toEqual([]);
});
