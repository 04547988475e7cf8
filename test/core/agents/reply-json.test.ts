import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readJsonReply, readTextReply } from '../../../src/core/agents/reply-json.ts';

const reply = (text, reason = 'stop') => ({ text, tool_calls: [], finish_reason: reason });
const read = (text, reason) => readJsonReply(reply(text, reason), 100);
const typeOf = (result) => result.problems?.[0].type;
const fenced = (text, language = 'json') => `\`\`\`${language}\n${text}\n\`\`\``;

describe('readJsonReply', () => {
  test.each([
    '\uFEFF {"a":1}\r\n',
    fenced('{"a":1}'),
    fenced('{"a":1}', ''),
    '```json {"a":1}```',
    'Here it is: {"a":1}. Anything else?',
    'Here is the "plan": {"a":1}',
    'Use {braces}, {}, {name: value}, [1] and {{fit.result.p}}: {"a":1} as in {x}.',
    'An open { brace, a "quote, then {"a":1}',
    'Unlike {"a":0}, this works:\n{"a":1}\nDone.',
    `I start with {"steps": [ like so:\n${fenced('{"a":1}')}`,
    `${fenced('{"a":1}')}\nAgain:\n${fenced('{ "a": 1 }')}`,
    '{"a":1,}',
    '<think>maybe {"a":0}</think>{"a":1}',
    '<think>maybe {"a": "</think>\n{"a":1}',
    'maybe {"a":0}</think>{"a":1}',
    'maybe {"a": "\n</think>\n{"a":1}',
    '{"a":1}<think>or {"a":2}',
  ])('finds the object in %j', (text) => {
    expect(read(text)).toEqual({ value: { a: 1 } });
  });

  test.each(['<think>x</think>', '</think>{"b":2}', '<think>', ',}', '```', '\\"}'])(
    'leaves %j alone in a string',
    (a) => {
      expect(read(`Sure: ${JSON.stringify({ a })}`)).toEqual({ value: { a } });
    },
  );

  test.each([
    [' \n', 'empty_output'],
    ['<think>{"a":1}</think>', 'empty_output'],
    ['<think>so {"a":1}', 'empty_output'],
    ['df.x.sum()', 'no_json'],
    ['[{"a":1}]', 'not_an_object'],
    ['Steps: [{"a":1}]', 'not_an_object'],
    [fenced('[1, {"a":1}, 2]'), 'not_an_object'],
    ['42', 'not_an_object'],
    ['{"steps":[{"id":"a"},{"id":', 'json_decode'],
    ['{"steps":[\n{"id":"a"}\n] "x":1}', 'json_decode'],
    ['{"objective":"x"}, "step":\n{"id":"a"}\n}', 'json_decode'],
    ['Plan: {"objective":"x"}}, "steps": [1], "step":\n{"id":"a"}\n}', 'json_decode'],
    ['{objective "x", "step": {"id":"a"}}', 'json_decode'],
    ['{steps: [{"id":"a"}]}', 'json_decode'],
    ["{'a': 1}", 'json_decode'],
    ['{"a":1}\n{"a":2}', 'json_decode'],
    [`{"a":1}\nOr rather:\n{"a":`, 'json_decode'],
    ['{"a":[,]}', 'json_decode'],
    ['{"a":1 2}', 'json_decode'],
    ['{"a":NaN}', 'json_decode'],
    ['{"a":1e999}', 'json_decode'],
  ])('%j is %s', (text, type) => {
    expect(typeOf(read(text))).toBe(type);
  });

  test('a syntax error says where it is and what was expected', () => {
    expect(read('{\n"a": 1\n"b": 2}').problems[0].msg).toBe(
      'The JSON is not valid on line 3, at "\\"b\\": 2}": expected a comma or }.',
    );
  });

  test('a reply stopped by the token limit is never used', () => {
    expect(typeOf(read('{"steps":[{"id":"a"}', 'length'))).toBe('truncated_output');
  });

  test('depth is limited', () => {
    const nested = (depth) => `${'{"a":'.repeat(depth)}1${'}'.repeat(depth)}`;
    expect([100, 101, 20_000].map((depth) => typeOf(read(nested(depth))))).toEqual([
      undefined,
      'too_deep',
      'too_deep',
    ]);
  });

  test('__proto__ is an ordinary key', () => {
    expect(Object.keys(read('{"__proto__":{"a":1}}').value)).toEqual(['__proto__']);
  });

  const objectText = fc
    .tuple(fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 3 }), { maxKeys: 4 }), fc.constantFrom(0, 2))
    .map(([value, indent]) => JSON.stringify(value, null, indent))
    // A whole number this long is kept as text.
    .filter((text) => !/(?<![.\d])\d{16}/.test(text));

  test('any object survives any wrapping', () => {
    const wrap = fc.constantFrom(
      (text) => text,
      fenced,
      (text) => `<think>{"a":0}</think>See {x}:\n${text}\nBye {y}.`,
    );
    fc.assert(
      fc.property(
        objectText,
        wrap,
        (text, wrap) => void expect(read(wrap(text))).toEqual({ value: JSON.parse(text) }),
      ),
    );
  });

  test('one stray or lost character never yields a part of the object', () => {
    const plan = {
      objective: 'Mean {x} by "g"',
      steps: [{ id: 'a', params: { m: {} } }],
      outputs: { z: 'a.data' },
    };
    const misread = [0, 2]
      .map((indent) => JSON.stringify(plan, null, indent))
      .flatMap((text) =>
        [...text].flatMap((char, at) =>
          ['', ...[...'{}[]"'].map((stray) => stray + char)].map(
            (edit) => text.slice(0, at) + edit + text.slice(at + 1),
          ),
        ),
      )
      .filter((text) => {
        const { value } = read(fenced(text));
        return value && Object.keys(value).length !== 3;
      });
    expect(misread).toEqual([]);
  });

  test('no part of a cut-off object is ever a value', () => {
    fc.assert(
      fc.property(objectText, fc.nat(), (text, cut) => 'problems' in read(text.slice(0, cut % text.length))),
      { numRuns: 500 },
    );
  });
});

