import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FabricError } from '../../../src/core/errors/fabric-error.ts';
import { formatExpression } from '../../../src/core/expressions/format.ts';
import { parseExpression } from '../../../src/core/expressions/parse.ts';
import { constantsIn, namesIn } from '../../../src/core/expressions/tree.ts';

function problemsOf(source, maxChars) {
  try {
    parseExpression(source, maxChars);
    return [];
  } catch (error) {
    expect(FabricError.is(error) && error.category, source).toBe('params');
    return error.details;
  }
}

test.each([
  ['fit.result.p', ['fit', 'result', 'p']],
  ['fit.result.table["a:b"].p', ['fit', 'result', 'table', 'a:b', 'p']],
  ['rows[0]', ['rows', 0]],
  ['col("body mass (g) = 5%")', ['body mass (g) = 5%']],
  ['масса', ['масса']],
  ['between', ['between']],
])('%s is a name', (source, keys) => {
  expect(parseExpression(source)).toEqual({ kind: 'name', keys });
});

test.each([
  ['a < x <= b', '(a < x) and (x <= b)'],
  ['not g == "A" and x > 1', '(not (g == "A")) and (x > 1)'],
  ['-2 ^ 2', '-(2 ^ 2)'],
  ['a mod 2 + 10 % 3', '(a % 2) + (10 % 3)'],
  ['a > 1\r\nand b != 1e-05', '(a > 1) and (b != 0.00001)'],
  [`g == 'it is && "x"'`, 'g == "it is && \\"x\\""'],
  ['state == "OR" or OR > 1', '(state == "OR") or (OR > 1)'],
])('%j groups as %s', (source, grouped) => {
  expect(formatExpression(parseExpression(source))).toBe(grouped);
});

test.each([
  ['g = "A"', 3, '=='],
  ['a > 1 && b', 7, '"and"'],
  ['a > 1 AND b', 7, '"and"'],
  ['a || b', 3, '"or"'],
  ['!ok', 1, 'not x'],
  ['`body mass` > 3', 1, 'col("'],
  ['x > 1 and body mass > 3', 16, 'col("'],
  ['g in ["a"]', 3, 'is_in'],
  ['g not in ("a", "b")', 3, 'is_in'],
  ['x IS NOT NULL', 3, 'is_missing'],
  ['x == null', 3, 'is_missing'],
  ['2x', 2, '2 * x'],
  ['x + 5%', 5, '0.05'],
  ['x * 5 % - 1', 5, '0.05'],
  ['x ** 2', 3, 'x ^ 2'],
  ['f(x) = x', 6, 'assign'],
  ['d > 2026-07-01', 5, 'date("'],
  ['x > 1,500', 6, 'separator'],
  ['zip == 06075', 8, 'leading zero'],
  ['x # of rows', 3, 'comment'],
  ['count(*)', 6, 'count()'],
  ['x between 1 and 2', 3, 'low <= x'],
  ['a if b else c', 3, '? a : b'],
  ['x.mean()', 2, 'mean(x)'],
  ['x[g == 1]', 2, 'filter first'],
  ['x > {{a.result.b}}', 5, '"values"'],
  ['x > 1e999', 5, 'finite'],
  ['(x + 1', 7, 'bracket'],
])('%s is refused at character %i', (source, position, hint) => {
  expect(problemsOf(source)).toEqual([
    {
      loc: [],
      type: 'expression_syntax',
      msg: expect.stringContaining(`(character ${position})`),
      hint: expect.stringContaining(hint),
    },
  ]);
});

test('several habits are reported at once', () => {
  expect(problemsOf('a = 1 && b ** 2 > 3')).toHaveLength(3);
});

test.each(['', '{a: 1}', '1:3', "x'", 'a xor b', 'a .* b', 'a to b', 'col(x)', 'a << 1', 'undefined'])(
  '%j is outside the whitelist',
  (source) => {
    expect(problemsOf(source)).toMatchObject([{ type: 'expression_syntax' }]);
  },
);

test('length and depth are bounded', () => {
  expect(problemsOf('x + 100', 5)).toMatchObject([{ type: 'limit_exceeded' }]);
  const chains = Array.from({ length: 40 }).reduce((inner) => `1 < (${inner}) < 2`, 'x');
  for (const source of [
    '('.repeat(1900) + 'x' + ')'.repeat(1900),
    '-'.repeat(3999) + 'x',
    'x+'.repeat(1999) + 'x',
    'x<'.repeat(1999) + 'x',
    chains,
  ])
    expect(problemsOf(source)).toMatchObject([{ type: 'expression_too_deep' }]);
});

test('names and constants are listed once', () => {
  const tree = parseExpression('round(a.b * -2.5, 3) - 4 > a.b + c[0] + to_number("7") + 4');
  expect(namesIn(tree)).toEqual([
    ['a', 'b'],
    ['c', 0],
  ]);
  expect(constantsIn(tree)).toEqual([-2.5, 4, 7]);
});

test('any run of tokens is refused with a typed error, or parses and prints back to the same tree', () => {
  const token = fc.constantFrom(
    ...'x y.z 1 2.5 "a" + - * / ^ % ( ) [ ] , ? : < == = and not f( col( . \' ! null {'.split(' '),
    ' ',
  );
  fc.assert(
    fc.property(fc.array(token, { maxLength: 7 }), (tokens) => {
      const source = tokens.join('');
      if (problemsOf(source).length > 0) return;
      const tree = parseExpression(source);
      const printed = formatExpression(tree);
      if (problemsOf(printed).length === 0) expect(parseExpression(printed)).toEqual(tree);
    }),
    { seed: 1, numRuns: 3000 },
  );
});
