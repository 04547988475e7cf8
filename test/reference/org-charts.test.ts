import { readdirSync } from 'node:fs';
import { openRun } from 'heddle';
import { scriptedModel } from 'heddle/testing';
import { afterAll, expect, test } from 'vitest';
import { testFabric } from '../support/fabric.ts';
import { sharedPath } from '../support/shared.ts';

const fabric = await testFabric({}, {}, afterAll);
const charts = readdirSync(sharedPath('examples', 'org-chart')).filter((name) => name.endsWith('.yaml'));

async function verified(file, verdict, options) {
  const model = scriptedModel(({ messages }) =>
    messages.at(-1).content.includes('VERDICT')
      ? `Seen.\nVERDICT: ${verdict}\nCONFIDENCE: 0.9`
      : 'A finding.\nCONFIDENCE: 0.9',
  );
  const result = await fabric.run(sharedPath('examples', 'org-chart', file), { model, ...options });
  expect([result.status, result.errors]).toEqual(['ok', []]);
  expect((await (await openRun(result.run_id, { cwd: fabric.cwd })).verify()).status).toBe('verified');
  return result;
}

test('there are nine charts', () => expect(charts).toHaveLength(9));

test.each(charts)('%s runs to the end and verifies', async (file) => {
  const { output } = await verified(file, 'approve', { instruction: 'A small job.' });
  expect(JSON.stringify(output.output)).toMatch(/A finding|Seen/);
  expect(output.confidence).toBeCloseTo(0.9);
});

test.each([
  ['reject', 'engineer', 'Fix issues: A finding.\n\nA finding.'],
  ['approve', 'lead', 'Approve changes'],
])('on %s, code-review-team reaches the %s', async (verdict, role, task) => {
  const { output } = await verified('code-review-team.yaml', verdict, {
    payload: { code: 'x', requirements: 'y' },
  });
  expect(output.output).toMatchObject({ role, task });
  expect(output.agents_used.some((used) => used.role === 'engineer')).toBe(role === 'engineer');
});

test("pong-builder's fixes run, with a warning for its forward reference", async () => {
  const { output, warnings } = await verified('pong-builder.yaml', 'revise');
  expect(output.output.map(({ role }) => role)).toEqual(['engineer', 'architect']);
  expect(warnings.join('\n')).toMatch(/\$\{step_3_result\} is empty/);
});
