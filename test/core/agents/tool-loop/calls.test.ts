import { expect, test, vi } from 'vitest';
import { scriptedModel, scriptedReply, scriptedServer } from '../../../../src/testing.ts';
import { problems, statuses, stepAt } from '../../../support/fabric.ts';
import {
  calls,
  claimsOf,
  component,
  errorTypes,
  fn,
  MEAN,
  resultsIn,
  runTask,
  sharedFabric,
} from './support.ts';

const fabric = sharedFabric({ 'fabric.md': '---\nroot: analyst\nbudget: {max_tool_calls: 4}\n---\n' });
const tools = { stock: () => ({ left: 7 }) };
const task = { tools: [fn('stock')] };

test("a function's number is quoted, and so is whatever is worked out from typed arguments", async () => {
  const twice = fn('twice', { node: { kind: 'value', id: 'twice', value: { call: 'twice' } } });
  const onEvent = vi.fn();
  const { result } = await runTask(
    fabric,
    { tools: [fn('stock'), twice] },
    [calls(['stock'], ['twice', { x: 21 }]), 'Left: {{stock_1.result.left}}. Also {{twice_1.result}}.'],
    { tools, functions: { twice: ({ input }) => 2 * input.x }, onEvent },
  );

  expect(claimsOf(result)).toEqual([
    [7, 'quoted', 'm/stock_1'],
    [42, 'quoted', 'm/twice_1'],
  ]);
  expect(onEvent).toHaveBeenCalledWith(
    expect.objectContaining({ type: 'tool_called', path: 'm/twice_1', args: { x: 21 } }),
  );
});

test('a function is handed the value behind a reference', async () => {
  const send = vi.fn(() => 'sent');
  const parameters = { type: 'object', properties: { mean: { type: 'number' } } };
  await runTask(
    fabric,
    { tools: [component('aggregate'), fn('send', { parameters })] },
    [
      calls(['aggregate', MEAN]),
      calls(['send', { mean: '{{aggregate_1.result.values.mean}}', note: '{{name}}' }]),
      'Done.',
    ],
    { tools: { send } },
  );

  expect(send.mock.calls[0][0]).toEqual({ mean: 11.5, note: '{{name}}' });
});

test('a reference is filled in inside a text, and may name a fact', async () => {
  const send = vi.fn(() => 'sent');
  const fact = { id: 'plan', flavour: 'fact', slot: 'system', trigger: { on: 'always' }, cache: false };
  const text =
    'Order {{stock_1.result.id}} of {{plan.result.name}}: {{plan.result.price | round:1}} {{name}}';
  const { result, told } = await runTask(
    fabric,
    {
      tools: [fn('stock'), fn('send')],
      injections: [{ ...fact, content: { value: { name: 'a_*b', price: 12.345 } } }],
    },
    [
      calls(['stock']),
      calls(
        ['send', { text, price: '{{plan.result.price}}' }],
        ['send', { text: 'It is {{plan.result.prize}}.' }],
        ['send', { text: 'It is {{plan.result.price | rond}}.' }],
        ['send', { text: 'It is {{plan.result.price}.' }],
      ),
      'Done.',
    ],
    { tools: { send, stock: () => ({ id: 12345678 }) } },
  );

  expect(send.mock.calls.map(([args]) => args)).toEqual([
    { text: 'Order 12345678 of a_*b: 12.3 {{name}}', price: 12.345 },
  ]);
  expect(told.slice(2).map((said) => said.slice(0, 6))).toEqual(['Error:', 'Error:', 'Error:']);
  expect(stepAt(result, 'm/send_1').uses).toEqual(['m/stock_1', 'm/plan']);
});

test('ten times the rounds take about ten times the journal, which gives back each request whole', async () => {
  const loop = async (rounds) => {
    const script = [...Array.from({ length: rounds }, (_, n) => calls(['stock', { n }])), 'Done.'];
    const budget = { max_tool_calls: rounds, max_llm_calls: rounds + 1, max_tokens: 1e9 };
    const ran = await runTask(fabric, { ...task, max_rounds: rounds }, script, { tools, budget });
    return { ...ran, journal: fabric.journalOf(ran.result) };
  };
  const [short, long] = [await loop(4), await loop(40)];
  const recorded = long.journal.entries.filter(({ kind }) => kind === 'model');

  expect(long.journal.size).toBeLessThan(12 * short.journal.size);
  expect(recorded.map(({ request }) => request)).toEqual(long.sent);
  expect(await fabric.verify(long.result, { program: long.program })).toMatchObject({ ok: true });
});

