import { expect, test } from 'vitest';
import { diffRuns } from '../../src/audit/diff/diff.ts';
import { gatherReport } from '../../src/audit/report/gather/report.ts';
import { listRuns } from '../../src/audit/runs/list.ts';
import { saveRun } from '../../src/audit/save/save.ts';
import { foldIterations } from '../../src/audit/trace/fold.ts';
import { traceRun } from '../../src/audit/trace/trace.ts';
import { explainNumber } from '../../src/audit/why/why.ts';
import { each, workflow } from '../../src/builder.ts';
import { styleOf } from '../../src/cli/output/style.ts';
import { renderTrace } from '../../src/cli/output/trace.ts';
import { plan, SALES, skill, step } from '../support/fabric.ts';
import { approval, BY_GROUP, nested, order, studio } from './programs.ts';

function traced(record, { home }) {
  const trace = traceRun(record, home);
  return renderTrace(
    { ...trace, tree: foldIterations(trace.tree) },
    { ...styleOf(process.stdout), width: 200 },
  );
}
const whyOf = (record, query) => explainNumber(record, query).matches[0];
const pathsBehind = (record, query) => whyOf(record, query).steps.map(({ path }) => path);
const causesOf = (a, b) => diffRuns(a, b).differences.map(({ kind, at }) => `${kind} at ${at}`);
const boxesOf = (record) =>
  gatherReport(record).graph.nodes.map(({ title, detail }) => `${title}: ${detail}`);

test('a number is followed through closures, a map and a loop, alike in why and in the report', async () => {
  const { run } = studio();
  const record = await run(nested(), { payload: { sizes: [1, 2, 3] } });
  const squares = [0, 1, 2].map((index) => `squares[${index}]/iteration`);
  const doubled = [0, 1].map((index) => `route/large/grown[${index}]/iteration`);
  const behind = ['sizes', ...squares, 'total', ...doubled, 'route/large/half', 'summary'];
  expect(pathsBehind(record, '56')).toEqual(behind);
  expect(pathsBehind(record, 'squares[1].result')).toEqual(['sizes', squares[1]]);
  const { answer, steps, graph } = gatherReport(record);
  expect(answer.claims[0].lineage.map((id) => steps.find((one) => one.id === id).path)).toEqual(behind);
  expect(graph.groups.map(({ title }) => title)).toContain('grown · loop');

  expect(causesOf(record, await run(nested(), { payload: { sizes: [1, 2, 4] } }))).toEqual([
    'data at payload',
  ]);
  const tripled = await run(
    nested(({ input }) => input * 3),
    { payload: { sizes: [1, 2, 3] } },
  );
  expect(causesOf(record, tripled)).toEqual([`code at ${doubled[0]}`]);
});

test('a long map stays short in the method, the trace and the graph, and keeps its failure', async () => {
  const office = studio();
  const half = ({ item }) => {
    if (item === 100) throw new Error('Not this one.');
    return item / 2;
  };
  const halves = workflow({ name: 'halves' })
    .step(
      'all',
      each(({ payload }) => payload, half, { tolerant: true }),
    )
    .build();
  const record = await office.run(halves, { payload: Array.from({ length: 200 }, (_, index) => index) });
  expect(record.outcome.method).toEqual(["all[*]: the workflow's own code, 200 times, 1 failed."]);
  // The first three, the one that failed and the last are shown.
  expect(traced(record, office)).toMatch(/\[100\] · failed[^]*\[199\][^]*195 other iterations/);
  expect(boxesOf(record)).toEqual(['all[*]: value · × 200 · 1 failed']);
});

test('a rollback shows each retry, and its compensations in the order in which they ran', async () => {
  const office = studio();
  const record = await office.run(order);
  expect(traced(record, office)).toMatch(
    /reserve · rolled back[^]*call ship · failed[^]*wait[^]*undo charge: .* failed[^]*undo reserve: .* ok/,
  );
  expect(record.outcome.method[0]).toBe('reserve: the tool reserve, later rolled back.');
  expect(pathsBehind(record, 'reserve.result')).toEqual(['reserve']);
  expect(boxesOf(record)).toContain('charge/undo: compensation · failed');
  await expect(saveRun(record, 'again', office)).rejects.toThrow('the workflow "order"');
});

