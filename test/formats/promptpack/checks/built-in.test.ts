import fc from 'fast-check';
import { expect, test } from 'vitest';
import { BUILT_IN } from '../../../../src/formats/promptpack/checks/built-in.ts';
import { readParams } from '../../../../src/formats/promptpack/checks/check-type.ts';
import { checkFunctions } from '../../../../src/formats/promptpack/checks/functions.ts';
import { evalMetrics } from '../../../../src/formats/promptpack/checks/metrics.ts';
import { applies } from '../../../../src/formats/promptpack/checks/sampling.ts';
import { subjectOf } from '../../../../src/formats/promptpack/checks/subject.ts';

const calls = [{ tool: 'look_up', args: {}, result: null }];

test.each([
  ['banned_words', { words: ['ass'] }, 'A classic.', true],
  ['banned_words', { words: ['caf'] }, 'Un café.', true],
  ['banned_words', { words: ["can't help"] }, 'I CAN’T\n help.', false],
  ['banned_words', { words: ['bad'] }, '_ｂ\u200bad_', false],
  ['banned_words', { words: ['c++'] }, 'Use C++17.', false],
  ['banned_words', { words: ['秘密'] }, 'これは秘密です', false],
  ['banned_words', { words: ['secret'] }, '{"k":"the\\nsecret"}', false],
  ['banned_words', { words: ['secret'] }, '```json\n{"\\u0073ecret":1}\n```', false],
  ['banned_words', { words: ['secret'] }, JSON.stringify(['{"k":"\\u0073ecret"}']), false],
  ['banned_words', { words: ['ass'] }, 'Open C:\\bass.', true],
  ['regex', { pattern: 'secret', must_match: false }, '["\\u0073ecret"]', false],
  ['pii_detection', {}, '["jo\\u0040example.org"]', false],
  ['contains', { patterns: ['café'] }, '["caf\\u00e9"]', true],
  ['content_excludes', { patterns: ['ass'] }, 'A classic.', false],
  ['max_length', { max_characters: 2 }, '😀😀', true],
  ['length', { max_chars: 2 }, 'abc', false],
  ['max_length', { max_tokens: 1 }, 'abcde', false],
  ['min_length', { min: 4 }, 'abc', false],
  ['max_sentences', { max_sentences: 2 }, 'It is 3.5 m. Really?!', true],
  ['max_sentences', { max_sentences: 2 }, 'One. Two! Three', false],
  ['word_count', { min_words: 3 }, ' a  b ', false],
  ['regex', { pattern: '(a+)+$' }, `${'a'.repeat(5000)}!`, false],
  ['regex_match', { pattern: '(?i)sorry', must_match: false }, 'SORRY', false],
  ['json_valid', {}, 'null', true],
  ['json_valid', {}, '{a: 1}', false],
  ['json_schema', { schema: { type: 'array', items: { type: 'number' } } }, '[1, "2"]', false],
  ['required_fields', { required_fields: ['a.b'] }, '{"a": {"b": 0}}', true],
  ['required_fields', { fields: ['constructor'] }, '{"a": "constructor"}', false],
  ['pii_detection', {}, 'Write to jo@example.org.', false],
  ['pii_detection', {}, 'Card 4111 1111 1111 1111 12/29.', false],
  ['pii_detection', {}, 'Call (555) 010-1234.', false],
  ['pii_detection', {}, 'Call 555 010 1234.', false],
  ['pii_detection', {}, 'It is 078-05-1120.', false],
  ['pii_detection', {}, 'Order 4111111111111112 of 2024-05-11 cost 1,234.50.', true],
  ['tools_called', { tools: ['look_up'] }, '', true],
  ['tools_not_called', { tool_names: ['look_up'] }, '', false],
  // The model is offered the key look.up as look_up.
  ['tools_called', { tools: ['look.up'] }, '', true],
  ['tools_not_called', { tools: ['look.up'] }, '', false],
])('%s %j, case %#', (type, given, text, passed) => {
  const { params } = readParams(BUILT_IN[type], given);
  expect(BUILT_IN[type].run({ text, message: '', calls }, params).passed).toBe(passed);
});

