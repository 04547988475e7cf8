// The questions are model-written. Each value is worked out from the six rows below.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { loadFabric } from '../../../../src/index.ts';

// Stores: Leeds 400 + 300 + 100 = 800, York 250 + 2.5 = 252.5, Bath 6000.
// Days: 650 on Monday 1 December, then 300, 102.5 (a Saturday) and 6000.
const LEDGER = `date;store;size;units;revenue;discount;coupon;sex
01.12.2025;Leeds;10;4;400,00;10 %;X;M
01.12.2025;York;20;2;250,00;5 %;;F
13.01.2026;Leeds;10;3;300,00;12,5 %;Y;F
14.03.2026;Leeds;10;1;100,00;0 %;;F
14.03.2026;York;20;1;2,50;5 %;X;M
15.12.2026;Bath;30;9;6.000,00;20 %;X;F
`;

const cwd = mkdtempSync(join(tmpdir(), 'heddle-'));
writeFileSync(join(cwd, 'orders.csv'), LEDGER);
afterAll(() => rmSync(cwd, { recursive: true, force: true }));
const fabric = await loadFabric({ cwd, env: {} });

const ask = (question) => fabric.ask(question, { inputs: { data: 'orders.csv' }, asOf: '2026-04-10' });

test.each([
  ['how many days had revenue over 600', 'Number of days: 2'],
  ['how many stores have revenue over 500', 'Number of stores: 2'],
  ['how many stores have revenue over 500 in 2026', 'Number of stores: 1'],
  ['how many stores have average revenue over 500', 'Number of stores: 1'],
  ['how many stores sold more than 5 units', 'Number of stores: 2'],
  ['which stores have revenue under 300', '| York | 252.5 |'],
  ['how many stores have size over 15', 'store: 2'],
  ['how many stores have an order with revenue over 500', 'store: 1'],
  ['how many orders have discount over 10%', 'rows: 2'],
  ['how many orders have discount between 5 and 10 percent', 'rows: 3'],
  ['how many orders have revenue over 0.35k', 'rows: 2'],
  ['how many orders have revenue over 5.000,50', 'rows: 1'],
  ['how many orders have no coupon', 'rows: 2'],
  ['how many orders have a coupon', 'rows: 4'],
  ['total revenue in March', 'revenue: 102.5'],
  ['revenue from December to January 2026', 'revenue: 950'],
  ['total revenue since 14.03.2026', 'revenue: 6,103'],
  ['how many units did Leeds sell in Q1 2026', 'units: 4'],
  ['compare revenue this year vs last', 'lowest for year 2025 (650)'],
  ['lowest monthly revenue', 'is 102.5, for month 2026-03'],
  ['how many days', 'Number of days: 4'],
  ['revenue by weekday', '| Saturday | 102.5 |'],
  ['top 2 weekdays by revenue', '| Monday | 650 |'],
  ['top 2 stores by count', '| Leeds | 3 | 1 | 50% |'],
  ['top two stores by count', '| Leeds | 3 | 1 | 50% |'],
  ['how many orders have size over twenty', 'rows: 1'],
  ['how many orders have size under twenty-one', 'rows: 5'],
  ['how many orders have more than one unit', 'rows: 4'],
  ['how many orders have revenue over five thousand', 'rows: 1'],
  ['total revenue in the last three months', 'revenue: 402.5'],
  ['how many orders have revenue over $5,000', 'rows: 1'],
  ['how many orders by year', 'Number of rows is highest for year 2026 (4)'],
  ['what percentage of orders have coupon X', '75% of the rows with a value of coupon match (3 of 4)'],
  ['what percentage of orders have coupon X', '50% of all 6 rows'],
  ['what percentage of females are in Leeds', '50% of the rows match (2 of 4)'],
])('%s: %s', async (question, words) => {
  const { answer, warnings } = await ask(question);
  expect(answer.text).toContain(words);
  expect(warnings.join(' ')).not.toMatch(/count_if|template/);
});

test.each([
  ['how many stores have discount over 10%', 'several values'],
  ['which store has the most days with revenue over 600', 'single rows'],
  ['total units for each store with revenue over 600', 'single rows'],
  ['how many orders have discount over 10', 'another scale'],
  ['how many orders have revenue over 5.000', 'could be 5000 or 5'],
  ['how many orders have revenue over 5,000', 'could be 5000 or 5'],
  ['how many orders have revenue over 1,5', 'could be 1.5, or 1 and 5'],
  ['how many orders have revenue over 1m', '"1m"'],
  ['how many orders have revenue between 4 and 7k', 'scale of "4"'],
  ['how many orders have units over $5', '"$"'],
  ['how many orders have no discount', 'or that it is 0'],
  ['top 5% stores by count', '"5%"'],
  ['top 1.000 orders by revenue', 'could be 1000 or 1'],
  ['how many orders have revenue over two hundred', '"hundred"'],
  ['how many orders have revenue over two fifty', '"fifty"'],
  ['how many orders have revenue over $5.000', 'could be 5000 or 5'],
  ['how many orders are over $500', 'which column'],
  ['total revenue minus discount', 'no arithmetic'],
  ['total revenue in December', 'more than one December'],
])('is refused: %s', async (question, words) => {
  const { errors } = await ask(question);
  expect(errors[0].message).toContain(words);
});
