import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readEmbeddings } from '../../src/adapters/models/read-embeddings.ts';
import { readResponse } from '../../src/adapters/models/read-response.ts';
import { textReader } from '../../src/adapters/models/stream.ts';
import { readJsonReply, readTextReply } from '../../src/core/agents/reply-json.ts';
import { readCalls } from '../../src/core/agents/tool-loop/read-calls.ts';
import { isObject } from '../../src/core/values/json.ts';
import { jsonOrNothing, quoteLongNumbers } from '../../src/core/values/json-or-text.ts';
import { fuzz, patience } from './campaign.ts';
import { jsonMutation, textMutation, textOf } from './mutations.ts';

const replyOf = (text, calls = []) => ({ text, tool_calls: calls, finish_reason: 'stop' });
const CALL = {
  request: { model: 'm', messages: [{ role: 'user', content: 'Hi' }], max_tokens: 9 },
  path: 'a',
  url: 'here',
  traits: {},
};
const responseOf = (text, status = 200) => ({ status, headers: new Headers(), text });

const PLAN = {
  objective: 'A {b} "c" </think> ```',
  steps: [{ id: 'a', params: { x: -1.5e3, on: true, by: [null, 'é\n'] } }],
};
const JSON_TOKENS = [
  ...'{}[],:"\'“`',
  '```json\n',
  '\n```',
  '<think>',
  '</think>',
  '//',
  '/*',
  'True',
  '\\u12',
  '01',
];

test('a damaged reply gives an object or a problem, and valid JSON gives itself', patience, () => {
  const wrap = fc.constantFrom('@', '@', 'Here:\n```json\n@\n```\nDone.', '<think>{"no": 1}</think>@');
  return fuzz(125, [wrap, fc.nat(2), textMutation(JSON_TOKENS)], (around, indent, mutate) => {
    const text = mutate(around.replace('@', JSON.stringify(PLAN, null, indent)));
    const read = readJsonReply(replyOf(text), 100);
    // A number too large for a double is refused.
    if (isObject(jsonOrNothing(text)) && quoteLongNumbers(text) === text)
      expect(read).toEqual({ value: JSON.parse(text) });
    else expect(isObject(read.value) || read.problems.length > 0).toBe(true);
    const prose = readTextReply(replyOf(text));
    expect(prose.value ?? prose.problems).not.toHaveLength(0);
  });
});

test('each tool call has its own id, and its very arguments or a problem', patience, () => {
  const call = fc.record({
    id: fc.constantFrom('', 'a', 'b', 'r001c0001', 'r001c0002'),
    name: fc.constantFrom('sum', 'sun', '__proto__'),
    mutate: textMutation(JSON_TOKENS),
  });
  return fuzz(40, [fc.array(call, { maxLength: 4 })], (drawn) => {
    const calls = drawn.map(({ mutate, ...rest }) => ({ ...rest, arguments: mutate(JSON.stringify(PLAN)) }));
    const read = readCalls(replyOf('', calls), { round: 1, offered: ['sum'], maxCalls: 3, maxDepth: 100 });
    expect(new Set(read.map(({ echo }) => echo.id)).size).toBe(calls.length);
    for (const [index, { echo, args, problem }] of read.entries()) {
      expect(isObject(JSON.parse(echo.arguments))).toBe(true);
      if (!problem)
        expect([echo.name, args]).toEqual(['sum', JSON.parse(calls[index].arguments.trim() || '{}')]);
    }
  });
});

const TOOL_CALL = { index: 0, id: 'c', type: 'function', function: { name: 'sum', arguments: '{"a":1}' } };
const USAGE = { prompt_tokens: 5, completion_tokens: 2, total_tokens: 7, cost: 0.1 };
const BODIES = [
  {
    choices: [{ message: { content: 'Hi', refusal: null, tool_calls: [TOOL_CALL] }, finish_reason: 'stop' }],
    usage: USAGE,
  },
  {
    error: { message: 'Slow down', type: 'rate_limit', code: 429, param: null },
    detail: [{ msg: 'No', loc: ['body'] }],
  },
  { data: [{ index: 0, embedding: [0.5, 1] }], usage: USAGE },
];
const CHUNKS = [
  { choices: [{ delta: { content: 'Hi' } }] },
  { choices: [{ delta: { tool_calls: [TOOL_CALL] } }] },
  { choices: [{ delta: {}, finish_reason: 'stop' }], usage: USAGE },
];
const streamOf = (chunks, end = '\n') =>
  [...chunks.map((chunk) => JSON.stringify(chunk)), '[DONE]']
    .map((data) => `data: ${data}${end}${end}`)
    .join('');

function expectSound({ reply, vectors, error, usage }) {
  for (const count of [usage.input_tokens, usage.output_tokens, usage.cost_usd ?? 0])
    expect(count >= 0 && Number.isFinite(count)).toBe(true);
  if (error) return expect(error.details[0].type).toMatch(/^\w+$/);
  if (vectors) return expect(vectors.flat().every(Number.isFinite)).toBe(true);
  const texts = [reply.text, ...reply.tool_calls.flatMap(Object.values)];
  return expect(texts.filter((text) => typeof text !== 'string')).toEqual([]);
}

test('a response of any shape is a sound reply or a failure', patience, () =>
  fuzz(
    50,
    [fc.constantFrom(...BODIES), jsonMutation(), fc.constantFrom(200, 200, 400, 429, 500)],
    (body, mutate, status) => {
      const response = responseOf(JSON.stringify(mutate(body)), status);
      expectSound(readResponse(response, CALL));
      expectSound(readEmbeddings(response, CALL));
    },
  ),
);

test('a damaged stream is a sound reply or a failure', patience, () =>
  fuzz(
    40,
    [jsonMutation(), textMutation(['data:', '\n\n', '\r\n', '[DONE]', ': ping\n', 'event: error\n'])],
    (reshape, mutate) => {
      expectSound(readResponse(responseOf(streamOf(reshape(CHUNKS))), CALL));
      expectSound(readResponse(responseOf(mutate(streamOf(CHUNKS))), CALL));
    },
  ),
);

test('a stream gives the same text whole as in pieces, whatever ends its lines', patience, () => {
  const texts = fc.array(textOf([...'a \n\r"😀', 'data:', '[DONE]'], 4), { minLength: 1, maxLength: 5 });
  return fuzz(
    40,
    [texts, fc.constantFrom('\n', '\r\n', '\r'), fc.integer({ min: 1, max: 70 })],
    (parts, end, size) => {
      const stream = streamOf(
        parts.map((content) => ({ choices: [{ delta: { content } }] })),
        end,
      );
      let heard = '';
      const read = textReader((text) => (heard += text));
      for (let at = 0; at < stream.length; at += size) read(stream.slice(at, at + size));
      expect([heard, readResponse(responseOf(stream), CALL).reply.text]).toEqual([
        parts.join(''),
        parts.join(''),
      ]);
    },
  );
});