describe('readTextReply', () => {
  const twoBlocks = `${fenced('a', '')}\nand\n${fenced('b', '')}`;

  test.each([
    [' Mean {{a.b}}.\n', 'Mean {{a.b}}.'],
    ['<think>42?</think>\nHi', 'Hi'],
    ['42?\n</think>\nHi', 'Hi'],
    ['A <think>x</think>B', 'A B'],
    ['The `<think>` tag.', 'The `<think>` tag.'],
    [`<think>x</think>${fenced('Hi', 'markdown')}`, 'Hi'],
    [twoBlocks, twoBlocks],
  ])('%j reads as %j', (text, value) => {
    expect(readTextReply(reply(text))).toEqual({ value });
  });

  test.each([
    ['', 'stop', 'empty_output'],
    ['<think>hm', 'stop', 'empty_output'],
    ['Half a', 'length', 'truncated_output'],
    ['Half a', 'content_filter', 'truncated_output'],
  ])('%j ending in %s is %s', (text, reason, type) => {
    expect(typeOf(readTextReply(reply(text, reason)))).toBe(type);
  });
});

describe('any text gives a value or a problem', () => {
  const pieces = [
    '{',
    '}',
    '[',
    ']',
    '"',
    '"a"',
    ':',
    ',',
    '\\',
    '1',
    ' ',
    '\n',
    '```',
    '<think>',
    '</think>',
    '{"a":1}',
    '{}',
  ];
  const holds = (text) =>
    [read(text), readTextReply(reply(text))].every(
      (result) => 'value' in result || result.problems.length > 0,
    );

  test('random pieces', () => {
    const soup = fc.array(fc.constantFrom(...pieces), { maxLength: 30, size: 'max' });
    fc.assert(
      fc.property(soup, (parts) => holds(parts.join(''))),
      { numRuns: 2000 },
    );
  });

  test.each(pieces)('%j, repeated at length', (piece) => {
    expect(holds(piece.repeat(10_000)) && holds(`{"a":${piece.repeat(10_000)}`)).toBe(true);
  });
});
