import { Ajv } from 'ajv';
import { Ajv2020 } from 'ajv/dist/2020.js';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { checkAgainst, lintSchema } from '../../../src/core/json-schema/check-against.ts';

const VALUES = [
  ...[null, true, 0, 1, 1.5, 4, '', 'a', 'ab', 'b😀', [], [0], [1, 1], ['a', 0, {}], [[], { a: 1 }]],
  ...[{}, { a: 0 }, { b: 'a' }, { a: 'ab', b: 1 }, { ab: [1], c: null }, { a: { a: 1 }, b: [] }],
];
const type = fc.constantFrom('object', 'array', 'string', 'number', 'integer', 'null', ['string', 'object']);
const names = fc.subarray(['a', 'b']);
const each = (keys, value) => keys.split(' ').map((key) => value.map((held) => ({ [key]: held })));
const FLAT = [
  ...each('type', type),
  ...each('minimum maximum exclusiveMinimum exclusiveMaximum minLength maxLength', fc.nat(2)),
  ...each('minItems maxItems minProperties maxProperties', fc.nat(2)),
  ...each('multipleOf', fc.constantFrom(0.5, 2)),
  ...each('pattern', fc.constantFrom('^a', 'b$', '^..$')),
  ...each('uniqueItems', fc.boolean()),
  ...each('required', names),
  ...each('const', fc.constantFrom(...VALUES)),
  ...each('enum', fc.subarray(VALUES, { minLength: 1 })),
];

function schemas(depth, extra) {
  const merged = (parts) =>
    fc.array(fc.oneof(...parts), { minLength: 1, maxLength: 3 }).map((some) => Object.assign({}, ...some));
  if (depth === 0) return merged(FLAT);
  const inner = fc.oneof(
    { arbitrary: schemas(depth - 1, extra), weight: 5 },
    { arbitrary: fc.boolean(), weight: 1 },
  );
  const list = fc.array(inner, { minLength: 1, maxLength: 3 });
  return merged([
    fc.oneof(...FLAT),
    ...each('not items additionalProperties propertyNames', inner),
    ...each('allOf anyOf oneOf', list),
    ...each('properties', fc.dictionary(fc.constantFrom('a', 'b'), inner)),
    ...each('patternProperties', fc.dictionary(fc.constantFrom('^a', 'b'), inner)),
    fc.record({ if: inner, then: inner, else: inner }),
    ...extra(inner, list),
  ]);
}

test.each([
  [
    '2020-12',
    Ajv2020,
    (inner, list) => [
      ...each('prefixItems', list),
      ...each('dependentRequired', fc.record({ a: names })),
      ...each('dependentSchemas', fc.record({ a: inner })),
      fc.record({ contains: inner, minContains: fc.nat(2), maxContains: fc.nat(2) }),
    ],
  ],
  [
    '7',
    Ajv,
    (inner, list) => [
      fc.record({ items: list, additionalItems: inner }),
      ...each('dependencies', fc.record({ a: fc.oneof(names, inner) })),
    ],
  ],
])('verdicts are those of ajv for draft %s', (_draft, Oracle, extra) => {
  const ajv = new Oracle({ strict: false, validateSchema: false, allErrors: true });
  const agrees = (schema) => {
    const fits = ajv.compile(schema);
    expect(VALUES.filter((value) => (checkAgainst(schema, value).length === 0) !== fits(value))).toEqual([]);
  };
  fc.assert(fc.property(schemas(2, extra), agrees), { seed: 1, numRuns: 100 });
});

test('unevaluated keys and items are those that no fitting part covers', () => {
  const anyOf = [{ properties: { a: { type: 'number' } }, prefixItems: [true] }, { required: ['b'] }];
  const schema = { anyOf, properties: { b: true }, unevaluatedProperties: false, unevaluatedItems: false };
  expect(checkAgainst(schema, { a: 1, b: 1 })).toEqual([]);
  expect(checkAgainst(schema, { a: 'x', b: 1 })).toMatchObject([{ type: 'extra_forbidden', loc: ['a'] }]);
  expect(checkAgainst(schema, [1, 2])).toMatchObject([{ loc: [1] }]);
});

