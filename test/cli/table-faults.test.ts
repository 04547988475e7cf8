import { expect, test } from 'vitest';
import { heddle } from '../support/cli.ts';

/** Aggregates `csv` in Los Angeles, and gives the run's result with the rows of its answer. */
async function aggregate(csv, measures, by = []) {
  const params = [`measures=${JSON.stringify(measures)}`, `by=${JSON.stringify(by)}`].flatMap((one) => [
    '--param',
    one,
  ]);
  const { json } = await heddle(['run', 'aggregate', '-', ...params, '--json'], {
    input: csv,
    env: { TZ: 'America/Los_Angeles' },
  });
  const result = json();
  return {
    ...result,
    values: result.answer.claims.map(({ value }) => value),
    said: JSON.stringify([result.inputs, result.warnings, result.errors]),
  };
}

test('zeros, codes, markers, separators, units, and repeated or blank headers', async () => {
  const csv =
    'zip,country,n,big,share,price,a,a,\n06075,NA,1,"1,200",12%,$3.50,1,20,300\n6075,US,NA,5,1%,$1,1,20,300\n6075,FR,3,5,1%,$1,1,20,300\n';
  const sums = ['n', 'big', 'share', 'price', 'a_2', 'column_9'].map((name) => [
    `sum_${name}`,
    `sum(${name})`,
  ]);
  const { values, said } = await aggregate(csv, {
    zips: 'count_distinct(zip)',
    countries: 'count(country)',
    ...Object.fromEntries(sums),
  });
  expect(values.slice(0, 8)).toEqual([2, 3, 4, 1210, expect.closeTo(0.14, 12), 5.5, 60, 900]);
  expect(said).toContain('thousands separators');
});

test('the first of March is in March', async () => {
  expect((await aggregate('d\n2024-03-01\n', { m: 'max(month(d))' })).values[0]).toBe(3);
});

test('a number after 1,000 blanks makes a number column', async () => {
  expect((await aggregate(`k,x\n${'a,\n'.repeat(1000)}a,42\n`, { total: 'sum(x)' })).values[0]).toBe(42);
});

test.each([
  ['an open date order', 'd\n07/02/11\n', 'max(month(d))', /ambiguous.*date_order/],
  ['a late text', `x\n${'1\n'.repeat(1000)}abc\n`, 'sum(x)', /1,?001.*abc.*(to_number|numbers=)/],
  ['a field too many', 'x,y\n1,2\n3,4,5\n6,7\n', 'sum(x)', /Line 3 has 3 fields/],
])('%s fails with its cause', async (_, csv, formula, cause) => {
  const { status, errors } = await aggregate(csv, { value: formula });
  expect([status, JSON.stringify(errors)]).toEqual(['failed', expect.stringMatching(cause)]);
});

test('a question that rules refuse is told once, as an error', async () => {
  const { stdout, stderr } = await heddle(['ask', 'mean wingspan', '-'], { input: 'k,x\nab,1\ncd,2\n' });
  expect(stderr).toContain('cannot place "wingspan"');
  expect(stdout).not.toContain('wingspan');
});
