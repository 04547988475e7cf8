import { llm, workflow, z } from 'heddle/builder';
import { scriptedModel } from 'heddle/testing';
import { expect, test } from 'vitest';
import { streamRun } from '../../src/index.ts';
import { testFabric } from '../support/fabric.ts';

const flowOf = (gate) =>
  workflow({ name: 'greet', payload: z.object({ banned: z.string() }) })
    .step('say', llm({ model: 'big', prompt: 'Hi.', gate }))
    .build();

test('a function sees the call and the state, and the draft that it refuses is dropped', async () => {
  const when = ({ reply }, { payload }) => reply.text.includes(payload.banned);
  const flow = flowOf({ after: [{ when, then: 'fallback' }], fallback: ['small'] });
  const options = { payload: { banned: 'Oi' }, model: scriptedModel(['Oi.', 'Hello.']) };
  const fabric = await testFabric();
  const run = streamRun((onEvent) => fabric.run(flow, { ...options, onEvent }));
  const seen = [];
  for await (const event of run) if (/token|draft|gate/.test(event.type)) seen.push(event.text ?? event.type);
  expect(seen).toEqual(['Oi.', 'draft_dropped', 'gate_decided', 'Hello.']);
  expect((await run.result).output).toBe('Hello.');
});

test.each([
  [{ before: [{ when: 'attempt > 1', then: 'retry' }] }, 'gate.before.0.then'],
  [{ after: [{ when: 'atempt > 1', then: 'fail' }] }, 'gate.after.0.when'],
  [{ after: [{ when: 'attempt > 1', then: 'fallback' }] }, 'gate.after.0'],
  [{ breaker: { failures: 0, cooldownMs: 1 } }, 'gate.breaker.failures'],
])('%j is refused at %s', (gate, loc) => {
  const details = [
    expect.objectContaining({ loc: expect.toSatisfy((keys) => keys.join('.').endsWith(loc)) }),
  ];
  expect(() => flowOf(gate)).toThrow(expect.objectContaining({ details }));
});
