import fc from 'fast-check';
import { scriptedModel, scriptedReply } from 'heddle/testing';
import { expect, test } from 'vitest';
import { requestOf } from '../../../src/adapters/models/chat-body.ts';
import { redactor } from '../../../src/adapters/models/redact.ts';
import { textReader } from '../../../src/adapters/models/stream.ts';
import { checkRequest } from '../../../src/core/agents/check-request.ts';
import { boundPrompt } from '../../../src/core/runtime/tokens.ts';
import { callOptions, connect, detailOf, KEY, request } from './support.ts';

const marked = (content) => ({ role: 'user', content, cache: true });
const attached = (...attachments) => ({ messages: [{ role: 'user', content: 'Look.', attachments }] });
const tools = [{ name: 'look', description: 'Looks.', parameters: { type: 'object' } }];
const PNG = { media_type: 'image/png', data: 'AAAA' };

test('a cache marker is a cache_control block, and only the first and the last three are sent', async () => {
  const { server, complete } = await connect(['ok']);
  await complete({ messages: [...'abcdef'].map(marked) });
  const { body } = server.calls[0];
  expect(body.messages[0].content).toEqual([
    { type: 'text', text: 'a', cache_control: { type: 'ephemeral' } },
  ]);
  expect(requestOf(body).messages.flatMap(({ cache, content }) => (cache ? content : []))).toEqual([
    ...'adef',
  ]);
});

test.each([
  { message: "Unknown parameter: 'cache_control'.", param: 'messages[0].content[0].cache_control' },
  { message: 'messages.0.content.0.cache_control: Extra inputs are not permitted' },
  { message: 'messages[0].content must be a string', param: 'messages' },
])('markers are left out after $message', async (error) => {
  const { server, complete } = await connect([scriptedReply({ error }), 'ok']);
  expect((await complete({ messages: [marked('a')] })).retry).toEqual({ after_ms: 0 });
  await complete({ messages: [marked('a')] });
  expect(server.calls[1].body.messages).toEqual([{ role: 'user', content: 'a' }]);
});

test('tool_choice and sampling are sent, and tools that cannot be forbidden are not offered', async () => {
  const { server, complete } = await connect([
    scriptedReply({ error: 'tool_choice is not supported' }),
    'ok',
  ]);
  const asked = { tools, tool_choice: 'none', sampling: { top_p: 0.5 } };
  await complete(asked);
  await complete(asked);
  expect(server.calls[0].body).toMatchObject({ tool_choice: 'none', top_p: 0.5 });
  expect(Object.keys(server.calls[1].body).filter((key) => key.startsWith('tool'))).toEqual([]);
});

test('each kind of attachment has its own part', async () => {
  const { server, complete } = await connect(['ok']);
  const pdf = { media_type: 'application/pdf', data: 'CCCC', name: 'a.pdf' };
  await complete(attached(PNG, { media_type: 'audio/mpeg', data: 'BBBB' }, pdf));
  expect(server.calls[0].body.messages[0].content).toEqual([
    { type: 'text', text: 'Look.' },
    { type: 'image_url', image_url: { url: 'data:image/png;base64,AAAA' } },
    { type: 'input_audio', input_audio: { data: 'BBBB', format: 'mp3' } },
    { type: 'file', file: { file_data: 'data:application/pdf;base64,CCCC', filename: 'a.pdf' } },
  ]);
});

test('an alias with images: false is sent none', async () => {
  const { server, complete } = await connect([], { traits: { images: false } });
  expect(detailOf(await complete(attached(PNG))).type).toBe('images_unsupported');
  expect(server.calls).toEqual([]);
});

test("attachments count towards the prompt's ceiling", () => {
  const added = (attachment) => boundPrompt(attached(attachment)) - boundPrompt(attached());
  // 1,000 characters of base64 are 750 bytes, at 25 to a token.
  const sound = { media_type: 'audio/wav', data: 'A'.repeat(1000) };
  expect([PNG, { ...PNG, max_tokens: 85 }, sound].map(added)).toEqual([6000, 85, 30]);
});

test('a request may not slip past the budget, nor hold a malformed attachment', () => {
  const faulty = attached(PNG, { media_type: 'png', data: 'not base64' }, null);
  const problems = [...checkRequest({ ...request, ...faulty, sampling: { top_p: 1, n: 5 } })];
  expect(problems.map(({ loc }) => loc.join('.'))).toEqual([
    'sampling.n',
    'attachments.1',
    'attachments.1',
    'attachments.2',
  ]);
});

test('a reply is streamed only for a listener, and not by an alias with stream: false', async () => {
  const text = 'A reply that is long enough to come in several pieces.';
  const pieces = [];
  const onText = (piece) => pieces.push(piece);
  const { server, complete } = await connect([text, text]);
  await complete();
  await complete({}, { onText });
  expect(server.calls.map(({ body }) => body.stream)).toEqual([undefined, true]);
  expect([pieces.join(''), pieces.length]).toEqual([text, 4]);
  const never = await connect([text], { traits: { stream: false } });
  await never.complete({}, { onText });
  expect(never.server.calls[0].body.stream).toBeUndefined();
});

test('however a stream is cut, its text arrives whole, and a key in it does not', () => {
  const event = (content) => `data: ${JSON.stringify({ choices: [{ delta: { content } }] })}\r\n\r\n`;
  const cut = (text, size) => text.match(new RegExp(`[^]{1,${size}}`, 'g'));
  const size = fc.integer({ min: 1, max: 30 });
  const property = fc.property(size, size, (perEvent, perPacket) => {
    let seen = '';
    const read = textReader(redactor([KEY]).pieces((piece) => (seen += piece)));
    cut(cut(`The key is ${KEY}.`, perEvent).map(event).join(''), perPacket).forEach((packet) => read(packet));
    expect(seen).toBe('The key is [redacted].');
  });
  fc.assert(property, { seed: 7 });
});

test('embeddings are priced, the same in process, and near when texts share words', async () => {
  const { server, model } = await connect([], { traits: { price: { input: 1e6, output: 0 } } });
  const asked = { model: 'm', input: ['red fox', 'Red hen', 'blue sky'] };
  const { vectors, usage } = await model.embed(asked, callOptions());
  const nearness = (other) => vectors[0].reduce((sum, x, at) => sum + x * other[at], 0);
  // One word shared of two: 1 / (√2 · √2).
  expect(vectors.map(nearness)).toEqual([expect.closeTo(1), expect.closeTo(0.5), 0]);
  expect(usage).toEqual({ input_tokens: 18, output_tokens: 0, cost_usd: 18 });
  expect(server.embedCalls[0].body).toEqual({ ...asked, encoding_format: 'float' });
  expect((await scriptedModel([]).embed(asked, callOptions())).vectors).toEqual(vectors);
});

test('vectors are put in order, and faulty ones are refused', async () => {
  const embed = (details) =>
    scriptedModel([], { embed: () => scriptedReply(details) }).embed(
      { model: 'm', input: ['a', 'b'] },
      callOptions(),
    );
  const items = (...pairs) => ({ body: { data: pairs.map(([index, embedding]) => ({ index, embedding })) } });
  expect((await embed(items([1, [2]], [0, [1]]))).vectors).toEqual([[1], [2]]);
  for (const faulty of [
    items([0, [1]]),
    items([0, [1]], [0, [2]]),
    items([0, [1]], [1, [1, 2]]),
    items([0, [1]], [1, ['x']]),
  ])
    expect(detailOf(await embed(faulty)).type).toBe('bad_response');
  expect(await embed({ status: 503 })).toMatchObject({ status: 503, retry: {} });
});
