import fc from 'fast-check';
import { table } from 'heddle/table';
import { describe, expect, test } from 'vitest';
import pack from '../../../../domains/statistics/pack.ts';
import { planQuestion } from '../../../../domains/statistics/rules/plan-question.ts';
import { ANALYSES, UNCLEAR } from './analyses.ts';
import { casesOf, PLANS, REFUSALS } from './questions.ts';
import { AS_OF, decide, inputOf, outline, tables } from './tables.ts';

const examplesIn = (hint) =>
  [...hint.split('they can answer ')[1].matchAll(/"([^"]+)"/g)].map((found) => found[1]);

describe('plans', () => {
  test.each(casesOf(PLANS, ANALYSES))('%s: %s', (name, question, expected) => {
    expect(outline(decide(name, question))).toBe(expected);
  });

  test('are wired from the input, through each step', async () => {
    const penguins = inputOf(tables.penguins);
    const question = 'Does body mass differ by species for females?';
    const plan = await pack.rules.stats_rules({
      question,
      inputs: { penguins, data: penguins },
      asOf: AS_OF,
    });
    expect(plan).toEqual({
      objective: 'Whether the mean of body_mass_g differs by species (one-way ANOVA), where sex is "FEMALE".',
      steps: [
        {
          id: 'selected',
          component: 'filter',
          params: { where: 'sex == "FEMALE"' },
          inputs: { data: '$inputs.penguins' },
        },
        {
          id: 'fit',
          component: 'anova',
          params: { response: 'body_mass_g', factors: ['species'] },
          inputs: { data: 'selected.data' },
        },
      ],
    });
  });

  test.each([
    [
      'orders',
      'What drives sales?',
      'Order ID (an id), customerId (an id), OrderDate (a date), currency (constant)',
    ],
    ['orders', 'What drives sales?', 'notes (free text'],
    ['orders', 'sales by region', 'The total of Sales (USD) for each Région. No statistic was named'],
    ['orders', 'total sales last year', 'OrderDate is from 2024-01-01 to 2024-12-31 inclusive'],
    ['penguins', 'What predicts mass for females?', 'Left out: sex (constant).'],
    ['penguins', 'count penguins excluding males', 'sex is not "MALE" (or is missing)'],
    ['penguins', 'count penguins that are not male', 'sex is not "MALE" (and is not missing)'],
  ])('state the reading that they chose: %s, %s', (name, question, words) => {
    expect(decide(name, question).objective).toContain(words);
  });
});

describe('refusals', () => {
  test.each(casesOf(REFUSALS, UNCLEAR))('%s: %s', (name, question, words) => {
    const decision = decide(name, question);
    expect(outline(decision)).toMatch(/^cannot/);
    for (const word of words) expect(`${decision.cannot} ${decision.hint}`).toContain(word);
    const examples = examplesIn(decision.hint);
    expect(examples.length).toBeGreaterThanOrEqual(2);
    for (const example of examples) expect(decide(name, example)).toHaveProperty('steps');
  });

  test('a long list with doubled commas is refused, not searched for ever', () => {
    expect(decide('penguins', `describe ${'sex,,'.repeat(100)} than`).cannot).toContain('"than"');
  });

  test('a number column with a stray text names the cell', () => {
    const { value, profile } = inputOf(table({ price: ['1', '2', 'abc'] }));
    const columns = [{ ...profile.columns[0], stray: { row: 3, value: 'abc', expected: 'number' } }];
    const inputs = { data: { type: 'dataframe', value, profile: { ...profile, columns } } };
    expect(planQuestion({ question: 'average price', inputs, asOf: AS_OF }).hint).toContain(
      'Row 3 holds "abc"',
    );
  });
});