test('problems are located and worded, with no follow-on for a misspelt key', () => {
  const properties = { name: {}, size: { enum: ['small'] }, tags: { items: { required: ['constructor'] } } };
  const schema = { properties, required: ['name'], additionalProperties: false };
  expect(checkAgainst(schema, { nmae: 1, size: 'smal', tags: [{}] })).toMatchObject([
    { loc: ['size'], type: 'literal_error', msg: 'Expected "small", but got "smal".' },
    { loc: ['tags', 0, 'constructor'], type: 'missing' },
    { loc: ['nmae'], type: 'extra_forbidden', hint: 'Did you mean "name"?' },
  ]);
});

test('a catastrophic pattern ends, on a value and on a key', () => {
  const [pattern, text] = ['^(a+)+$', `${'a'.repeat(5000)}!`];
  expect(checkAgainst({ pattern }, text)).toMatchObject([{ type: 'string_pattern_mismatch' }]);
  const keyed = { patternProperties: { [pattern]: true }, additionalProperties: false };
  expect(checkAgainst(keyed, { [text]: 1, aa: 1 })).toMatchObject([{ loc: [text] }]);
});

test('a recursive choice ends on a deep value', () => {
  const branch = (tag) => ({ properties: { tag: { const: tag }, next: { $ref: '#' } } });
  const deep = Array.from({ length: 50 }).reduce((next) => ({ tag: 'b', next }), { tag: 'a' });
  expect(checkAgainst({ oneOf: [branch('a'), branch('b')] }, deep)).toEqual([]);
});

test.each(['^\\s$', '^\\S$', '^[^\\s]$', '^[x\\S]$', '^.$', '^[.]$', '^\\.$'])(
  '%s reads as in JavaScript',
  (pattern) => {
    const schema = { pattern };
    expect(lintSchema(schema)).toEqual([]);
    for (const text of ['a', '.', ' ', '\r', '\v', '\u00a0', '\u2028', '\u200b', '😀'])
      expect(checkAgainst(schema, text).length === 0).toBe(new RegExp(pattern, 'u').test(text));
  },
);

test('a lookahead works from code, and is refused in a file', () => {
  const schema = z.toJSONSchema(z.object({ to: z.email(), code: z.string().regex(/^(?!x)/) }));
  expect(checkAgainst(schema, { to: 'a@example.com', code: 'y' })).toEqual([]);
  expect(checkAgainst(schema, { to: 'a', code: 'x' })).toMatchObject([{ loc: ['to'] }, { loc: ['code'] }]);
  expect(lintSchema(schema).at(-1)).toMatchObject({ loc: ['properties', 'code', 'pattern'] });
});

test.each([
  [{ items: { type: 'text' } }, ['items', 'type']],
  [{ not: { pattern: '(' } }, ['not', 'pattern']],
  [{ minimum: '1' }, ['minimum']],
  [{ $ref: 'other.json' }, ['$ref']],
  [{ $dynamicRef: '#a' }, ['$dynamicRef']],
  [{ allOf: [{ $ref: '#' }] }, []],
])('%j cannot be used', (schema, loc) => {
  expect(lintSchema(schema)).toMatchObject([{ loc }]);
  expect(() => checkAgainst(schema, null)).toThrow('cannot be used');
});

test.each(['#/$defs/a~1b', '#name', 'urn:root#/$defs/a~1b'])('the reference %s is followed', ($ref) => {
  const schema = { $id: 'urn:root', $ref, $defs: { 'a/b': { $anchor: 'name', type: 'string' } } };
  expect(checkAgainst(schema, 1)).toMatchObject([{ type: 'string_type' }]);
});

test('the problems of a choice are those of the branch that its tag names', () => {
  const oneOf = ['a', 'b'].map((tag) => ({ properties: { tag: { const: tag } }, required: [tag] }));
  expect(checkAgainst({ oneOf }, { tag: 'b' })).toMatchObject([{ type: 'missing', loc: ['b'] }]);
});
