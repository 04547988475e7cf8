import { afterAll, expect, test } from 'vitest';
import { traceRun } from '../../src/audit/trace/trace.ts';
import { component, each, llm, loop, memory, parallel, tool, workflow, z } from '../../src/builder.ts';
import { quoteAnswer } from '../../src/core/agents/answers/compose.ts';
import { droppedRows, warningsOf } from '../../src/core/runtime/step-facts.ts';
import { scriptedModel } from '../../src/testing.ts';
import { plan, step, testFabric } from '../support/fabric.ts';

const fabric = await testFabric({}, {}, afterAll);
const start = workflow({ name: 'w' });
const said = start.step('a', llm({ prompt: 'n', output: z.object({ n: z.number() }) }));
const known = start.step('a', () => ({ n: 3 }));
const run = (chain, replies = [{ n: 3 }], options = {}) =>
  fabric.run(chain.build(), { model: scriptedModel(replies), ...options });
const claimsOf = ({ answer }) => answer.claims.map(({ value, basis }) => [value, basis]);
const slots = (s) => Array(s.a.n).fill(0);
const until = (s) => s.input >= s.a.n;

test.each([
  [
    'an index',
    (w) =>
      w
        .step(
          'e',
          each(slots, (s) => s.index + 1),
        )
        .step('c', (s) => s.e.at(-1)),
  ],
  [
    'a length',
    (w) =>
      w
        .step(
          'e',
          each(slots, () => 1),
        )
        .step('c', (s) => s.e.length),
  ],
  [
    'a counter',
    (w) =>
      w.step(
        'e',
        loop((s) => s.index + 1, { max: 9, until }),
      ),
  ],
  [
    'a carried value',
    (w) =>
      w.step(
        'e',
        loop(
          () => 0,
          (s) => s.input + 1,
          { max: 9, until },
        ),
      ),
  ],
  [
    'a first iteration',
    (w) =>
      w.step(
        'e',
        loop(() => 3, { max: 9, until }),
      ),
  ],
  [
    'an expression',
    (w) =>
      w.step(
        'e',
        loop((s) => s.index + 1, { max: 9, until: 'input.result >= a.result.n' }),
      ),
  ],
  [
    'a group in a loop',
    (w) =>
      w
        .step(
          'e',
          loop(parallel({ k: (s) => (s.previous?.k ?? 0) + 1 }), {
            max: 9,
            until: (s) => s.input.k >= s.a.n,
          }),
        )
        .step('c', (s) => s.e.k),
  ],
])('%s has the basis of the number that bounds it', async (_, rest) => {
  expect(claimsOf(await run(rest(said)))).toEqual([[3, 'quoted']]);
  expect(claimsOf(await run(rest(known)))).toEqual([[3, 'computed']]);
});

test("a component stays computed in a loop or a map of a model's length", async () => {
  const sum = component('calc', { params: { expression: '1 + 2' } });
  const looped = await run(said.step('e', loop(sum, { max: 2, until: (s) => s.a.n > 0 })));
  expect(claimsOf(looped)).toContainEqual([3, 'computed']);
  const { steps } = await run(said.step('e', each(slots, sum)));
  expect(steps.slice(1).map(({ basis }) => basis)).toEqual(['computed', 'computed', 'computed']);
});

test.each(['2024-03-05', '1970-01-01T00:00:00.000Z', '09:30', '5/3/2024', '5 March 2024', 'March 5, 2024'])(
  '%s is one claim',
  (moment) => {
    const { claims } = quoteAnswer(`Pay 1,200.5 by ${moment}.`, 'a');
    expect(claims.map(({ value }) => value)).toEqual([1200.5, moment]);
  },
);

test("a text has its closure's basis", async () => {
  expect(claimsOf(await run(start.step('t', () => 'Due 2024-03-05')))).toEqual([['2024-03-05', 'computed']]);
  expect(claimsOf(await run(said.step('t', (s) => `Due 2024-03-0${s.a.n}`)))).toEqual([
    ['2024-03-03', 'quoted'],
  ]);
});

test("a step that only fed a loop's result is no part of the answer", async () => {
  const body = [
    step('half', 'calc', { expression: '90 / 2' }),
    step('next', 'calc', { expression: 'x + 1', values: { x: '{{half.result.value}}' } }),
  ];
  const result = await fabric.run(
    plan({ id: 'l', loop: body, until: 'next.result.value > 0', max_iterations: 2 }),
  );
  expect([...new Set(result.answer.claims.map(({ path }) => path.split('/').at(-1)))]).toEqual(['next']);
});

test("a tool's fields are not a component's caveats", async () => {
  const result = { dropped_rows: 4, warnings: ['Storm'] };
  const { steps } = await run(start.step('t', tool({ name: 't', input: z.any(), run: () => result })));
  expect([droppedRows(steps[0]), warningsOf(steps[0])]).toEqual([0, []]);
  expect([droppedRows({ result }), warningsOf({ result })]).toEqual([4, ['Storm']]);
});

test("the trace tells a gate's decision, and what was recalled and remembered", async () => {
  const gate = { after: [{ when: 'attempt == 1', then: 'retry', reason: 'too hasty' }] };
  const chain = start.step('r', llm({ prompt: 'Hi', gate, context: [memory('chat', { kind: 'window' })] }));
  const result = await run(chain, ['No.', 'Yes.'], { conversation: 'c' });
  const [{ children }] = traceRun({ ...fabric.recordOf(result), journal: fabric.recordOf(result) }, '').tree;
  expect(children.flatMap(({ text }) => text ?? [])).toEqual([
    expect.stringMatching(/^recall the conversation's .*"chat": nothing yet$/),
    expect.stringMatching(/^gate on attempt 1 \([\w-]+\): retry \(too hasty\)$/),
    expect.stringMatching(/^remember the exchange in /),
  ]);
});

test('the answer shows a reply as its schema changed it', async () => {
  const output = z.object({ cents: z.number().overwrite((n) => n * 100) });
  const result = await run(start.step('a', llm({ prompt: 'n', output })), [{ cents: 3 }]);
  expect([result.output, claimsOf(result)]).toEqual([{ cents: 300 }, [[300, 'quoted']]]);
});
