import { scriptedModel, scriptedReply, scriptedServer } from 'heddle/testing';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { endpointModel } from '../../src/adapters/models/endpoint.ts';
import { DEFAULT_LLM } from '../../src/core/contracts/settings.ts';
import { callOptions } from '../adapters/models/support.ts';
import { heddle } from '../support/cli.ts';
import { tempFolder } from '../support/files.ts';
import { followPage, readersFolder } from '../support/follow-page.ts';
import { REPLIES } from '../support/manual-replies.ts';
import { startLitellm } from './litellm-proxy.ts';

const KEY = 'sk-proxy-canary-7f3a9c';
const UPSTREAM_KEY = 'sk-upstream-canary-51be02';

// The mean of x is (1 + 2 + 6) / 3 = 3.
const NUMBERS = 'x\n1\n2\n6\n';
const PLAN = {
  objective: 'Mean of x',
  steps: [{ id: 'all', component: 'aggregate', params: { measures: { mean: 'mean(x)' } } }],
};
const usage = { input_tokens: 1000, output_tokens: 100 };
const GOOD = [PLAN, 'It is {{all.result.values.mean}}.'].map((content) => scriptedReply({ content, usage }));

let replies = [];
let upstream;
let proxy;

beforeAll(async () => {
  upstream = await scriptedServer(() => replies.shift());
  proxy = await startLitellm({
    UPSTREAM_BASE_URL: upstream.url,
    UPSTREAM_API_KEY: UPSTREAM_KEY,
    // The first is on LiteLLM's price list, and the second is not.
    LARGE_MODEL: 'openai/gpt-4o',
    SMALL_MODEL: 'openai/unpriced',
    LITELLM_MASTER_KEY: KEY,
  });
});

afterAll(async () => {
  await proxy?.stop();
  await upstream?.close();
});

async function ask(script, { env = {}, llm = undefined } = {}) {
  replies = [...script];
  const earlier = upstream.calls.length;
  const fabric = llm && { 'fabric.md': `---\nroot: analyst\nllm: ${JSON.stringify(llm)}\n---\n` };
  const run = await heddle(['ask', 'Mean of x?', 'numbers.csv', '--json'], {
    cwd: tempFolder({ 'numbers.csv': NUMBERS, ...fabric }),
    env: { HEDDLE_BASE_URL: proxy.url, HEDDLE_API_KEY: KEY, ...env },
  });
  expect(run.stdout + run.stderr).not.toContain('canary');
  const result = run.json();
  return { ...result, fault: result.errors[0]?.details[0], calls: upstream.calls.slice(earlier) };
}

test('the default aliases resolve, and one unpriced call leaves the cost unknown', async () => {
  const { errors, answer, usage, calls } = await ask(GOOD);
  expect(errors).toEqual([]);
  expect(answer.text).toBe('It is 3.');
  expect(calls.map(({ body }) => body.model)).toEqual(['gpt-4o', 'unpriced']);
  expect(calls[0].headers.authorization).toBe(`Bearer ${UPSTREAM_KEY}`);
  expect(usage).toEqual({ llm_calls: 2, input_tokens: 2000, output_tokens: 200, cost_usd: null });
});

test("the manual's commands reach the proxy", async () => {
  replies = [...REPLIES.anova];
  const options = { by: 'litellm', modelUrl: proxy.url, env: { LITELLM_MASTER_KEY: KEY } };
  const printed = await followPage('docs/models.md', readersFolder(), options);
  // R: mean(penguins$body_mass_g[penguins$species == "Gentoo"], na.rm = TRUE)
  expect([...printed.values()].join('')).toContain('Gentoo penguins average 5,076 g.');
});

test("cost comes from the proxy's header", async () => {
  const { usage } = await ask(GOOD, { env: { HEDDLE_MODEL: 'local-planner' } });
  // gpt-4o lists at $2.50 in and $10 out per million tokens: 2 × (0.0025 + 0.001).
  expect(usage.cost_usd).toBeCloseTo(0.007, 10);
});

test('a stream gives the same answer and its tokens, and needs a declared price', async () => {
  const streamed = (traits) =>
    ask(GOOD, {
      env: { HEDDLE_MODEL: 'local-planner' },
      llm: { models: { 'local-planner': { stream: true, ...traits } } },
    });
  const { errors, answer, usage, calls } = await streamed({});
  expect(errors).toEqual([]);
  expect(answer.text).toBe('It is 3.');
  expect(calls.map(({ body }) => body.stream)).toEqual([true, true]);
  expect(usage).toEqual({ llm_calls: 2, input_tokens: 2000, output_tokens: 200, cost_usd: null });
  // 2,000 tokens at $1 and 200 at $5 per million.
  expect((await streamed({ price: { input: 1, output: 5 } })).usage.cost_usd).toBeCloseTo(0.003, 10);
});