test("a round's calls run side by side, and are named by position", async () => {
  let release;
  const released = new Promise((done) => (release = done));
  const wait = ({ first }) => (first ? released.then(() => 'slow') : (release(), 'fast'));
  const script = [calls(['wait', { first: true }, 'zzz'], ['wait', {}, 'aaa']), 'Done.'];
  const { result, sent } = await runTask(fabric, { tools: [fn('wait')] }, script, { tools: { wait } });

  expect([stepAt(result, 'm/wait_1').result, stepAt(result, 'm/wait_2').result]).toEqual(['slow', 'fast']);
  expect(sent[1].messages.flatMap((message) => message.tool_call_id ?? [])).toEqual(['zzz', 'aaa']);
});

test("each faulty call gets its own result, and the round's sound ones still run", async () => {
  const strict = fn('strict', { parameters: { type: 'object', properties: { n: { type: 'number' } } } });
  const fail = () => {
    throw new Error('It broke.');
  };
  const { result, sent, told } = await runTask(
    fabric,
    { tools: [fn('stock'), strict, fn('fail')], max_calls_per_round: 8 },
    [
      calls(
        ['stock', '', 'same'],
        ['stock', {}, 'same'],
        ['stock', '{"a":'],
        ['stock', '[]'],
        ['stok'],
        ['strict', { n: 'x' }],
        ['fail'],
        ['stock', `${'{"a":'.repeat(500)}1${'}'.repeat(500)}`],
        ['stock'],
      ),
      'Done.',
    ],
    { tools: { ...tools, fail, strict: fail } },
  );

  expect(errorTypes(told)).toEqual([
    'ok',
    'duplicate_id',
    'json_decode',
    'dict_type',
    'unknown_tool',
    'float_type',
    'code_error',
    'too_deep',
    'too_many_calls',
  ]);
  expect(result.status).toBe('ok');
  const echoed = sent[1].messages.find(({ role }) => role === 'assistant').tool_calls;
  expect(new Set(echoed.map(({ id }) => id)).size).toBe(9);
  for (const { id } of echoed.slice(1)) expect(id).toMatch(/^[a-zA-Z0-9]{9}$/);
  for (const call of echoed) expect(JSON.parse(call.arguments)).toBeTypeOf('object');
});

test.each([
  ['text', 'word '.repeat(100_000)],
  ['list', Array.from({ length: 20_000 }, (_, index) => ({ index }))],
])('a huge %s is cut, and said to be', async (_, huge) => {
  const { told } = await runTask(fabric, task, [calls(['stock']), 'Done.'], { tools: { stock: () => huge } });

  expect(told[0].length).toBeLessThan(13_000);
  expect(told[0]).toContain('cut short');
});

test('when rounds are spent, one last reply is asked for without tools', async () => {
  const { result, sent } = await runTask(fabric, { ...task, max_rounds: 1 }, [calls(['stock']), 'Done.'], {
    tools,
  });

  expect(sent.map((request) => 'tools' in request)).toEqual([true, false]);
  expect(result.output).toBe('Done.');
});

test.each([
  [{ max_rounds: 2 }, 3, 'too_many_rounds at m.max_rounds'],
  [{}, 4, 'no_progress at m'],
])('a model that calls for ever under %j is stopped', async (limits, replies, problem) => {
  const { result, sent } = await runTask(fabric, { ...task, ...limits }, () => calls(['stock']), { tools });

  expect(sent).toHaveLength(replies);
  expect(problems(result)).toEqual([problem]);
});

test('a call that is repeated while its result changes is no fault', async () => {
  let polls = 0;
  const poll = calls(['stock']);
  const { result } = await runTask(fabric, task, [poll, poll, poll, poll, 'Done.'], {
    tools: { stock: () => ++polls },
  });

  expect([result.status, polls]).toEqual(['ok', 4]);
});

test('components and functions each count once against max_tool_calls, which ends the task', async () => {
  const both = { tools: [component('aggregate'), fn('stock')] };
  const four = calls(['aggregate', MEAN], ['stock'], ['aggregate', MEAN], ['stock']);
  const within = await runTask(fabric, both, [four, 'Done.'], { tools });
  const beyond = await runTask(fabric, both, [four, calls(['aggregate', MEAN])], { tools });

  expect(within.result.status).toBe('ok');
  expect(problems(beyond.result)).toEqual(['budget_exceeded at m.budget.max_tool_calls']);
  expect(statuses(beyond.result)).not.toHaveProperty('m/aggregate_3');
});

