import { Ajv } from 'ajv';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkAgainst } from '../../../src/core/agents/answers/output-schema.ts';

test('a required field need not be among the properties, at any depth', () => {
  const schema = { required: ['default'], properties: { default: { required: ['a'] } } };
  expect(checkAgainst(schema, { default: {} })).toMatchObject([{ type: 'missing', loc: ['default', 'a'] }]);
  expect(checkAgainst(schema, { default: { a: 1 } })).toEqual([]);
});

test('keywords hold with or without a type, as ajv has it', () => {
  const ajv = new Ajv({ strict: false });
  const some = (fields) => fc.record(fields, { requiredKeys: [] });
  const type = fc.constantFrom('object', 'array', 'string', 'number');
  const bounds = { type, minimum: fc.nat(2), maxLength: fc.nat(2), minItems: fc.nat(2) };
  const flat = { ...bounds, required: fc.subarray(['a', 'b']), additionalProperties: fc.boolean() };
  const schemas = some({ ...flat, items: some(flat), properties: some({ a: some(flat) }) });
  const values = [null, 0, 3, '', 'abc', [], [0], [{}, 'abc'], {}, { a: 0 }, { a: {}, b: 1 }];
  const agrees = (schema) => {
    const fits = ajv.compile(schema);
    for (const value of values) expect(checkAgainst(schema, value).length === 0).toBe(fits(value));
  };
  fc.assert(fc.property(schemas, agrees), { seed: 1, numRuns: 100 });
});
