import { scriptedModel, scriptedReply } from 'heddle/testing';
import { expect, test } from 'vitest';
import { parseExpression } from '../../../src/core/expressions/parse.ts';
import { checkGateNames } from '../../../src/core/plan/gate-names.ts';
import { Breakers } from '../../../src/fabric/handlers/breakers.ts';
import { openRun } from '../../../src/index.ts';
import { problems, testFabric } from '../../support/fabric.ts';

const DOWN = scriptedReply({ status: 503, headers: { 'retry-after-ms': '1' } });
const rule = (when, then, reason) => ({ when: parseExpression(when), then, ...(reason && { reason }) });
const node = (gate, id = 'say') => ({
  kind: 'model',
  id,
  model: 'big',
  prompt: { value: 'Hi.' },
  grounding: false,
  gate,
});

async function pass(gate, script, { fabric, ...options } = {}) {
  const within = fabric ?? (await testFabric());
  const model = scriptedModel(script);
  const result = await within.runTree([node(gate)], { kind: 'sequence' }, { model, ...options });
  expect(await within.replay(result)).toEqual(result);
  return { ...result, aliases: model.calls.map((call) => call.model) };
}

test('with no rule, a transient failure is retried, and then the next alias is tried', async () => {
  const run = await pass({ fallback: ['small'], max_attempts: 2 }, [DOWN, DOWN, 'Hello.']);
  expect([run.output, run.aliases, run.usage.llm_calls]).toEqual(['Hello.', ['big', 'big', 'small'], 3]);
  expect(run.warnings).toEqual([expect.stringContaining('fell back from "big" to "small" (HTTP 503)')]);
});

test('a rule before the call sends nothing', async () => {
  const before = [
    rule('alias == "big" and request_tokens > 5', 'fallback'),
    rule('attempt == 2', 'fail', 'no'),
  ];
  const run = await pass({ before, fallback: ['small', 'tiny'] }, []);
  expect([problems(run), run.usage.llm_calls]).toEqual([['gate_refused at say.gate'], 0]);
});

test('a rule after the call fails fast, and passes over a reply that has no error', async () => {
  const gate = { after: [rule('error.status == 503', 'fail')], fallback: ['small'] };
  expect(await pass(gate, [DOWN])).toMatchObject({ status: 'failed', aliases: ['big'] });
  expect(await pass(gate, ['Hello.'])).toMatchObject({ status: 'ok' });
});

test('a rule that always retries is bounded by the gate, and by the budget', async () => {
  const gate = { after: [rule('reply.text == "No."', 'retry')], fallback: ['small'] };
  const run = await pass(gate, () => 'No.');
  expect([problems(run), run.aliases.length]).toEqual([['gate_refused at say.gate'], 6]);
  const poor = await pass(gate, () => 'No.', { budget: { max_llm_calls: 2 } });
  expect([problems(poor), poor.aliases.length]).toEqual([['budget_exceeded at say.budget.max_llm_calls'], 2]);
});

test('a function sees the call', async () => {
  const functions = { isCurt: ({ call }) => call.reply.text.length < 4 };
  const gate = { after: [{ when: { call: 'isCurt' }, then: 'retry' }] };
  expect((await pass(gate, ['No.', 'Hello.'], { code: { functions, tools: {} } })).output).toBe('Hello.');
});

test("a breaker that one run opened saves the next run's call, which still verifies", async () => {
  const fabric = await testFabric();
  const gate = { fallback: ['small'], breaker: { failures: 2, cooldown_ms: 1e9 } };
  expect((await pass(gate, [DOWN, DOWN, 'Hello.'], { fabric })).aliases).toEqual(['big', 'big', 'small']);
  const next = await pass(gate, ['Hello.'], { fabric, budget: { max_llm_calls: 1 } });
  expect([next.status, next.aliases, next.usage.llm_calls]).toEqual(['ok', ['small'], 1]);
  expect(next.warnings[0]).toContain('circuit_open');
  expect(await (await openRun(next.run_id, { cwd: fabric.cwd })).verify()).toMatchObject({ ok: true });
  expect((await pass(gate, ['Hello.'])).aliases).toEqual(['big']);
});

test('calls that are waiting for their turn are stopped too', async () => {
  const gate = { max_attempts: 1, fallback: ['small'], breaker: { failures: 1, cooldown_ms: 1e9 } };
  const model = scriptedModel((request) => (request.model === 'big' ? DOWN : 'Hello.'));
  const nodes = [...'abc'].map((id) => node(gate, id));
  const { status } = await (await testFabric()).runTree(nodes, {}, { model, budget: { max_parallel: 1 } });
  expect([status, model.calls.filter((call) => call.model === 'big').length]).toEqual(['ok', 1]);
});

test('after its cooldown a breaker lets in one call, which closes it or opens it again', () => {
  let now = 0;
  const breakers = new Breakers(() => now);
  const admit = () => breakers.admit('big', { failures: 1, cooldown_ms: 10 }).value;
  const failure = (rest) => ({ error: { details: [{ type: 'http_error' }] }, ...rest });
  breakers.note('big', failure({ status: 400 }));
  expect(admit()).toBeDefined();
  breakers.note('big', failure({ status: 503, retry: {} }));
  for (const outcome of [failure({ status: 401 }), { reply: {} }]) {
    now += 9;
    expect(admit()).toBeUndefined();
    now += 1;
    const leave = admit();
    expect(admit()).toBeUndefined();
    breakers.note('big', outcome);
    leave();
  }
  expect([admit(), admit()]).not.toContain(undefined);
});

test("a rule's misspelt name is found before any call", () => {
  expect(checkGateNames(parseExpression('error.stauts == 429 or attempt > 1'))).toMatchObject([
    { type: 'unknown_reference', hint: expect.stringContaining('error.status') },
  ]);
});