test('cache markers, an image, a streamed tool call and its result pass through', async () => {
  const model = endpointModel({ baseUrl: proxy.url, apiKey: KEY, llm: DEFAULT_LLM });
  const call = { id: 'call_1', name: 'look', arguments: '{"at":"x"}' };
  replies = [scriptedReply({ content: 'Looking.', tool_calls: [call] }), 'Done.'];
  const request = {
    model: 'local-planner',
    temperature: 0,
    max_tokens: 200,
    sampling: { top_p: 0.5 },
    tools: [{ name: 'look', description: 'Looks.', parameters: { type: 'object' } }],
    tool_choice: 'required',
    messages: [
      { role: 'system', content: 'Be brief.', cache: true },
      { role: 'user', content: 'Look.', attachments: [{ media_type: 'image/png', data: 'AAAA' }] },
    ],
  };
  let streamed = '';
  const first = await model.complete(request, callOptions({ onText: (piece) => (streamed += piece) }));
  expect([first.reply?.tool_calls, streamed]).toEqual([[call], 'Looking.']);

  request.messages.push(
    { role: 'assistant', content: '', tool_calls: [call] },
    { role: 'tool', content: 'Nothing.', tool_call_id: call.id, cache: true },
  );
  expect((await model.complete(request, callOptions())).reply?.text).toBe('Done.');
  const { body } = upstream.calls.at(-1);
  expect(body).toMatchObject({ tool_choice: 'required', top_p: 0.5 });
  // The proxy takes the markers out for a provider that caches by itself.
  expect(body.messages[0].content).toEqual([{ type: 'text', text: 'Be brief.' }]);
  expect(body.messages[1].content[1].image_url.url).toBe('data:image/png;base64,AAAA');
  expect(body.messages[3]).toMatchObject({ tool_call_id: call.id, content: [{ text: 'Nothing.' }] });
});

test('embeddings pass through', async () => {
  const model = endpointModel({ baseUrl: proxy.url, apiKey: KEY, llm: DEFAULT_LLM });
  const request = { model: 'local-fast', input: ['red fox', 'blue sky'] };
  const { vectors, usage } = await model.embed(request, callOptions());
  const direct = await scriptedModel([]).embed(request, callOptions());
  expect([vectors, usage.input_tokens]).toEqual([direct.vectors, direct.usage.input_tokens]);
  expect(upstream.embedCalls[0].body.model).toBe('unpriced');
});

test.each([
  ['an unknown alias', { HEDDLE_MODEL: 'no-such-alias' }, 'http_error', 'HEDDLE_MODEL'],
  ['a wrong key', { HEDDLE_API_KEY: 'sk-wrong-canary-0d41' }, 'http_error', 'HEDDLE_API_KEY'],
  ['no key', { HEDDLE_API_KEY: undefined }, 'http_error', 'HEDDLE_API_KEY'],
])('%s says what to set, and is not retried', async (_, env, type, variable) => {
  const { status, fault, usage, calls } = await ask([], { env });
  expect(fault).toMatchObject({ type, hint: expect.stringContaining(variable) });
  expect([status, usage.llm_calls, calls]).toEqual(['failed', 1, []]);
});

const LIMITED = scriptedReply({ status: 429, error: 'Rate limit reached.' });

test('a rate limit upstream is retried by Heddle alone, so every attempt is counted', async () => {
  const { status, usage, calls } = await ask([LIMITED, ...GOOD]);
  expect([status, usage.llm_calls, calls.length]).toEqual(['ok', 3, 3]);
});

test('a rate limit that lasts says what to do', async () => {
  const { fault, usage, calls } = await ask([LIMITED, LIMITED, LIMITED]);
  expect(fault).toMatchObject({ type: 'http_error', hint: expect.stringContaining('max_parallel') });
  expect([usage.llm_calls, calls.length]).toEqual([3, 3]);
});

test('a context that is too long says what to change', async () => {
  const message = "This model's maximum context length is 8192 tokens. However, you requested 9000 tokens.";
  const { fault, calls } = await ask([scriptedReply({ status: 400, error: message })]);
  expect(fault).toMatchObject({ type: 'context_too_long', hint: expect.stringContaining('longer context') });
  expect(calls).toHaveLength(1);
});

test("the upstream's refusal of the proxy's key is not blamed on Heddle's", async () => {
  const { fault } = await ask([scriptedReply({ status: 401, error: 'Incorrect API key provided.' })]);
  expect(fault).toMatchObject({ type: 'http_error', hint: expect.stringContaining("proxy's config") });
});

test('a param that the upstream refuses is dropped', async () => {
  const error = { message: "Unsupported value: 'temperature' does not support 0.1.", param: null };
  const { status, calls } = await ask([scriptedReply({ status: 400, error }), ...GOOD]);
  expect(status).toBe('ok');
  expect(calls.slice(0, 2).map(({ body }) => body.temperature)).toEqual([0.1, undefined]);
});
