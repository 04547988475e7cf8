import { expect, test } from 'vitest';
import * as root from '../../src/index.ts';
import { plan, SALES, step, testFabric } from '../support/fabric.ts';
import { tempFolder } from '../support/files.ts';

test('the package root exports these values and no others', () => {
  expect(Object.keys(root).sort()).toEqual([
    'FabricError',
    'compileExpression',
    'loadFabric',
    'narrativeRecorder',
    'nearNames',
    'openRun',
    'runEvents',
    'streamRun',
    'suggest',
    'usageRecorder',
  ]);
});

test.each(['sales.csv', { path: 'sales.csv' }, { bytes: Buffer.from(SALES), name: 'sales.csv' }])(
  'a table is given in way %#',
  async (sales) => {
    const fabric = await root.loadFabric({ cwd: tempFolder({ 'sales.csv': SALES }) });
    const events = [];
    const result = await fabric.run('preview', {
      inputs: { sales },
      onEvent: ({ type }) => events.push(type),
    });
    expect(result.inputs).toMatchObject([{ name: 'sales', file: 'sales.csv', rows: 6, columns: 2 }]);
    expect(events).toEqual(['run_started', 'input_started', 'step_started', 'step_finished', 'run_finished']);
  },
);

test.each([
  ['file_not_found', 'preview', { inputs: { data: 'sale.csv' } }],
  ['extra_forbidden', 'preview', { inputs: { data: { path: 'sales.csv', delimiter: ';' } } }],
  ['wrong_artifact_type', 'preview', { inputs: { data: [{ x: 1 }] } }],
  ['unknown_component', 'previw', {}],
  ['value_error', 'echo', { asOf: '2026-02-30' }],
  ['greater_than_equal', 'echo', { budget: { max_parallel: 0 } }],
])('%s: no run starts for %s with %j', async (type, target, options) => {
  await expect((await testFabric()).run(target, options)).rejects.toMatchObject({
    category: 'usage',
    details: [{ type }],
  });
});

test('a cancelled run ends in a result and a closed journal', async () => {
  const fabric = await testFabric();
  const controller = new AbortController();
  const onEvent = ({ type }) => type === 'step_started' && setImmediate(() => controller.abort());
  const result = await fabric.run(plan(step('slow', 'echo', { ms: 600_000 })), {
    signal: controller.signal,
    onEvent,
  });
  expect([result.status, fabric.recordOf(result).end.outcome.status]).toEqual(['cancelled', 'cancelled']);
});
