import { each, workflow } from 'heddle/builder';
import { expect, test } from 'vitest';
import { lineageOf } from '../../../src/core/runtime/lineage.ts';
import { RecentMap } from '../../../src/core/values/recent-map.ts';
import { openWorkspace } from '../../../src/fabric/workspace.ts';
import { stepAt, testFabric } from '../../support/fabric.ts';
import { tempFolder } from '../../support/files.ts';

const upTo = (length) => Array.from({ length }, (_, index) => index);

test('a step names a large group in place of its steps, and still stands on them all', async () => {
  const flow = workflow({ name: 'twice' })
    .step(
      'first',
      each(
        (s) => s.payload,
        (s) => s.item + 1,
      ),
    )
    .step(
      'second',
      each(
        (s) => s.first,
        (s) => s.item * 2,
      ),
    )
    .build();
  const { steps } = await (await testFabric()).run(flow, { payload: upTo(101) });
  expect(stepAt({ steps }, 'second[7]/iteration')).toMatchObject({ result: 16, uses: ['first'] });
  expect(lineageOf(steps, 'second[7]/iteration')).toHaveLength(101 + 1);
});

test.each([3, 300])(
  'a closure may change its copy of a list of %d, and no other sees that',
  async (length) => {
    const flow = workflow({ name: 'copies' })
      .step('changed', ({ payload }) => {
        payload.items[0].n = 'changed';
        payload.spare = ['replaced'];
        payload['__proto__'].push(1);
        return structuredClone(payload);
      })
      .step('same', (s) => s.payload)
      .build();
    const items = upTo(length).map((n) => ({ n }));
    const payload = { items, spare: items, ['__proto__']: [] };
    const result = await (await testFabric()).run(flow, { payload });
    expect(JSON.stringify(stepAt(result, 'changed').result)).toBe(
      JSON.stringify({ items: items.with(0, { n: 'changed' }), spare: ['replaced'], ['__proto__']: [1] }),
    );
    expect(JSON.stringify(result.output)).toBe(JSON.stringify(payload));
  },
);

test('each run records its own budget', async () => {
  const fabric = await testFabric();
  const recorded = [];
  for (const max_parallel of [2, 3, 3, 2])
    recorded.push(
      fabric.recordOf(await fabric.run('echo', { budget: { max_parallel } })).spec.budget.max_parallel,
    );
  expect(recorded).toEqual([2, 3, 3, 2]);
});

test('the code of unfinished runs is kept only for the latest', async () => {
  const kept = new RecentMap(2).set('a', 1).set('b', 2).set('a', 3).set('c', 4);
  expect([...kept]).toEqual([
    ['a', 3],
    ['c', 4],
  ]);
  const { unfinished } = await openWorkspace({ cwd: tempFolder({}), env: {} });
  for (const id of upTo(1001)) unfinished.set(String(id), { functions: {}, tools: {} });
  expect([unfinished.size, unfinished.has('0'), unfinished.has('1000')]).toEqual([1000, false, true]);
});

test('all the items of a long list are under way before any has to end', async () => {
  const waiting = [];
  const meet = (s) =>
    new Promise((end) => waiting.push(() => end(s.item)) === 100 && waiting.forEach((one) => one()));
  const flow = workflow({ name: 'meeting' })
    .step('all', each(upTo(100), meet))
    .build();
  expect((await (await testFabric()).run(flow)).output).toEqual(upTo(100));
});