test.each([
  [true, 1, 'ok'],
  [{ approved: false, reason: 'Too dear.' }, 0, 'not_approved'],
])('an approval pauses, and the answer %j redoes no other call', async (answer, paid, type) => {
  const code = { stock: vi.fn(() => 7), pay: vi.fn(() => 'paid') };
  const asking = { tools: [fn('pay', { approval: true }), fn('stock')] };
  const { result, program } = await runTask(fabric, asking, [calls(['pay', { to: 'Ann' }], ['stock'])], {
    tools: code,
  });
  expect(result).toMatchObject({
    status: 'paused',
    pending: [{ details: { tool: 'pay', args: { to: 'Ann' } } }],
  });

  const model = scriptedModel(['Done.']);
  const resumed = await fabric.resume(result.run_id, { answer, program, model });

  expect(resumed.status).toBe('ok');
  expect([code.stock.mock.calls.length, code.pay.mock.calls.length]).toEqual([1, paid]);
  expect(errorTypes(resultsIn(model.calls[0]))).toEqual([type, 'ok']);
});

test('stop_on ends the loop with the result of that call', async () => {
  const stopping = { tools: [component('aggregate')], stop_on: ['aggregate'] };
  const { result } = await runTask(fabric, stopping, [calls(['aggregate', {}]), calls(['aggregate', MEAN])]);

  expect(result.output).toMatchObject({ values: { mean: 11.5 } });
  expect(claimsOf(result)).toContainEqual([11.5, 'computed', 'm/aggregate_2']);
});

test.each([
  ['Handing over.', 'Handing over.'],
  ['There are 99.', ''],
])(
  'report_calls lists the calls, and keeps %j beside them only if it is grounded',
  async (content, reply) => {
    const last = scriptedReply({
      content,
      tool_calls: [
        { name: 'stock', arguments: { of: 'tea' } },
        { name: 'nothing', arguments: {} },
      ],
    });
    const { result } = await runTask(fabric, { ...task, stop_on: ['stock'], report_calls: true }, [last], {
      tools,
    });

    expect(result.output).toEqual({
      reply,
      calls: [{ tool: 'stock', args: { of: 'tea' }, result: { left: 7 } }],
    });
  },
);

test('tool_choice "required" holds until a call has succeeded, and "none" offers nothing', async () => {
  const required = await runTask(
    fabric,
    { ...task, tool_choice: 'required' },
    ['No.', calls(['stock']), 'Done.'],
    { tools },
  );
  const none = await runTask(fabric, { ...task, tool_choice: 'none' }, [calls(['stock']), 'Done.'], {
    tools,
  });

  expect(required.sent.map((request) => request.tool_choice)).toEqual(['required', 'required', undefined]);
  expect(none.sent[0].tools).toBeUndefined();
  expect(errorTypes(none.told)).toEqual(['unknown_tool']);
});

test("a skill's tool cannot be called until the skill has been read", async () => {
  const skill = {
    id: 'shop',
    flavour: 'skill',
    description: 'Stock.',
    slot: 'system',
    trigger: { on: 'read_skill' },
    cache: false,
  };
  const injections = [{ ...skill, content: { value: 'Mind the shelf.' }, tools: [fn('stock')] }];
  const script = [calls(['read_skill', { name: 'shop' }], ['stock']), calls(['stock']), 'Done.'];
  const { sent, told } = await runTask(fabric, { injections }, script, { tools });

  expect(sent.slice(0, 2).map((request) => request.tools.map(({ name }) => name))).toEqual([
    ['read_skill'],
    ['read_skill', 'stock'],
  ]);
  expect(sent.map((request) => JSON.stringify(request).includes('Mind the shelf.'))).toEqual([
    false,
    true,
    true,
  ]);
  expect(errorTypes(told)).toEqual(['ok', 'unknown_tool', 'ok']);
});

test('over HTTP, two streamed calls at index 0 are both made, and their ids go back unchanged', async () => {
  const chunk = (id) => ({
    choices: [{ delta: { tool_calls: [{ index: 0, id, function: { name: 'stock', arguments: '{}' } }] } }],
  });
  const chunks = [
    chunk('call_A'),
    chunk('call_B'),
    { choices: [{ delta: {}, finish_reason: 'tool_calls' }] },
  ];
  const server = await scriptedServer([scriptedReply({ chunks }), 'Done.']);
  try {
    const { result } = await runTask(await fabric.at(server.url), task, [], { tools, model: undefined });

    expect(statuses(result)).toEqual({ m: 'ok', 'm/stock_1': 'ok', 'm/stock_2': 'ok' });
    expect(server.calls[1].body.messages.flatMap((message) => message.tool_call_id ?? [])).toEqual([
      'call_A',
      'call_B',
    ]);
  } finally {
    await server.close();
  }
});
