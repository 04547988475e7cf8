import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { openRecord } from '../../../src/audit/record/open.ts';
import { traceRun } from '../../../src/audit/trace/trace.ts';
import { renderCall } from '../../../src/cli/output/calls.ts';
import { styleOf } from '../../../src/cli/output/style.ts';
import { scriptedReply } from '../../../src/testing.ts';
import { office, SALES_ANSWER, salesPlan } from '../sales.ts';

const outline = (nodes) =>
  nodes.map(({ kind, name, purpose, status }) => [kind, name ?? purpose, status].filter(Boolean).join(' '));

test('the tree holds each attempt in order, and each call as it was made', async () => {
  const script = [salesPlan({ sum: 'sum(amont)' }), salesPlan(), 'It is 41.\x1b[2J', SALES_ANSWER];
  const { ask, home } = office();
  const { tree, calls } = traceRun(await ask(script), home);
  expect(outline(tree)).toEqual(['input sales', 'agent analyst ok']);
  expect(outline(tree[1].children)).toEqual([
    'call plan rejected',
    'call plan accepted',
    'plan accepted',
    'step large ok',
    'step totals ok',
    'step gap ok',
    'call answer rejected',
    'call answer accepted',
  ]);
  expect(calls[0].problems).toMatchObject([{ type: 'column_not_found' }]);
  expect(calls[1].messages.map(({ role }) => role)).toEqual(['system', 'user', 'assistant', 'user']);
  expect(renderCall(calls[2], styleOf({}))).toContain('It is 41.\\u001b[2J');
});

test('a run that crashed is shown as far as it got', async () => {
  const place = office();
  const { file, id } = await place.ask([salesPlan(), SALES_ANSWER]);
  const lines = readFileSync(file, 'utf8').split(/(?<=\n)/);
  writeFileSync(file, lines.slice(0, lines.findIndex((line) => line.includes('large:compute')) + 1).join(''));
  const { status, tree, usage } = traceRun(openRecord(id, place), place.home);
  expect([status, tree[1].status, usage.llm_calls]).toEqual(['crashed', 'unfinished', 1]);
  expect(outline(tree[1].children)).toEqual(['call plan accepted', 'plan accepted', 'step large ok']);
});

test('a call that the endpoint refuses is failed, whatever its HTTP status', async () => {
  const { ask, home } = office();
  const { calls } = traceRun(await ask([scriptedReply({ status: 403, error: 'No.' })]), home);
  expect(calls.map(({ status }) => status)).toEqual(['failed']);
});
