import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadFabric } from 'heddle';
import { scriptedModel } from 'heddle/testing';
import { expect, test } from 'vitest';
import { projectRoot, tempFolder } from '../support/files.ts';
import { blocksOf } from '../support/manual.ts';

// The plans and tables are the manual's, so that its recipes are held to these figures.
const FILES = Object.fromEntries(
  blocksOf(readFileSync(join(projectRoot, 'docs/reference/recipes.md'), 'utf8').replaceAll('\r\n', '\n'))
    .filter(({ file }) => file)
    .map(({ file, text }) => [file, text]),
);

/** Asks with a model that replies with a recipe's plan, then with `template`. Neither may need a correction. */
async function ask(question, recipe, template, options = {}) {
  const fabric = await loadFabric({ cwd: tempFolder(FILES), env: {} });
  const model = scriptedModel([JSON.parse(FILES[recipe]), template]);
  const run = await fabric.ask(question, { inputs: { data: 'orders.csv' }, model, ...options });
  const [planner, writer] = model.calls.map(({ messages }) =>
    messages.map(({ content }) => content).join('\n'),
  );
  expect(model.calls, model.calls.at(-1).messages.at(-1).content).toHaveLength(2);
  expect(run.status).toBe('ok');
  const { text } = run.answer;
  const cells = text
    .split('\n')
    .filter((line) => line.startsWith('|'))
    .slice(2)
    .map((line) =>
      line
        .split('|')
        .slice(1, -1)
        .map((cell) => cell.trim()),
    );
  return {
    text,
    cells,
    planner,
    writer,
    resultOf: (id) => run.steps.find(({ path }) => path.split(/[./]/).at(-1) === id).result,
  };
}

const firstColumns = (cells, n) => cells.map((row) => row.slice(0, n).join(' '));

test('share of the total by region', async () => {
  const { text, cells } = await ask(
    'What share of sales does each region have?',
    'share.json',
    'North has {{shares.data.North.share | percent:0}} of sales.\n\n{{shares.data | table}}',
  );
  // 600, 350 and 300 of 1,250
  expect(text).toContain('North has 48% of sales.');
  expect(firstColumns(cells, 3)).toEqual(['North 600 0.48', 'South 350 0.28', 'West 300 0.24']);
});

test('month-on-month growth warns of a missing month and a partial last one', async () => {
  const { text, cells, writer, resultOf } = await ask(
    'How did sales grow month on month?',
    'growth.json',
    'Growth in {{growth.data[1].month}} was {{growth.data[1].growth | percent:0}}.\n\n{{growth.data | table}}',
  );
  // 500 / 400 - 1
  expect(text).toContain('Growth in 2026-02 was 25%.');
  expect(firstColumns(cells, 2)).toEqual(['2026-01 400', '2026-02 500', '2026-04 300', '2026-05 50']);
  expect(resultOf('months').warnings).toEqual([expect.stringContaining('2026-05')]);
  expect(resultOf('growth').warnings).toEqual([expect.stringMatching(/gap|skip/)]);
  expect(writer).toContain('incomplete');
});

test('top customers keep a tie for the last place', async () => {
  const { text, cells, resultOf } = await ask(
    'Who are our top 2 customers, and what is their share?',
    'top.json',
    'Acme spent {{top.data.Acme.total}}. Together they make {{top.result.top_share | percent:0}} of sales.\n\n{{top.data | table}}',
  );
  // (500 + 300 + 300) / 1,250
  expect(text).toContain('Acme spent 500. Together they make 88% of sales.');
  expect(firstColumns(cells, 3)).toEqual(['Acme 500 1', 'Birch 300 2', 'Dune 300 2']);
  expect(resultOf('top').n_tied).toBe(1);
});

test('cohort retention', async () => {
  const { text, cells } = await ask(
    'How well do we retain each monthly cohort?',
    'cohorts.json',
    'In the next month, retention of the earliest cohort was {{kept.data["2026-01"]["1"].retention | percent:0}}.\n\n{{kept.data | table}}',
  );
  // Of Acme, Birch and Cedar, Acme came back in February, and Acme and Birch in April.
  expect(text).toContain('was 33%.');
  expect(firstColumns(cells, 3)).toEqual([
    '2026-01 0 3',
    '2026-01 1 1',
    '2026-01 3 2',
    '2026-02 0 1',
    '2026-02 2 1',
    '2026-05 0 1',
  ]);
});

test('a weighted average leaves out the weights of missing values', async () => {
  const { text, cells, resultOf } = await ask(
    'What is the average rating, weighted by amount?',
    'rating.json',
    'The weighted average is {{rated.data[0].average}}.\n\n{{rated.data | table}}',
  );
  // (400 + 1,000 + 900 + 500 + 200 + 400 + 200) / (1,250 - 100 - 200)
  expect(resultOf('rated')).toMatchObject({
    values: { average: expect.closeTo(3600 / 950, 12) },
    dropped_rows: 2,
  });
  expect(text).toContain('The weighted average is 3.789.');
  expect(cells).toEqual([['3.789']]);
});

test('a join of two files accounts for unmatched rows', async () => {
  const { text, cells, resultOf } = await ask(
    'What are sales by segment?',
    'segments.json',
    'Retail bought {{segments.data.Retail.total}}. Orders with no account: {{joined.result.unmatched_left}}.\n\n{{segments.data | table}}',
    { inputs: { data: 'orders.csv', accounts: 'accounts.csv' } },
  );
  // Acme 500 + Birch 300; Cedar 100 + Dune 300; Elm 50
  expect(text).toContain('Retail bought 800. Orders with no account: 1.');
  expect(cells.map(([, total]) => total)).toEqual(['800', '400', '50']);
  expect(resultOf('joined').unmatched_right).toBe(1);
});

test('"last quarter" counts from asOf', async () => {
  const { text, cells, planner } = await ask(
    'What were sales last quarter?',
    'quarter.json',
    'Sales in {{sales.data[0].quarter}} came to {{sales.data[0].total}}.\n\n{{sales.data | table}}',
    { asOf: '2026-05-10' },
  );
  expect(planner).toContain('Today is 2026-05-10.');
  // 400 in January + 500 in February
  expect(text).toContain('Sales in 2026-Q1 came to 900.');
  expect(cells).toEqual([['2026-Q1', '900']]);
});

test.each([
  ['share.json', {}, 'The share for each region:'],
  ['cohorts.json', {}, 'The retention for each cohort and age:'],
  // The orders with no segment have the least total, but are not a segment.
  ['segments.json', { accounts: 'accounts.csv' }, 'Total amount by segment:'],
])('with no model, the answer to %s says what its table holds', async (recipe, others, lead) => {
  const fabric = await loadFabric({ cwd: tempFolder(FILES), env: {} });
  const { answer } = await fabric.run(JSON.parse(FILES[recipe]), {
    inputs: { data: 'orders.csv', ...others },
  });
  expect(answer.text.split('\n')[0]).toBe(lead);
});
