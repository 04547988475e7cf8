import fc from 'fast-check';
import { expect, test } from 'vitest';
import { groundAnswer } from '../../src/core/grounding/ground.ts';
import { cite } from '../../src/core/grounding/references.ts';
import { valueAt } from '../../src/core/values/json.ts';
import { formatKeyPath, parseKeyPath } from '../../src/core/values/key-path.ts';
import { evidenceOf, source } from '../core/grounding/evidence.ts';
import { fuzz, patience } from './campaign.ts';
import { textMutation, textOf } from './mutations.ts';

const key = fc.oneof(
  textOf([...'a.[]"\'\\{}| \n\u20281é😀', '{{', '}}'], 6),
  fc.constantFrom('__proto__', 'length'),
);

test('any keys are written as a path that reads back', patience, () =>
  fuzz(50, [fc.array(fc.oneof(key, fc.nat()), { minLength: 1, maxLength: 4 })], (keys) =>
    expect(parseKeyPath(formatKeyPath(keys))).toEqual(keys),
  ),
);

test('a reference finds its value under any keys', patience, () =>
  fuzz(40, [fc.array(key, { minLength: 1, maxLength: 3 }), fc.integer()], (keys, value) => {
    const result = keys.reduceRight((inner, name) => ({ decoy: 0.5, [name]: inner }), value);
    const { answer, problems } = groundAnswer(
      `It is ${cite('s', ['result', ...keys])}.`,
      evidenceOf({ s: source(result) }),
    );
    expect(problems).toEqual([]);
    expect(answer.claims).toMatchObject([{ value, at: ['result', ...keys] }]);
  }),
);

/** No name or text here holds a digit, so every digit of an answer must be in a claim. */
const RESULT = {
  n: 342,
  p: 2.9e-82,
  share: 0.26,
  groups: { north: { mean: 3700.66 }, 'far south': { mean: -5.5 } },
  sizes: [7, 8],
};
const TEMPLATES = [
  'Of {{s.result.n}} rows, {{s.result.share | percent}} differ (p {{s.result.p | p}}).',
  'The **north** has {{s.result.groups.north.mean | 1}}, and far south has {{ s.result.groups["far south"].mean }}.',
  '| Size | Rows |\n|---|---|\n| {{s.result.sizes[0]}} | `{{s.result.n}}` |\n\nAll: {{s.result.sizes}} {{s.result.groups}}',
];
const TOKENS = [
  ...'{}|[].*_`\\-%<>&',
  '{{',
  '}}',
  '{{s.result.n}}',
  ' 4711 ',
  '4711',
  '&#52;',
  '<!--',
  '](',
  '```',
  ' million',
];

test('a damaged answer shows no number but those of its evidence', patience, () =>
  fuzz(100, [fc.constantFrom(...TEMPLATES), textMutation(TOKENS)], (template, mutate) => {
    const { answer, problems } = groundAnswer(mutate(template), evidenceOf({ s: source(RESULT) }));
    let rest = answer.text;
    for (const { text, start, end, value, at } of answer.claims) {
      expect(answer.text.slice(start, end)).toBe(text);
      expect(value).toEqual(valueAt({ result: RESULT }, at));
      rest = rest.slice(0, start) + ' '.repeat(end - start) + rest.slice(end);
    }
    if (problems.length === 0) expect(rest).not.toMatch(/(?<!\S)4711(?!\S)/);
  }),
);
