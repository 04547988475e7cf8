import fc from 'fast-check';
import { table } from 'heddle/table';
import { expect, test } from 'vitest';
import * as aggregate from '../../../../domains/table/skills/aggregate/compute.ts';
import { predict, run } from '../skills/harness.ts';
import { dates } from './helpers.ts';

const sample = { x: [2, 4, 4, 4, 5, 5, 7, 19], y: [1, 3, 2, 5, 4, 8, 6, 9] };

async function measure(expression, lists = sample) {
  const { result } = await run(aggregate, { by: [], measures: { m: expression } }, table(lists));
  return { value: result.values.m, warnings: result.warnings, dropped: result.dropped_rows };
}

// R 4.2: IQR(x), cor(x, y), moments of x - mean(x), and Excel's formulas for SKEW and KURT.
test.each([
  ['iqr(x)', 1.5],
  ['corr(x, y)', 0.7365186711727469],
  ['skewness(x)', 1.9656164528633269],
  ['kurtosis(x)', 2.3939171236361583],
  ['skewness(x, "adjusted")', 2.4515544401401526],
  ['kurtosis(x, "adjusted")', 6.427225959635926],
  ['variance_pop(x)', 24.9375],
  ['sd_pop(x)', Math.sqrt(24.9375)],
  ['mode(x)', 4],
  ['max_by(y, x)', 9],
  ['min_by(x, y)', 2],
])('%s is %d', async (expression, value) => {
  expect(await measure(expression)).toEqual({ value: expect.closeTo(value, 13), warnings: [], dropped: 0 });
});

test.each([
  ['mode(g)', 'a', 'tie'],
  ['max_by(g, x)', 'b', 'tie'],
  ['skewness(x)', null, 'all the same'],
  ['corr(x, x)', null, 'all the same'],
  ['kurtosis(x, "adjusted")', null, 'too few'],
])('%s of two tied rows is %j, with a warning', async (expression, value, warning) => {
  expect(await measure(expression, { g: ['b', 'a'], x: [0.1, 0.1] })).toMatchObject({
    value,
    warnings: [expect.stringContaining(warning)],
  });
});

test('rows that a condition leaves out are not missing, but missing values still are', async () => {
  const lists = { g: ['a', 'a', 'b', 'b'], x: [1, 3, 4, null] };
  expect(await measure('sum(g == "a" ? x : null)', lists)).toEqual({ value: 4, warnings: [], dropped: 0 });
  expect(await measure('sum(g == "b" ? x : null)', lists)).toEqual({ value: 4, warnings: [], dropped: 1 });
  expect(await measure('sum(g == "a" ? x : null) / sum(x)', lists)).toMatchObject({
    value: 0.5,
    warnings: [],
  });
  expect((await measure('sum(1 / (x - 1) > 0 ? x : null)', lists)).warnings).toEqual([
    expect.stringContaining('gives a missing value'),
  ]);
});

test('a period is a key, named for its unit', async () => {
  const params = { by: ['period(day, "quarter")'], measures: { n: 'count()' } };
  const { result, data } = await run(aggregate, params);
  expect(Object.keys(result.groups)).toEqual(['2025-Q1', '2025-Q3', '2026-Q1', '2026-Q3']);
  expect(data.keys).toEqual(['quarter']);
  expect(predict(aggregate, params).outputs.data.columns[0]).toEqual({ name: 'quarter', type: 'text' });
});

test.each([
  ['period(amount, "month")', 'wrong_dtype'],
  ['period(dya, "month")', 'column_not_found'],
  ['year("2024-01-01")', 'value_error'],
  ['lower(region)', 'column_not_found'],
])('the key %s is refused as %s', (key, type) => {
  const { problems } = predict(aggregate, { by: [key], measures: { n: 'count()' } });
  expect(problems).toMatchObject([{ loc: ['params', 'by', 0], type }]);
});

test.each([
  [
    'period(d, "month")',
    ['2024-01-01', '2024-02-10', '2024-03-14'],
    ['ends on 2024-03-14, partway through 2024-03'],
  ],
  [
    'start_of(d, "month")',
    ['2024-01-20', '2024-02-29T09:00Z'],
    ['starts on 2024-01-20, partway through 2024-01'],
  ],
  ['period(d, "month")', ['2024-01-01', '2024-02-01', '2024-03-01'], []],
  ['period(d, "quarter")', ['2024-01-31', '2024-02-29', '2024-03-31'], []],
  ['period(d, "quarter")', ['2024-01-01', '2024-03-01', '2024-04-01'], ['partway through 2024-Q2']],
  ['year(d)', ['2023-01-01', '2023-04-01', '2024-10-01'], []],
  ['month(d)', ['2023-01-01', '2024-02-01'], ['different years']],
  ['weekday(d)', ['2024-01-10', '2024-01-13'], []],
])('grouping by %s of %j warns of %j', async (key, days, warnings) => {
  const { result } = await run(
    aggregate,
    { by: [key], measures: { n: 'count()' } },
    table({ d: dates(...days) }),
  );
  expect(result.warnings).toEqual(warnings.map((warning) => expect.stringContaining(warning)));
});

test('a period that an earlier step made is recognised too', async () => {
  const data = table({ d: dates('2024-01-01', '2024-02-10'), m: ['2024-01', '2024-02'] });
  const { result } = await run(aggregate, { by: ['m'], measures: { n: 'count()' } }, data);
  expect(result.warnings).toEqual([expect.stringContaining('partway through 2024-02')]);
});

test('a bare column, which is gathered at once, gives the same bits as one read row by row', () => {
  const cell = fc.option(fc.double({ min: -1e9, max: 1e9, noNaN: true }));
  const rows = fc.array(fc.tuple(fc.option(fc.constantFrom('p', 'q', 'r')), cell, cell), { maxLength: 40 });
  const property = fc.asyncProperty(rows, fc.constantFrom([], ['g']), async (drawn, by) => {
    const data = table([['p', 1, 2], ...drawn].map(([g, x, y]) => ({ g, x, y })));
    const measured = async (suffix) => {
      const calls = ['median(x)', 'sum(x)', 'mean(y)', 'sd(x)', 'iqr(y)', 'variance_pop(y)'];
      const measures = Object.fromEntries(
        calls.map((call, at) => [`m${at}`, call.replace(')', `${suffix})`)]),
      );
      const { result } = await run(aggregate, { by, measures }, data);
      return [result.values, result.groups, result.dropped_rows];
    };
    expect(await measured('')).toEqual(await measured(' * 1'));
  });
  return fc.assert(property, { numRuns: 50 });
});
