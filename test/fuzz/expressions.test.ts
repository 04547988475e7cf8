import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compileExpression } from '../../src/core/expressions/compile.ts';
import { formatExpression } from '../../src/core/expressions/format.ts';
import { parseExpression } from '../../src/core/expressions/parse.ts';
import { valueAt } from '../../src/core/values/json.ts';
import { attempt, fuzz, patience } from './campaign.ts';
import { textMutation } from './mutations.ts';

const VALUES = {
  x: 3,
  y: -0.5,
  name: 'Ada',
  'body mass': 4,
  ok: true,
  gap: null,
  fit: { rows: [{ p: 0.04 }] },
};

function evaluate(expression) {
  const { term } = compileExpression(expression, {
    resolve: (keys) => ({ value: valueAt(VALUES, keys) ?? null }),
  });
  return term?.at(0);
}

const SOURCES = [
  'x + 2 * y ^ 2 - -1.5e3 % 7',
  'not ok and (x >= 3 or name == "Ada \\"L\\"") ? round(x / y, 2) : 0',
  'is_in(name, ["a", \'b\']) or col("body mass") != coalesce(gap, 1)',
  'fit.rows[0].p < 0.05 and date("2024-02-29") < "2024-03-01"',
  'max(abs(y), sqrt(x), log(8, 2), to_number("12"))',
];
const TOKENS = [
  ...'()[]{},.?:;=!<>+-*/^%&|#"\'',
  ' and ',
  ' not ',
  ' mod ',
  ' in ',
  'col(',
  '0x1F',
  '1e',
  '?.',
  '??',
  'Infinity',
  'x',
  '2',
];

test('a damaged expression is refused, or is one that can be written and read again', patience, () =>
  fuzz(125, [fc.constantFrom(...SOURCES), textMutation(TOKENS)], async (source, mutate) => {
    const { value: tree } = await attempt(() => parseExpression(mutate(source)));
    if (!tree) return;
    expect(parseExpression(formatExpression(tree))).toEqual(tree);
    const { value } = await attempt(() => evaluate(tree));
    if (typeof value === 'number') expect(Number.isFinite(value)).toBe(true);
  }),
);

const OPERATORS = {
  '+': { rank: 1, apply: (a, b) => a + b },
  '-': { rank: 1, apply: (a, b) => a - b },
  '*': { rank: 2, apply: (a, b) => a * b },
  '/': { rank: 2, apply: (a, b) => a / b },
};

/** Text with no more brackets than school arithmetic needs, and its value. */
const { sum: arithmetic } = fc.letrec((tie) => ({
  sum: fc.oneof(
    { maxDepth: 5, depthSize: 'large' },
    fc.nat(999).map((n) => ({ text: String(n / 8), value: n / 8, rank: 3 })),
    fc.constantFrom('x', 'y').map((text) => ({ text, value: VALUES[text], rank: 3 })),
    tie('sum').map((inner) => ({ text: `-${within(inner, 3)}`, value: -inner.value, rank: 3 })),
    {
      weight: 4,
      arbitrary: fc
        .tuple(tie('sum'), fc.constantFrom(...'+-*/'), tie('sum'), fc.constantFrom('', ' ', '\n'))
        .map(joined),
    },
  ),
}));

const within = ({ text, rank }, least) => (rank < least ? `(${text})` : text);

function joined([left, sign, right, space]) {
  const { rank, apply } = OPERATORS[sign];
  const value = apply(left.value, right.value);
  const text = [within(left, rank), sign, within(right, rank + 1)].join(space);
  return { text, rank, value: Number.isFinite(value) ? value : NaN };
}

test("arithmetic gives JavaScript's value, or is missing where that is not finite", patience, () =>
  fuzz(50, [arithmetic], ({ text, value }) => {
    const found = evaluate(parseExpression(text, Infinity));
    expect(found === null ? NaN : found + 0).toBe(value + 0);
  }),
);
