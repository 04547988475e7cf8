// The file of orders that the large cases share, and the plans that they run on it.
import { appendFileSync, existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { JsonObject, RunResult } from '../../src/index.ts';
import type { Bench } from '../harness/bench.ts';

const REGIONS = ['North', 'South', 'East', 'West', 'Central', 'Highlands', 'Coast', 'Overseas'];
const CUSTOMERS = 50_000;
const ROWS_PER_WRITE = 10_000;
const FIRST_DAY = Date.UTC(2023, 0, 1);
const DAY_MS = 86_400_000;

export interface Analysis {
  by: string;
  response: string;
  predictors: string[];
}

export const REVENUE: Analysis = {
  by: 'region',
  response: 'revenue',
  predictors: ['quantity', 'unit_price', 'discount'],
};

/** As much work as `REVENUE`, with no step in common. */
export const PRICES: Analysis = {
  by: 'quantity',
  response: 'unit_price',
  predictors: ['revenue', 'quantity', 'discount'],
};

export function largeRowCount({ quick }: Bench): number {
  return quick ? 2000 : 1_000_000;
}

/** The same bytes every time: an id, a date, two texts and four numbers, one of them with gaps. */
export function salesFile({ project }: Bench, rows: number): string {
  const file = join(project, `sales-${rows}.csv`);
  if (existsSync(file)) return file;
  const random = seededRandom(1);
  writeFileSync(file, 'order_id,date,region,customer,quantity,unit_price,discount,revenue\n');
  for (let from = 0; from < rows; from += ROWS_PER_WRITE) {
    const length = Math.min(ROWS_PER_WRITE, rows - from);
    appendFileSync(file, Array.from({ length }, (_, index) => orderLine(from + index, random)).join(''));
  }
  return file;
}

/** The arguments of `heddle` that run a group-by and a regression as one plan. */
export function planCommand(
  { project }: Bench,
  { by, response, predictors }: Analysis,
  csv: string,
): string[] {
  const measures = { orders: 'count()', total: `sum(${response})`, mean: `mean(${response})` };
  const steps = [
    { id: 'groups', component: 'aggregate', params: { by: [by], measures } },
    { id: 'fit', component: 'linear_model', params: { response, predictors } },
  ];
  const plan = join(project, `${response}.json`);
  writeFileSync(plan, JSON.stringify({ objective: `What drives ${response}`, steps }));
  return ['run', plan, '--input', `data=${csv}`];
}

export function readAnalysis({ steps }: RunResult): unknown {
  const [groups, fit] = steps.map(({ result }) => result as JsonObject);
  const terms = Object.values(fit!.coefficients as Record<string, { estimate: number; se: number }>);
  return {
    groups: groups!.groups,
    n: fit!.n,
    estimates: terms.map(({ estimate }) => estimate),
    errors: terms.map(({ se }) => se),
    r_squared: fit!.r_squared,
  };
}

function orderLine(index: number, random: () => number): string {
  const below = (limit: number): number => Math.floor(random() * limit);
  const quantity = 1 + below(12);
  const price = 2 + below(19_800) / 100;
  const discount = below(31) / 100;
  const cells = [
    1_000_001 + index,
    new Date(FIRST_DAY + below(1096) * DAY_MS).toISOString().slice(0, 10),
    REGIONS[below(REGIONS.length)],
    `customer-${10_000 + below(CUSTOMERS)}`,
    quantity,
    price.toFixed(2),
    below(100) === 0 ? '' : discount.toFixed(2),
    (quantity * price * (1 - discount) + 10 * random()).toFixed(2),
  ];
  return `${cells.join(',')}\n`;
}

/** Park and Miller's minimal standard generator, with their later multiplier. */
function seededRandom(seed: number): () => number {
  const modulus = 2_147_483_647;
  let state = seed;
  return () => (state = (state * 48_271) % modulus) / modulus;
}
