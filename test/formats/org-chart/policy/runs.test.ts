import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { openRecord } from '../../../../src/audit/record/open.ts';
import { verifyRecord } from '../../../../src/audit/verify/verify.ts';
import { fabricOf } from '../../../../src/fabric/fabric.ts';
import { openWorkspace } from '../../../../src/fabric/workspace.ts';
import { orgChart } from '../../../../src/formats/org-chart/format.ts';
import { scriptedModel, scriptedReply } from '../../../../src/testing.ts';
import { tempFolder } from '../../../support/files.ts';
import { documentOf } from './support.ts';

const cwd = tempFolder({}, afterAll);
const workspace = await openWorkspace({ cwd, env: {} });
const fabric = fabricOf(workspace);
const host = { spec: { agents: {}, skills: {} }, dir: cwd };

async function verified(result, program) {
  expect(result.errors).toEqual([]);
  const record = openRecord(result.run_id, { home: workspace.home, cwd });
  const { status } = await verifyRecord(record, workspace, { program });
  expect(status).toBe(result.status === 'paused' ? 'unfinished' : 'verified');
}

/** Every run must use up its script, and verify. `sent` has each call's role and last message. */
async function run(document, script, { allowCommands = false, tenant = undefined } = {}) {
  const program = orgChart.lower(document, host, { allowCommands });
  const model = scriptedModel(script);
  const result = await fabric.run(program, { model, payload: {}, ...(tenant && { tenant }) });
  await verified(result, program);
  const sent = model.calls.map(({ messages }) => ({
    role: /this team: (\w+)/.exec(messages[0].content)[1],
    text: messages.at(-1).content,
  }));
  if (Array.isArray(script)) expect(sent).toHaveLength(script.length);
  return { result, program, sent, reply: result.output?.output, warnings: result.warnings.join('\n') };
}

const sure = (text, score) => `${text}\nCONFIDENCE: ${score}`;
const confidence = { accept: 0.8, retryBelow: 0.6, escalateBelow: 0.4 };

describe('the confidence policy', () => {
  test.each([
    ['accepts at the threshold', [sure('A', 0.8)], 'A', 'accepted', 0.8],
    ['warns at retryBelow', [sure('A', 0.6)], 'A', 'below_accept', 0.6],
    ['retries at escalateBelow', [sure('A', 0.4), sure('B', 0.9)], 'B', 'accepted', 0.9],
    ['retries once, and keeps the better', [sure('A', 0.5), sure('B', 0.1)], 'A', 'below_accept', 0.5],
    ['escalates with no retry', [sure('A', 0.39), sure('L', 0.7)], 'L', 'escalated', 0.7],
    ['passes work with no signal', ['A'], 'A', 'unchecked', undefined],
  ])('%s', async (_, script, text, outcome, score) => {
    const { reply, warnings } = await run(documentOf({ confidence }), script);
    expect([reply.text[0], reply.policy.outcome, reply.confidence]).toEqual([text, outcome, score]);
    expect(reply.confidence_source).toBe(score && 'self-reported');
    expect(warnings.includes('The work of "dev"')).toBe(outcome !== 'accepted');
  });

  test("counts a reviewer's refusal in JSON as a rejection, however sure", async () => {
    const script = ['A', '{"approved": false, "confidence": 0.95}', 'L'];
    const { reply } = await run(documentOf({ verify: { type: 'agent' } }), script);
    expect(reply.policy).toMatchObject({ outcome: 'escalated', scores: [0.3] });
  });

  test('keeps weak work when there is no supervisor', async () => {
    const { reply, warnings } = await run(documentOf({ confidence, reportsTo: undefined }), [sure('A', 0.1)]);
    expect(reply).toMatchObject({ role: 'dev', confidence: 0.1 });
    expect(warnings).toContain('reports to nobody');
  });

  test('retries with the words of a reviewer, who outweighs the worker', async () => {
    const script = [sure('A', 1), 'Add ${input} {{x}}.\nVERDICT: revise', 'B', 'VERDICT: approve'];
    const { reply, sent } = await run(
      documentOf({ verify: { type: 'agent', rubric: 'Is it whole?' } }),
      script,
    );
    expect(sent.map(({ role }) => role)).toEqual(['dev', 'lead', 'dev', 'lead']);
    expect(sent[1].text).toContain('Is it whole?');
    expect(sent[2].text).toContain('Add ${input} {{x}}.');
    expect(reply).toMatchObject({
      confidence: 0.9,
      confidence_source: 'reviewer',
      policy: { scores: [0.5, 0.9] },
    });
  });

  test('gives the supervisor the task and the rejected work', async () => {
    const script = ['My draft', 'VERDICT: reject', 'Done'];
    const { reply, sent } = await run(documentOf({ verify: { type: 'agent', role: 'qa' } }), script);
    expect(sent[2]).toEqual({ role: 'lead', text: expect.stringMatching(/Build it\.[^]*My draft/) });
    expect(reply).toMatchObject({ role: 'lead', text: 'Done', consulted: [{ role: 'dev' }, { role: 'qa' }] });
  });

  test.each([
    ['no verdict', { type: 'agent' }, ['Hm.']],
    ['a reviewer that fails', { type: 'agent' }, [scriptedReply({ status: 400, error: 'No.' })]],
    ['an unknown type', { type: 'human' }, []],
  ])('never counts %s as a pass', async (_, oracle, replies) => {
    const { reply, result, warnings } = await run(documentOf({ verify: oracle }), [sure('A', 1), ...replies]);
    expect([reply.policy.outcome, reply.confidence, result.output.confidence]).toEqual([
      'unchecked',
      undefined,
      null,
    ]);
    expect(warnings).toContain('has no score');
  });

  test('runs a command only if allowed, and takes the lowest score', async () => {
    const oracles = [{ type: 'command', run: 'echo ran>> log', passConfidence: 0.85 }, { type: 'agent' }];
    const document = documentOf({ verify: { oracles, combine: 'product' } });
    const script = ['A', sure('VERDICT: approve', 0.9)];
    const log = join(cwd, 'log');
    expect((await run(document, script)).reply).toMatchObject({
      confidence_source: 'reviewer (no score from command)',
      policy: { outcome: 'partly_checked' },
    });
    expect(existsSync(log)).toBe(false);
    const { reply } = await run(document, script, { allowCommands: true });
    expect(reply).toMatchObject({ confidence: 0.85, confidence_source: 'command' });
    expect(readFileSync(log, 'utf8').trim()).toBe('ran');
  });

  test("scores by the tenant's earlier runs", async () => {
    const document = documentOf({ confidence: {}, verify: { type: 'history', minRuns: 2 } });
    const after = async (score, tenant) => (await run(document, [sure('A', score)], { tenant })).reply;
    expect((await after(0.9, 'a')).policy.outcome).toBe('unchecked');
    expect((await after(0.2, 'a')).policy.outcome).toBe('unchecked');
    expect(await after(1, 'a')).toMatchObject({
      confidence: expect.closeTo(0.5),
      confidence_source: 'history',
    });
    expect((await after(1, 'b')).policy.outcome).toBe('unchecked');
  });
});

