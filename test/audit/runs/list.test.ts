import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findRunId } from '../../../src/adapters/store/runs.ts';
import { listRuns } from '../../../src/audit/runs/list.ts';
import { office, SALES_ANSWER, salesPlan } from '../sales.ts';

test('runs are listed newest first, damaged and running ones too', async () => {
  const { run, ask, home } = office();
  const { file } = await run(salesPlan());
  writeFileSync(file, readFileSync(file, 'utf8').replace('north', 'North'));
  await run(salesPlan());
  let during;
  await ask([() => ((during = listRuns(home, 9)), salesPlan()), SALES_ANSWER]);

  expect(during.runs.map(({ status }) => status)).toEqual(['running', 'ok', 'damaged']);
  expect(listRuns(home, 1)).toMatchObject({
    total: 3,
    runs: [{ status: 'ok', question: 'Large sales by region?', usage: { llm_calls: 2 } }],
  });
});

test('a folder with no journal is not listed, nor taken for the last run or a match', async () => {
  const { run, home } = office();
  await run(salesPlan());
  const id = findRunId(home, 'last');
  mkdirSync(join(home, 'runs', `${id}0`));
  expect([findRunId(home, 'last'), findRunId(home, id.slice(0, 4))]).toEqual([id, id]);
  expect(listRuns(home, 1)).toMatchObject({ total: 1, runs: [{ run_id: id }] });
});
