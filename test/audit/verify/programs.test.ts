import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { orders, program } from '../../fabric/programs/orders.ts';
import { project } from './records.ts';

test('functions are called again, tools are not, and each forgery is found', async () => {
  const p = await project();
  const charged = [];
  const flow = orders({ charged });
  const { run_id: id } = await p.fabric.run(flow, { payload: 10 });
  await p.fabric.resume(id, { answer: 1 });
  await p.fabric.resume(id, { answer: true });
  expect(await p.verify(id, { program: flow })).toMatchObject({
    ok: true,
    checked: { functions: 2, tool_calls: 1, answers: 2 },
  });
  expect(charged).toEqual([21]);

  const honest = readFileSync(p.journalFile(id));
  const forgeries = {
    'twice:evaluate.value': ({ effect }) => (effect('twice:evaluate').outcome.value.value = 99),
    'twice:evaluate.used': ({ effect }) => (effect('twice:evaluate').outcome.value.used = []),
    'twice:evaluate': ({ effect }) =>
      (effect('twice:evaluate').outcome = { error: { category: 'cancelled', message: '', details: [] } }),
    'pay:tool.request.args': ({ effect }) => (effect('pay:tool').request.args = 99),
    'tip:person.request.text': ({ effect }) => (effect('tip:person').request.text = 'Any discount?'),
    'tip:person': ({ effect }) => (effect('tip:person').outcome.value = 'one'),
    'outcome.output.amount': ({ outcome }) => (outcome.output.amount = 99),
    'request.target': ({ start }) => delete start.request.target.tree.root.nodes[2].approval,
  };
  for (const [place, change] of Object.entries(forgeries)) {
    writeFileSync(p.journalFile(id), honest);
    p.forge(id, (record) => {
      change(record);
      // Another release may word things otherwise, which must excuse none of these.
      record.start.versions.heddle = '0.0.0-other';
    });
    const { status, problem } = await p.verify(id, { program: flow });
    expect([status, problem?.loc.join('.')]).toEqual(['different', expect.stringContaining(place)]);
  }
});

test('a function that is not pure fails, with the advice to make it a tool, and one that throws verifies', async () => {
  const p = await project();
  const calling = (f) =>
    program('p', [{ kind: 'value', id: 'v', value: { call: 'f' } }], { functions: { f } });
  let clock = Date.now();
  const impure = calling(() => clock++);
  await p.fabric.run(impure);
  expect(await p.verify('last', { program: impure })).toMatchObject({
    status: 'different',
    problem: { hint: expect.stringContaining('belongs in a tool') },
  });

  const broken = calling(({ payload }) => payload.absent.field);
  expect((await p.fabric.run(broken, { payload: {} })).status).toBe('failed');
  expect((await p.verify('last', { program: broken })).status).toBe('verified');
});