test('a paused run shows what was answered, and what it waits for', async () => {
  const office = studio();
  const first = await office.run(approval);
  const record = await office.resume(first, { answer: 12, program: approval });
  const question = 'May the tool "pay" be called?';
  expect(traced(record, office)).toMatch(/How much\? · answered.*\s+Answer: 12[^]*pay · paused[^]*waiting/);
  expect(listRuns(office.home, 1).runs).toMatchObject([{ workflow: 'refunds', waiting_for: [question] }]);
  expect(gatherReport(record).pending).toMatchObject([{ text: question }]);
  expect(boxesOf(record)).toContain('pay: waits for a person');
  expect(whyOf(record, 'amount.result').origin).toContain('a person gave it');
});

test("an agent's injections, tool calls, fallback and passages can all be followed", async () => {
  const office = studio();
  const record = await office.runSupport();
  const trace = traced(record, office);
  for (const line of [
    /search the tenant's documents "policies"[^]*refunds\.md part 1/,
    /round 1\n.*steering tone, always: 9 characters in the system text/,
    /round 2\n.*skill shop, through read_skill: the tool price/,
    /round 3\n.*instruction naming, on the return of a tool \(price\)/,
    /Calls price with \{"item":"kettle"\}/,
    /Told: Error: No tool "prize"/,
    /call 3: .* rejected.*\n.*Fell back to spare/,
  ])
    expect(trace).toMatch(line);
  expect(whyOf(record, '42')).toMatchObject({
    steps: [{ path: 'helper/price_1', params: { item: 'kettle' }, result: { euros: 42 } }],
    assumptions: [{ text: 'A model chose the arguments of price_1.' }],
  });
  expect(whyOf(record, '14').origin).toContain('part 1 of refunds.md');
  expect(causesOf(record, await office.runSupport(50))).toEqual(['data at helper/price_1']);
});

test("a pipeline's groups are named, and one iteration stands on no other", async () => {
  const office = studio({
    'fabric.md': '---\nroot: analyst\n---\n',
    'sales.csv': SALES,
    ...skill('by_group', BY_GROUP),
  });
  const record = await office.run('by_group', { inputs: { sales: 'sales.csv' } });
  expect(traced(record, office)).toContain('map each');
  // Group b holds 10, 20 and 30.
  expect(pathsBehind(record, '60')).toEqual(
    ['name', 'do/rows', 'do/sum'].map((id) => `by_group/each[1]/${id}`),
  );
  expect(boxesOf(record)).toContain('sum: aggregate · × 2');

  const retried = await office.run(
    plan(step('sum', 'calc', { expression: '1 + 1' }, { retry: { attempts: 2 } })),
  );
  await expect(saveRun(retried, 'again', office)).rejects.toThrow('a policy for failures');
});

test('a prompt step is explained, compared and saved', async () => {
  const guess = skill(
    'guess',
    { runtime: 'prompt', outputs: { price: { type: 'number' } } },
    { body: '## Instructions\nPrice?' },
  );
  const office = studio({ 'fabric.md': '---\nroot: analyst\n---\n', ...guess });
  const twice = step('twice', 'calc', {
    expression: 'x * 2',
    values: { x: '{{said.result.outputs.price}}' },
  });
  const run = (target, price) =>
    office.run(target, { instruction: `The price is ${price}.`, script: [{ price }] });
  const record = await run(plan(step('said', 'guess'), twice), 21);
  expect(whyOf(record, '42')).toMatchObject({
    basis: 'quoted',
    steps: [{ path: 'said' }, { path: 'twice' }],
  });
  expect(whyOf(record, '21').origin).toContain('a model said it, in said');

  const { changes, cause } = diffRuns(record, await run(plan(step('said', 'guess'), twice), 25));
  expect(changes.map(({ name, change }) => [name, change])).toEqual([
    ['said', 4],
    ['value', 8],
  ]);
  expect(cause.text).toBe('The model gave said another reply.');

  expect((await saveRun(record, 'doubled', office)).warnings.join()).toContain('still needs a model');
  const again = await studio({}, office.cwd).run('doubled', {
    instruction: 'The price is 5.',
    script: [{ price: 5 }],
  });
  expect(again.outcome.steps.at(-1).result.value).toBe(10);
});
