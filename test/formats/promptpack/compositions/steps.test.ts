import { evalScores } from 'heddle/formats';
import { scriptedReply } from 'heddle/testing';
import { describe, expect, test } from 'vitest';
import { compositionRunner, packWith } from '../../../support/pack-compositions.ts';

const SCORE = { type: 'object', properties: { score: { type: 'number' } }, required: ['score'] };
const runPack = await compositionRunner({
  'outside.json': JSON.stringify(SCORE),
  'packs/score.json': JSON.stringify(SCORE),
  'packs/list.json': '{"type": "array", "items": {"type": "string"}}',
  'packs/broken.json': '{"type": ',
});

async function run(steps, message = 'Hello', { composition, pack, tools, ...options } = {}) {
  const compositions = { main: { version: 1, steps, ...composition } };
  const echoed = [];
  const echo = ({ value }) => (echoed.push(value), value);
  const whole = packWith({ compositions, ...pack }, ['ask'], ['echo', 'calc']);
  return {
    ...(await runPack(whole, message, { tools: { echo, ...tools }, verifies: false, ...options })),
    echoed,
  };
}

const echo = (id, value = id, rest = {}) => ({ id, kind: 'tool', tool: 'echo', args: { value }, ...rest });
const ask = (id, rest = {}) => ({ id, kind: 'prompt', prompt_task: 'ask', ...rest });
const branch = (id, predicate, then, rest = {}) => ({ id, kind: 'branch', predicate, then, ...rest });
const parallel = (strategy, ...branches) => ({
  id: 'all',
  kind: 'parallel',
  branches,
  reduce: { strategy, into: 'got' },
});
const saying = (...ask) => ({ replies: { ask } });
const calling = (value) => scriptedReply({ tool_calls: [{ name: 'echo', arguments: { value } }] });
const GO = { path: '${input.go}', op: 'equals', value: true };

describe('references', () => {
  test("reach a template's {{input}}", async () => {
    const prompts = { ask: { id: 'ask', name: 'Ask', version: '1.0.0', system_template: 'ask {{input}}' } };
    const steps = [echo('x'), ask('y', { input: 'got ${x.output}' })];
    const { reply } = await run(steps, 'Hello', {
      pack: { prompts },
      replies: { ask: ['Fine.'], 'ask got x': ['Fine.'] },
    });
    expect(reply).toBe('Fine.');
  });

  test('keep their type when whole, become text within one, and are never expanded twice', async () => {
    const input = { list: [1, 2], text: '${input.list} {{payload.result}}' };
    const steps = [
      echo('index', ['${input.list}', 'a ${input.list}', '${input.text}']),
      echo('b', '${index.output}'),
    ];
    expect((await run(steps, input)).reply).toEqual([[1, 2], 'a [1,2]', input.text]);
  });

  test.each([
    ['${input.txet}', { text: 'x' }, 'input has no field "txet"'],
    ['${input.list.0}', { list: [1] }, 'input.list is a list'],
    ['${input.text}', 'plain words', 'input is not an object'],
    ['${input.constructor}', {}, 'input has no field "constructor"'],
  ])('%s fails the run when it is unresolved', async (reference, message, reason) => {
    const { result, echoed } = await run([echo('a', reference), echo('b')], message);
    expect([result.status, echoed]).toEqual(['failed', []]);
    expect(result.errors[0].message).toContain(reason);
  });
});