describe('a question', () => {
  const ask = (topic = 'other') =>
    scriptedReply({ tool_calls: [{ name: 'ask_question', arguments: { question: 'Which port?', topic } }] });
  const team = (escalation) => documentOf({}, { escalation });

  test('goes by its topic, then up when it is passed on', async () => {
    const { sent } = await run(team({ topicRoutes: { tests: 'qa' } }), [
      ask('Tests'),
      '**ESCALATE**',
      'Http.',
      'Done',
    ]);
    expect(sent.map(({ role }) => role)).toEqual(['dev', 'qa', 'lead', 'dev']);
    expect(sent[2].text).toContain('Which port?');
    expect(sent[3].text).toContain('Http.');
  });

  test('goes up after a timeout', async () => {
    const replies = { lead: scriptedReply({ content: 'Late', delay_ms: 60_000 }), boss: 'Http.' };
    const script = ({ messages }) =>
      replies[/this team: (\w+)/.exec(messages[0].content)[1]] ?? (messages.length > 2 ? 'Done' : ask());
    const { sent } = await run(team({ timeoutMs: 500 }), script);
    expect(sent.at(-1).text).toMatch(/boss[^]*Http\./);
  });

  test('counts those who replied among the agents used', async () => {
    const { result } = await run(team({}), [ask(), 'ESCALATE', 'Http.', 'Done']);
    expect(result.output.agents_used.map(({ role }) => role)).toEqual(['lead', 'boss', 'dev']);
  });

  test('gets every answer to a broadcast', async () => {
    const { sent } = await run(team({ defaultBehavior: 'broadcast' }), [ask(), 'Yes', 'Yes', 'Yes', 'Done']);
    expect(sent.at(-1).text).toMatch(/boss[^]*lead[^]*qa/);
  });

  test.each([
    ['fail', /max_depth|no higher/],
    ['return_best_effort', /Perhaps http[^]*guess/],
  ])('at maxDepth follows %s', async (onMaxDepth, told) => {
    const { sent } = await run(team({ maxDepth: 1, onMaxDepth }), [ask(), 'ESCALATE: Perhaps http', 'Done']);
    expect(sent[2].text).toMatch(told);
  });

  test.each([
    [{ maxDepth: 1 }, ['ESCALATE']],
    [{ defaultBehavior: 'surface_to_user' }, []],
  ])('pauses for the user under %j', async (escalation, replies) => {
    const { result, program } = await run(team(escalation), [ask('ports'), ...replies]);
    expect(result.pending).toMatchObject([{ text: '"dev" asks about ports: Which port?' }]);
    const model = scriptedModel(['Done']);
    const resumed = await fabric.resume(result.run_id, { answer: 'The usual.', model, program });
    expect(resumed.status).toBe('ok');
    expect(model.calls[0].messages.at(-1).content).toContain('The usual.');
    await verified(resumed, program);
  });
});
