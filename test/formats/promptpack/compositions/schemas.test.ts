import { expect, test } from 'vitest';
import { COMPOSITION_FUNCTIONS, TURN } from '../../../../src/formats/promptpack/compositions/functions.ts';
import { checkAgainst } from '../../../../src/core/json-schema/check-against.ts';
import { loadSchema } from '../../../../src/formats/promptpack/compositions/schemas.ts';

test.each([
  { type: 'object', required: ['text'] },
  { properties: { text: { type: 'string' } }, required: ['text'] },
])('%j requires its field', (written) => {
  const { schema } = loadSchema({ read: () => JSON.stringify(written) }, 'schema.json');
  expect(checkAgainst(schema, {})).toMatchObject([{ type: 'missing', loc: ['text'] }]);
  expect(checkAgainst(schema, { text: 'a', more: 1 })).toEqual([]);
});

test('a pattern that RE2 lacks is refused, with its place', () => {
  const { problem } = loadSchema({ read: () => '{"items": {"pattern": "(?=a)"}}' }, 'schema.json');
  expect(problem.msg).toContain('items.pattern: /(?=a)/ is not an RE2 pattern');
});

test('a text reply is parsed for a schema that speaks only of objects', () => {
  const settle = (schema, reply) =>
    COMPOSITION_FUNCTIONS['promptpack.step_reply'](
      { [TURN]: { reply, calls: [] } },
      { check: { schema, file: 'a.json' } },
    ).reply;
  const schema = { required: ['a'] };
  expect(settle(schema, '{"a": 1}')).toEqual({ a: 1 });
  for (const reply of ['{"b": 1}', 'Sorry.']) expect(() => settle(schema, reply)).toThrow('does not fit');
  for (const open of [{}, { minLength: 1 }]) expect(settle(open, '{"a": 1}')).toBe('{"a": 1}');
});