describe('skipping', () => {
  const steps = [
    branch('route', GO, 'yes', { else: 'no' }),
    echo('yes'),
    echo('after_yes', 'after_yes', { depends_on: ['yes'] }),
    branch('inner', GO, 'left', { else: 'right', depends_on: ['yes'] }),
    echo('left'),
    echo('right'),
    echo('no'),
    echo('joined', 'joined', { depends_on: ['yes', 'no'] }),
    echo('last', 'last', { depends_on: ['after_yes'] }),
  ];

  test.each([
    [true, ['yes', 'after_yes', 'left', 'joined', 'last']],
    // The inner branch is itself skipped, so it skips neither of its targets.
    [false, ['left', 'right', 'no', 'joined']],
  ])('with go %s runs %j, and gives the last output produced', async (go, ran) => {
    expect(await run(steps, { go }, { verifies: true })).toMatchObject({
      echoed: ran,
      reply: ran.at(-1),
      verified: 'verified',
    });
  });

  test('a skipped parallel step has no output', async () => {
    const skipped = [branch('route', GO, 'all'), parallel('append', echo('a'), echo('b'))];
    const { result } = await run([...skipped, echo('c', '${all.output}')], {});
    expect(result.errors[0].message).toContain('the step "all" was skipped');
  });

  test('ordering needs a number, unless a guard comes first', async () => {
    const above = { path: '${input.n}', op: 'greater_than', value: 1 };
    const { result } = await run([branch('route', { not: above }, 'a'), echo('a')], { n: '2' });
    expect(result.errors[0].message).toBe('Only numbers can be ordered, but ${input.n} is "2".');
    const guarded = { all_of: [{ path: '${input.n}', exists: true }, above] };
    expect(
      (await run([branch('route', guarded, 'a', { else: 'b' }), echo('a'), echo('b')], {})).echoed,
    ).toEqual(['b']);
  });
});

test.each([
  ['barrier', { a: [1], b: 'Said.' }],
  ['append', [[1], 'Said.']],
  ['replace', 'Said.'],
])('%s merges in the declared order', async (strategy, got) => {
  const steps = [parallel(strategy, echo('a', [1]), ask('b')), echo('later')];
  const { reply } = await run(steps, 'Hello', { ...saying('Said.'), composition: { output: 'all' } });
  expect(reply).toEqual({ got });
});

test('a reply whose field is read is parsed, and sent back if it holds no JSON', async () => {
  const steps = [parallel('barrier', ask('a'), echo('b')), echo('c', '${all.output.got.a.kind}')];
  const { reply, calls } = await run(steps, 'Hi', saying('A memo.', 'Here:\n```json\n{"kind": "memo"}\n```'));
  expect([reply, calls.length, calls[0].tools]).toEqual(['memo', 2, undefined]);
  expect((await run([ask('a')], 'Hi', saying('{"kind": "memo"}'))).reply).toBe('{"kind": "memo"}');
});

describe('an agent step', () => {
  const agent = (termination) => ask('a', { kind: 'agent', tools: ['echo'], termination });

  test('ends when its tool is called', async () => {
    const { reply, calls } = await run([agent({ tool_called: 'echo' })], 'Hi', saying(calling('filed')));
    expect([reply, calls.map(({ tools }) => tools.map(({ name }) => name))]).toEqual(['filed', [['echo']]]);
  });

  test.each([
    ['the step omits it', [], {}],
    ['the prompt omits it', ['echo'], { tools: [] }],
    ['it is blocked', ['echo'], { tool_policy: { blocklist: ['echo'] } }],
    ['no tool is allowed', ['echo'], { tool_policy: { tool_choice: 'none' } }],
  ])('warns of a tool to end on when %s', async (_, tools, prompt) => {
    const prompts = { ask: { ...packWith({}, ['ask'], ['echo']).prompts.ask, ...prompt } };
    const steps = [parallel('append', echo('b'), { ...agent({ tool_called: 'echo' }), tools })];
    const { result } = await run(steps, 'Hi', { ...saying('Done.'), pack: { prompts } });
    expect(result.warnings).toEqual([
      expect.stringMatching(/branches\W1\W+termination\.tool_called.*not offered/),
    ]);
  });

  test('is offered no tool after its last step', async () => {
    const { reply, calls } = await run(
      [agent({ max_steps: 2 })],
      'Hi',
      saying(calling(1), calling(2), 'Done.'),
    );
    expect([reply, calls.map(({ tools = [] }) => tools.length)]).toEqual(['Done.', [1, 1, 0]]);
  });
});

describe('modifiers', () => {
  test.each([
    [3, 'ok'],
    [2, 'failed'],
  ])('max_attempts %i counts every try', async (attempts, status) => {
    let tries = 0;
    const flaky = () => (++tries < 3 ? Promise.reject(new Error('Busy.')) : 'done');
    const steps = [echo('a', 'a', { modifiers: { retry: { max_attempts: attempts } } })];
    const { result } = await run(steps, 'Hi', { tools: { echo: flaky } });
    expect([result.status, tries]).toEqual([status, attempts]);
  });

  test('an eval scores a step, and does not block it', async () => {
    const evals = [
      { id: 'polite', type: 'contains', trigger: 'on_session_complete', params: { patterns: ['please'] } },
    ];
    const steps = [ask('a', { modifiers: { eval: ['polite'] } }), echo('b', '${a.output}')];
    const { result, reply } = await run(steps, 'Hi', { ...saying('No.'), pack: { evals } });
    expect(reply).toBe('No.');
    expect(result.steps.find(({ path }) => /\/a\/.*polite/.test(path)).result).toMatchObject({ score: 0 });
  });
});

