import { expect, test, vi } from 'vitest';
import { effectsOf } from '../../../../src/audit/record/effects.ts';
import { plan, problems, step, testFabric } from '../../../support/fabric.ts';

vi.setConfig({ testTimeout: 30_000 });

const chartOf = (data, params) => step('picture', 'chart', params, { inputs: { data } });

async function run(steps, data = 'sales.csv', files = {}) {
  const fabric = await testFabric(files);
  const result = await fabric.run(plan(...steps), { inputs: { data: `${fabric.cwd}/${data}` } });
  const views = effectsOf({ journal: fabric.recordOf(result) }, 'view');
  return { ...result, viewed: views.map(({ outcome }) => outcome.value.kind) };
}

test('a summary that feeds only a chart is still shown', async () => {
  const totals = step('totals', 'aggregate', { by: ['group'], measures: { total: 'sum(amount)' } });
  const { answer, warnings, viewed } = await run([
    totals,
    chartOf('totals.data', { kind: 'bar', x: 'group', y: 'total' }),
  ]);
  // 1 + 2 + 6 and 10 + 20 + 30.
  expect(answer.claims.map(({ value }) => value)).toEqual(expect.arrayContaining([9, 60]));
  expect(answer.text).toMatch(/Drew a bar chart of .*total.* by .*group.*\.$/m);
  expect(answer.text).not.toContain('heddle');
  expect(viewed).toEqual(['table', 'image']);
  expect(warnings).toEqual([]);
});

test('rows that feed only a chart are not', async () => {
  const some = step('some', 'filter', { where: 'amount > 5' });
  const { answer, viewed, warnings } = await run([
    some,
    chartOf('some.data', { kind: 'histogram', x: 'amount' }),
  ]);
  expect(answer.claims.map(({ value }) => value)).toEqual([6, 30, 15]);
  expect(viewed).toEqual(['image']);
  expect(warnings).toEqual([]);
});

test('a forecast is drawn from the table of time_series', async () => {
  const rows = Array.from({ length: 20 }, (_, index) => `${2000 + index},${index + (index % 3)}`);
  const series = step('series', 'time_series', {
    time_col: 'year',
    value_col: 'v',
    method: 'ses',
    horizon: 3,
  });
  const result = await run([series, chartOf('series.forecast', { kind: 'forecast' })], 'years.csv', {
    'years.csv': `year,v\n${rows.join('\n')}\n`,
  });
  expect(result.steps.at(-1).result).toMatchObject({ n_actual: 20, n_forecast: 3 });
});

test('every fault in the params is found before anything runs', async () => {
  const faulty = await run([chartOf('$inputs.data', { kind: 'line', x: 'grup', y: 'group', fit: true })]);
  expect(problems(faulty)).toEqual([
    'extra_forbidden at steps.0.params.fit',
    'column_not_found at steps.0.params.x',
    'wrong_dtype at steps.0.params.y',
  ]);
  const unfit = await run([chartOf('$inputs.data', { kind: 'forecast' })]);
  expect(problems(unfit)).toEqual(['column_not_found at steps.0.inputs.data']);
});
