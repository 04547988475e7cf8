import { describe, expect, test } from 'vitest';
import { diffRuns } from '../../src/audit/diff/diff.ts';
import { rowsSeen } from '../../src/audit/why/rows.ts';
import { explainNumber } from '../../src/audit/why/why.ts';
import { component, each, workflow } from '../../src/builder.ts';
import { styleOf } from '../../src/cli/output/style.ts';
import { renderWhy } from '../../src/cli/output/why.ts';
import { SALES } from '../support/fabric.ts';
import { studio } from './programs.ts';

const upTo = (length) => Array.from({ length }, (_, index) => index);
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

// Beyond 100 parts, a step's `uses` names their group alone.
describe.each([3, 101])('a step that reads a map of %i items', (length) => {
  const totalling = (scale) =>
    workflow({ name: 'totalling' })
      .step(
        'scaled',
        each(upTo(length), ({ item }) => item * scale),
      )
      .step('total', ({ scaled }) => sum(scaled))
      .build();

  test('is not blamed for a change in them', async () => {
    const { run } = studio();
    const { differences } = diffRuns(await run(totalling(1)), await run(totalling(2)));
    expect(differences.filter(({ at }) => at === 'total')).toEqual([]);
    expect(differences[0].at).toMatch(/^scaled\[/);
  });

  test('is shown to come from them', async () => {
    const why = explainNumber(await studio().run(totalling(1)), 'total.result');
    expect(renderWhy(why, { ...styleOf(process.stdout), width: 200 })).toMatch(/2\. total.*\s+from step 1/);
  });

  test('leads to the table that they saw', async () => {
    const params = { measures: { rows: 'count()' } };
    const counting = workflow({ name: 'counting' })
      .step(
        'counts',
        each(upTo(length), component('aggregate', { params, inputs: { data: '$inputs.sales' } })),
      )
      .step('total', ({ counts }) => counts.length)
      .build();
    const record = await studio({ 'sales.csv': SALES }).run(counting, {
      inputs: { sales: { path: 'sales.csv' } },
    });
    expect(rowsSeen(explainNumber(record, 'total.result')).path).toMatch(/^counts\[/);
  });
});
