import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkCondition, evaluateCondition } from '../../../../src/core/expressions/condition.ts';
import { valueAt } from '../../../../src/core/values/json.ts';
import { operands, pathsOf, translate } from '../../../../src/formats/promptpack/compositions/predicate.ts';
import { INPUT } from '../../../../src/formats/promptpack/compositions/references.ts';

const ORDERINGS = {
  less_than: (a, b) => a < b,
  less_than_or_equals: (a, b) => a <= b,
  greater_than: (a, b) => a > b,
  greater_than_or_equals: (a, b) => a >= b,
};

/** The rules as the format states them. It throws where it comes to order what is not a number. */
function plainly(predicate, input) {
  if (predicate.not) return !plainly(predicate.not, input);
  if (predicate.all_of) return predicate.all_of.every((part) => plainly(part, input));
  if (predicate.any_of) return predicate.any_of.some((part) => plainly(part, input));
  let found = { input };
  for (const key of predicate.path.slice(2, -1).split('.'))
    found = found?.constructor === Object && Object.hasOwn(found, key) ? found[key] : undefined;
  if ('exists' in predicate) return (found !== undefined) === predicate.exists;
  const { op, value } = predicate;
  const same = (other) => isDeepStrictEqual(found ?? null, other);
  if (op.endsWith('in')) return value.some(same) === (op === 'in');
  if (!ORDERINGS[op]) return same(value) === (op === 'equals');
  if (typeof found !== 'number' || typeof value !== 'number') throw new RangeError();
  return ORDERINGS[op](found, value);
}

function byTree(predicate, input) {
  const at = { result: operands({ [INPUT]: JSON.stringify(input) }, pathsOf(predicate)) };
  return evaluateCondition(translate(predicate), (keys) => valueAt({ at }, keys));
}

const number = fc.constantFrom(-1, 0, 1, 1.5);
const value = fc.oneof(
  number,
  fc.constantFrom(null, true, false, '', '1', 'null', 'x', '2024-01-01', [], [1], ['1'], [1, 0], [0, 1], {}),
  fc.constantFrom({ a: 1, b: [null] }, { b: [null], a: 1 }, { a: 1 }, { a: null }),
);
const path = fc
  .constantFrom('a', 'b', 'a.a', 'a.0', 'a.length', 'toString')
  .map((keys) => `\${input.${keys}}`);
const record = (model, options) => fc.record(model, { noNullPrototype: true, ...options });
const { predicate } = fc.letrec((tie) => ({
  predicate: fc.oneof(
    { maxDepth: 4 },
    record({ path, op: fc.constantFrom('equals', 'not_equals'), value }),
    record({ path, op: fc.constantFrom('in', 'not_in'), value: fc.array(value, { maxLength: 5 }) }),
    record({ path, op: fc.constantFrom(...Object.keys(ORDERINGS)), value: fc.oneof(number, number, value) }),
    record({ path, exists: fc.boolean() }),
    record({ all_of: fc.array(tie('predicate'), { maxLength: 4 }) }),
    record({ any_of: fc.array(tie('predicate'), { maxLength: 4 }) }),
    record({ not: tie('predicate') }),
  ),
}));

test('a translated predicate agrees with a plain evaluator, and is undecided just where that fails', () => {
  const seen = new Set();
  const agrees = (written, input) => {
    let expected = null;
    try {
      expected = plainly(written, input);
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
    }
    seen.add(expected);
    expect(checkCondition(translate(written))).toEqual([]);
    expect(byTree(written, input)).toBe(expected);
  };
  const input = record({ a: value, b: number }, { requiredKeys: [] });
  fc.assert(fc.property(predicate, input, agrees), { seed: 8, numRuns: 1500 });
  expect(seen).toEqual(new Set([true, false, null]));
});

test.each([
  [{ path: '${input.gone}', op: 'not_equals', value: 'x' }, true],
  [{ not: { path: '${input.gone}', op: 'equals', value: 'x' } }, true],
  [{ path: '${input.gone}', op: 'equals', value: null }, true],
  [{ path: '${input.gone}', op: 'not_in', value: ['x'] }, true],
  [{ path: '${input.nothing}', exists: true }, true],
  [{ path: '${input.pair}', op: 'equals', value: { b: 2, a: 1 } }, true],
  [{ path: '${input.pair.a}', op: 'equals', value: '1' }, false],
])('%j is %s', (written, expected) => {
  expect(byTree(written, { nothing: null, pair: { a: 1, b: 2 } })).toBe(expected);
});
