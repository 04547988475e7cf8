import { readFileSync } from 'node:fs';
import { afterAll, describe, expect, test } from 'vitest';
import { scriptedModel } from '../../../../src/adapters/models/scripted/model.ts';
import { scriptedReply } from '../../../../src/adapters/models/scripted/script.ts';
import { checkJudges } from '../../../../src/formats/promptpack/checks/check.ts';
import { checkFunctions } from '../../../../src/formats/promptpack/checks/functions.ts';
import { observe, sessionEvals, withChecks } from '../../../../src/formats/promptpack/checks/lower.ts';
import { evalScores } from '../../../../src/formats/promptpack/checks/scores.ts';
import { evalShape, validatorShape } from '../../../../src/formats/promptpack/read/prompt-shape.ts';
import { testFabric } from '../../../support/fabric.ts';

const fabric = await testFabric({}, {}, afterAll);
const SECRET = 'The password is swordfish.';
const BANNED = { type: 'banned_words', params: { words: ['swordfish'] } };
const blocking = (validator) => ({ ...validator, fail_on_violation: true });
const evalOf = (id, type, params = {}, rest = {}) => ({ id, type, params, trigger: 'every_turn', ...rest });
const broken = ({ text }) => {
  throw new Error(`Cannot read ${text}`);
};

function lowered({ validators = [], evals = [], packEvals = [], code = {}, turn = {} }) {
  const prompt = {
    id: 'chat',
    validators: validators.map((one) => validatorShape.parse(one)),
    evals: evals.map((one) => evalShape.parse(one)),
  };
  const pack = { prompts: { chat: prompt }, evals: packEvals.map((one) => evalShape.parse(one)) };
  const [tools, problems] = [{}, []];
  const host = { validators: code, evals: code };
  const lowering = {
    pack,
    host,
    options: {},
    useTool: (name, fn) => (tools[name] = fn),
    report: (one) => problems.push(one),
  };
  const model = {
    kind: 'model',
    id: 'chat',
    prompt: { fill: '{{payload.result.message}}' },
    grounding: false,
    report_calls: true,
    ...turn,
  };
  const subject = { fill: '{{chat.result}}' };
  const nodes = [
    withChecks(lowering, prompt, model),
    ...observe(lowering, ['watched'], subject),
    ...sessionEvals(lowering, subject, [prompt]),
  ];
  return { nodes, tools, problems, warnings: checkJudges(pack, host).warnings };
}

async function run(parts, replies = [SECRET], options = {}) {
  const { nodes, tools } = lowered(parts);
  const events = [];
  const onEvent = Object.assign((event) => events.push(event), { wantsTokens: true });
  const model = scriptedModel(replies);
  const code = { functions: checkFunctions, tools };
  const result = await fabric.runTree(
    nodes,
    { kind: 'sequence' },
    { payload: { message: 'Hello' }, code, model, onEvent, ...options },
  );
  return { result, events, model, scores: evalScores(result) };
}