describe('names', () => {
  const plan = (lists, question) => outline(decide('data', question, table(lists)));

  test('a column that shares its name with a keyword is read whichever way fits', () => {
    const lists = { total: [1.5, 2, 3], units: [1, 2, 3], shop: ['a', 'b', 'a'] };
    expect(plan(lists, 'average total by shop')).toBe('mean(total) by shop');
    expect(plan(lists, 'total units by shop')).toBe('sum(units) by shop');
    expect(plan(lists, 'average total for a')).toBe('filter shop == "a" | mean(total)');
  });

  test('a level or a part of a name that is also filler is not passed over', () => {
    const lists = { age_group: ['test', 'control', 'test'], site: ['x', 'y', 'x'], score: [1.5, 2, 3] };
    expect(plan(lists, 'mean score for test by site')).toBe(
      'filter age_group == "test" | mean(score) by site',
    );
    expect(plan(lists, 'test whether score differs by group')).toBe('anova score ~ age_group');
  });

  test('a level of two columns needs its column', () => {
    const lists = { home: ['Leeds', 'York'], away: ['York', 'Leeds'] };
    expect(plan(lists, 'count rows for York')).toContain('"home" or "away"');
    expect(plan(lists, 'count rows where away is York')).toBe('filter away == "York" | count()');
  });

  test('a word for a period or an analysis gives way to a column that it is part of', () => {
    const lists = {
      date: [new Date(0), new Date(9e7)],
      delivery_days: [1.5, 2],
      customer_segment: ['a', 'b'],
    };
    expect(plan(lists, 'average days by segment')).toBe('mean(delivery_days) by customer_segment');
    expect(plan(lists, 'count by day')).toBe('count() by period(date, "day")');
  });

  test('with two date columns, a period needs its column', () => {
    const lists = { ordered: [new Date(0)], shipped: [new Date(9e7)] };
    expect(plan(lists, 'count by month')).toContain('of "ordered" or of "shipped"');
    expect(plan(lists, 'count by month of shipped')).toBe('count() by period(shipped, "month")');
  });

  test('month names give no order for growth', () => {
    const lists = { year: [2023, 2024], month: ['Jan', 'Feb'], revenue: [1.5, 2] };
    expect(plan(lists, 'month on month revenue')).toContain('needs a date column');
  });

  test('in a file of sales, "sales" is the revenue unless it is counted or ranked', () => {
    const sales = table({ region: ['N', 'S'], revenue: [1.5, 2] });
    const planOf = (question) => outline(decide('sales', question, sales));
    expect(planOf('sales by region')).toBe('sum(revenue) by region');
    expect(planOf('how many sales by region')).toBe('count() by region');
    expect(planOf('top 2 sales by revenue')).toBe('top_n revenue 2');
    expect(planOf('describe sales')).toBe('summary all');
  });

  test('a code keeps its leading zero', () => {
    const lists = { zip: ['06075', '6075'] };
    expect(plan(lists, 'count rows where zip is 06075')).toBe('filter zip == "06075" | count()');
  });

  test('quotes and backslashes reach expressions escaped', () => {
    const data = table({ 'size "XL"': [1, 2], ['__proto__']: ['say "hi" \\', 'b'] });
    const { steps } = decide('data', 'total `size "XL"` where `__proto__` is `say "hi" \\`', data);
    expect(steps[0].params.where).toBe(String.raw`__proto__ == "say \"hi\" \\"`);
    expect(steps[1].params.measures).toEqual({ total_size_xl: String.raw`sum(col("size \"XL\""))` });
  });
});

describe('tables', () => {
  const [cars, penguins] = [inputOf(tables.cars), inputOf(tables.penguins)];
  const ask = (question, inputs = { cars, penguins, data: cars }) =>
    planQuestion({ question, inputs, asOf: AS_OF });

  test('the one that the question fits is used', () => {
    expect(ask('average body mass').steps[0].inputs).toEqual({ data: '$inputs.penguins' });
    expect(ask('describe cars').objective).toBe('A summary of every column. The table is cars.');
  });

  test('a question that fits two is refused', () => {
    expect(ask('how many rows').cannot).toBe('The question fits the tables "cars" and "penguins".');
  });

  test('a question with none is refused', () => {
    expect(ask('how many rows', {}).cannot).toContain('none was given');
  });
});

describe('no word is dropped', () => {
  const valid = fc.constantFrom(...casesOf(PLANS, ANALYSES));
  const inserted = (question, word, place) => {
    const words = question.split(' ');
    return words.toSpliced(place % (words.length + 1), 0, word).join(' ');
  };

  test('an unknown word is refused', () => {
    const word = fc.constantFrom('zorblat', 'healthy', 'yesterday', 'trimmed', 'twice', 'log', '*', '日本');
    const property = fc.property(valid, word, fc.nat(), ([name, question], extra, place) => {
      expect(decide(name, inserted(question, extra, place))).toHaveProperty('cannot');
    });
    fc.assert(property, { seed: 7, numRuns: 150 });
  });

  test('a negation or a number changes the steps, or is refused', () => {
    const word = fc.constantFrom('not', 'no', 'never', 'except', 'excluding', 'without', "isn't", '17');
    const property = fc.property(valid, word, fc.nat(), ([name, question, expected], extra, place) => {
      expect(outline(decide(name, inserted(question, extra, place)))).not.toBe(expected);
    });
    fc.assert(property, { seed: 7, numRuns: 300 });
  });

  test('any text gets a plan or a refusal', () => {
    const words = Object.keys({ ...PLANS.orders, ...ANALYSES.orders }).flatMap((question) =>
      question.split(' '),
    );
    const salad = fc.array(fc.constantFrom(...words), { maxLength: 9 }).map((picked) => picked.join(' '));
    const property = fc.property(fc.oneof(salad, fc.string({ unit: 'binary' })), (question) => {
      const decision = decide('orders', question);
      expect(decision.cannot ?? decision.objective).toMatch(/\.$/);
    });
    fc.assert(property, { seed: 7, numRuns: 100 });
  });
});

test.each([
  ['cost', 'revenue', 'sum'],
  ['Q1 Actual', 'Q1 Budget', 'sum'],
  ['cost', 'price', 'mean'],
  ['unit cost', 'revenue', 'mean'],
  ['actual', 'predicted', 'mean'],
])('"%s by team", beside %s, is a %s', (name, other, statistic) => {
  const books = table({ team: ['ab', 'cd', 'ab'], [name]: [1.5, 2, 4], [other]: [3, 5.5, 9] });
  expect(outline(decide('books', `${name} by team`, books))).toMatch(new RegExp(`^${statistic}\\(`));
});

test('a number in words that the table uses stays a level', () => {
  const cars = table({ doors: ['two', 'four', 'two'], price: [1.5, 2, 4] });
  expect(outline(decide('cars', 'mean price where doors is two', cars))).toContain('doors == "two"');
});