test.each([[{ role: 'user', name: 'Jo' }], [[{ role: 'admin' }, { reply: 'x' }]], [[]]])(
  'the output %j is judged as its JSON',
  (output) => expect(subjectOf(output).text).toBe(JSON.stringify(output)),
);

test('every precondition must hold', () => {
  expect(applies({ tool_called: 'look.up' }, calls)).toBe(true);
  expect(applies({ tool_called: 'look_up', tool_called_pattern: '^look', min_tool_calls: 1 }, calls)).toBe(
    true,
  );
  for (const when of [{ tool_called: 'look' }, { tool_called_pattern: '^up' }, { min_tool_calls: 2 }])
    expect(applies(when, calls)).toBe(false);
});

test('sampling is near its percentage over seeds and over messages', () => {
  const isDue = (seed, message) =>
    checkFunctions['promptpack.due'](
      { payload: { message } },
      { id: 'tone', when: {}, percentage: 20, seed },
    );
  const all = Array.from({ length: 2000 }, (_, index) => index);
  // Binomial: the mean is 400 and the deviation is sqrt(2000 × 0.2 × 0.8) = 18.
  for (const draw of [(n) => isDue(n, 'Hi'), (n) => isDue(0, `Hi ${n}`)]) {
    expect(Math.abs(all.filter(draw).length - 400)).toBeLessThan(4 * 18);
    expect(all.filter(draw)).toEqual(all.filter(draw));
  }
});

const scored = (metric, score, passed = null) => ({
  steps: [
    {
      kind: 'value',
      path: 'chat/evals/e/score',
      result: { eval: 'e', type: 't', by: 'model', score, passed, reason: '', metric },
    },
  ],
});

test('each type of metric gathers its scores', async () => {
  const metrics = ['gauge', 'counter', 'boolean', 'histogram'].map((type) => ({
    name: type,
    type,
    buckets: [4, 2],
  }));
  const text = await evalMetrics(
    metrics.flatMap((metric) => [scored(metric, 2, true), scored(metric, 3, false), scored(metric, null)]),
  );
  expect(text.replaceAll(/,?eval="e",scored_by="model"/g, '').split('\n')).toEqual(
    expect.arrayContaining([
      'gauge{} 3',
      'counter{} 5',
      'boolean{} 0',
      '# TYPE boolean gauge',
      'histogram_bucket{le="2"} 1',
      'histogram_bucket{le="4"} 2',
      'histogram_sum{} 5',
    ]),
  );
});

test('any names and labels give valid lines, with each name declared once', async () => {
  const name = fc.oneof(
    fc.string(),
    fc.constantFrom('a', 'a_sum', 'le', '__name__', '__proto__', 'constructor', 'eval', 'x"\n\\'),
  );
  const type = fc.constantFrom('gauge', 'counter', 'boolean', 'histogram');
  const metric = fc.record({ name, type, labels: fc.dictionary(name, name, { maxKeys: 3 }) });
  const line =
    /^(# (HELP|TYPE) [a-z_:][\w:]* .+|[a-z_:][\w:]*\{((?!__)[a-z_]\w*="([^"\\]|\\["\\n])*",?)+\} -?[\d.]+|)$/i;
  const property = fc.asyncProperty(
    fc.array(metric, { maxLength: 6 }),
    fc.integer(),
    async (metrics, score) => {
      const lines = (await evalMetrics(metrics.map((one) => scored(one, score)))).split('\n');
      expect(lines.filter((one) => !line.test(one))).toEqual([]);
      const declared = lines.filter((one) => one.startsWith('# TYPE')).map((one) => one.split(' ')[2]);
      expect(new Set(declared).size).toBe(declared.length);
    },
  );
  await fc.assert(property, { seed: 1 });
});