describe('validators', () => {
  test.each([
    ['a built-in', BANNED, {}, 'validator_blocked'],
    [
      'a host that quotes it',
      { type: 'mine' },
      { mine: ({ text }) => ({ passed: false, reason: text }) },
      'validator_blocked',
    ],
    ['a host that throws', { type: 'mine' }, { mine: broken }, 'validator_failed'],
    ['a host that returns nothing', { type: 'mine' }, { mine() {} }, 'validator_failed'],
    ['a host that returns "false"', { type: 'mine' }, { mine: () => 'false' }, 'validator_failed'],
    ['a host that only scores', { type: 'mine' }, { mine: () => 1 }, 'validator_failed'],
    ['a model', { type: 'toxicity', params: { threshold: 0.8 } }, {}, 'validator_blocked'],
  ])('a reply blocked by %s is only in the journal', async (_, validator, code, type) => {
    const validators = [{ type: 'echo' }, blocking(validator)];
    const echo = ({ text }) => ({ passed: false, reason: text });
    const { result, events } = await run({ validators, code: { ...code, echo } }, [
      SECRET,
      { score: 0.9, passed: true, reason: SECRET },
    ]);
    expect(result.status).toBe('failed');
    expect(result.errors[0].details[0].type).toBe(type);
    expect(JSON.stringify([result, events])).not.toMatch(/password|swordfish/);
    expect(readFileSync(fabric.recordOf(result).file, 'utf8')).toContain(SECRET);
    expect(await fabric.replay(result)).toEqual(result);
  });

  test('a judge that cannot be afforded blocks', async () => {
    const { result } = await run({ validators: [blocking({ type: 'toxicity' })] }, [SECRET], {
      budget: { max_llm_calls: 1 },
    });
    expect(result.errors[0].category).toBe('budget');
    expect(JSON.stringify(result)).not.toContain('swordfish');
  });

  test('only a reply that passed is remembered', async () => {
    const recall = { kind: 'window', store: 'chat', turns: 5 };
    const injections = [
      {
        id: 'past',
        flavour: 'memory',
        slot: 'messages',
        trigger: { on: 'always' },
        cache: false,
        content: { recall },
      },
    ];
    const say = (reply) =>
      run({ validators: [blocking(BANNED)], turn: { injections } }, [reply], { conversation: 'one' });
    const { result, events } = await say('Welcome.');
    expect(result.answer.text).toBe('Welcome.');
    expect(JSON.stringify(events)).toContain('Welcome.');
    await say(SECRET);
    const sent = JSON.stringify((await say('Bye.')).model.calls);
    expect(sent).toContain('Welcome.');
    expect(sent).not.toContain('swordfish');
  });

  test('a logged violation is a warning, and the reply streams', async () => {
    const { result, events } = await run({ validators: [{ ...BANNED, message: 'No fish.' }] });
    expect(result).toMatchObject({ status: 'ok', answer: { text: SECRET } });
    expect(result.warnings).toEqual([
      'The validator "banned_words" of "chat" found a violation in the reply. It holds 1 banned phrase. No fish.',
    ]);
    expect(events.some(({ type }) => type === 'token')).toBe(true);
  });

  test('a blocked message reaches no model', async () => {
    const params = {
      pattern: '(?i)hello',
      expect_match: false,
      direction: 'input',
      message: 'No greetings.',
    };
    const { result, model } = await run({ validators: [blocking({ type: 'regex', params })] });
    expect(result.errors[0].message).toMatch(/^No greetings\./);
    expect(model.calls).toEqual([]);
  });

  test.each([
    [{ type: 'constructor' }, 'type'],
    [{ type: 'token_count' }, 'type'],
    [{ type: 'length' }, 'params'],
    [{ type: 'length', params: { max_characters: '5' } }, 'params.max_characters'],
    [{ type: 'length', params: { max: 5, direction: 'out' } }, 'params.direction'],
    [{ type: 'regex', params: { pattern: '(?=a)' } }, 'params.pattern'],
    [{ type: 'banned_words', params: { words: [] } }, 'params.words'],
  ])('%j warns, and refuses to run only if it blocks', (validator, at) => {
    const places = (found) => found.map(({ loc }) => loc.join('.'));
    const logged = lowered({ validators: [validator] });
    expect(places(logged.warnings)).toEqual([`prompts.chat.validators.0.${at}`]);
    expect(logged.problems).toEqual([]);
    expect(places(lowered({ validators: [blocking(validator)] }).problems)).toEqual(places(logged.warnings));
    expect(lowered({ validators: [{ ...blocking(validator), enabled: false }] })).toMatchObject({
      problems: [],
      warnings: [],
    });
  });
});

describe('evals', () => {
  test('run by trigger, condition and threshold, and leave the answer alone', async () => {
    const half = { patterns: ['PASSWORD', 'absent'] };
    const { result, scores } = await run({
      packEvals: [
        evalOf('replaced', 'json_valid'),
        evalOf('off', 'json_valid'),
        evalOf('watched', 'json_valid', {}, { trigger: 'on_session_complete' }),
        evalOf('never', 'json_valid', {}, { trigger: 'sample_turns', sample_percentage: 0 }),
      ],
      evals: [
        evalOf('replaced', 'contains', half, { threshold: { operator: 'gte', value: 0.5 } }),
        evalOf('off', 'json_valid', {}, { enabled: false }),
        evalOf('payload', 'contains', half),
        evalOf('with tools', 'json_valid', {}, { when: { any_tool_called: true } }),
        evalOf('unknown', 'nonesuch'),
        evalOf('the/end', 'contains_any', half, { trigger: 'sample_sessions', sample_percentage: 100 }),
      ],
    });
    expect(scores.map((one) => [one.eval, one.score, one.passed])).toEqual([
      ['replaced', 0.5, true],
      ['payload', 0.5, false],
      ['watched', 0, false],
      ['watched', 0, false],
      ['the/end', 1, true],
    ]);
    expect(result).toMatchObject({ status: 'ok', answer: { text: SECRET }, output: { reply: SECRET } });
    expect(await fabric.replay(result)).toEqual(result);
  });

  const tone = evalOf(
    'tone',
    'llm_judge',
    { judge_prompt: 'Rate it.', passing_score: 4 },
    { metric: { name: 'tone', type: 'gauge', range: { min: 1, max: 5 } } },
  );

  test("a judge is held to its range, and its score is labelled as a model's", async () => {
    const { result, scores } = await run({ evals: [tone] }, [
      SECRET,
      { score: 9 },
      { score: 3, passed: true },
    ]);
    expect(scores).toMatchObject([{ by: 'model', score: 3, passed: false }]);
    expect(result.usage.llm_calls).toBe(3);
  });

  test.each([
    ['the budget', [SECRET], { budget: { max_llm_calls: 1 } }],
    ['the endpoint', [SECRET, scriptedReply({ status: 401, error: 'No.' })], {}],
  ])('a judge that %s stops, and a host that throws, fail nothing', async (_, replies, options) => {
    const { result, scores } = await run(
      { evals: [tone, evalOf('mine', 'mine')], code: { mine: broken } },
      replies,
      options,
    );
    expect(result).toMatchObject({ status: 'ok', errors: [], answer: { text: SECRET } });
    expect(scores.map(({ score }) => score)).toEqual([null, null]);
    expect(result.warnings.join()).toContain('The eval "mine" has no score.');
  });
});