describe('a turn eval that a step also names', () => {
  const evals = [
    { id: 'filed', type: 'contains', trigger: 'every_turn', params: { patterns: ['filed'] } },
    { id: 'echoed', type: 'tools_called', trigger: 'every_turn', params: { tools: ['echo'] } },
  ];
  const modifiers = { eval: ['filed', 'echoed'] };
  const agent = { kind: 'agent', tools: ['echo'], termination: { tool_called: 'echo' } };

  test.each([
    ['a reply', ask('a', { modifiers }), 'It is filed.', [1, 0]],
    ["the tool's result that a step ends on", ask('a', { ...agent, modifiers }), calling('filed'), [1, 1]],
    ['a tool step', echo('a', 'filed', { modifiers }), '', [1, 0]],
  ])('scores %s once', async (_, step, said, scores) => {
    const { result, verified } = await run([step], 'Hi', {
      ...saying(said),
      pack: { evals },
      verifies: true,
    });
    expect(evalScores(result).map(({ score }) => score)).toEqual(scores);
    expect([result.warnings, verified]).toEqual([[], 'verified']);
  });
});

describe('schemas', () => {
  test("a reply that does not fit its step's goes back to the model", async () => {
    const replies = saying({ score: 'high' }, { score: 2 });
    expect((await run([ask('a', { output_schema: 'score.json' })], 'Hi', replies)).reply).toEqual({
      score: 2,
    });
    expect((await run([ask('a', { output_schema: './list.json' })], 'Hi', saying('["x"]'))).reply).toEqual([
      'x',
    ]);
  });

  test.each([
    ['input_schema', []],
    ['output_schema', [{}]],
  ])("a composition's %s is enforced", async (key, ran) => {
    const { result, echoed } = await run(
      [echo('a', '${input}')],
      {},
      { composition: { [key]: 'score.json' } },
    );
    expect([result.errors[0].message, echoed]).toEqual([expect.stringContaining('"score.json"'), ran]);
  });

  test.each(['gone.json', '../outside.json'])('%s is not read, and warns', async (file) => {
    const { result } = await run([echo('a')], {}, { composition: { input_schema: file } });
    expect([result.status, result.warnings.join()]).toEqual([
      'ok',
      expect.stringContaining(`no schema "${file}"`),
    ]);
  });

  test('a broken one stops the run before it starts', async () => {
    const details = [{ type: 'invalid_schema', loc: ['compositions', 'main', 'steps', 0, 'output_schema'] }];
    await expect(run([ask('a', { output_schema: 'broken.json' })])).rejects.toMatchObject({ details });
  });
});

describe('a tool bound to a component', () => {
  const calc = (id, expression) => ({ id, kind: 'tool', tool: 'calc', args: { expression } });
  const basisOf = ({ steps }, id) => steps.find(({ path }) => path.endsWith(`/${id}`)).basis;

  test('gives a computed number that why traces, even beside a model', async () => {
    const steps = [
      parallel('barrier', ask('a'), calc('product', '${input.n} * 7')),
      calc('next', '${all.output.got.product.value} + 1'),
    ];
    const { result, stored, verified } = await run(steps, { n: 6 }, { ...saying('Fine.'), verifies: true });
    expect([basisOf(result, 'next'), verified]).toEqual(['computed', 'verified']);
    expect(result.answer.claims).toMatchObject([{ value: 43, basis: 'computed' }]);
    expect(JSON.stringify(await stored.why(43))).toContain('all/product');
  });

  test('gives a quoted one if a model gave its args', async () => {
    const { result } = await run([ask('a'), calc('product', '${a.output.n} * 7')], 'Hi', saying({ n: 6 }));
    expect(basisOf(result, 'product')).toBe('quoted');
    expect(result.answer.claims).toContainEqual(expect.objectContaining({ value: 42, basis: 'quoted' }));
  });
});
