import { writeFileSync } from 'node:fs';
import { afterAll, expect, test } from 'vitest';
import { handOverNote } from '../../src/adapters/store/home.ts';
import { prune } from '../../src/adapters/store/prune.ts';
import { blobsOf } from '../../src/adapters/store/run-record.ts';
import { openWorkspace } from '../../src/fabric/workspace.ts';
import { openBench } from '../../src/temporal/worker/bench.ts';
import { skill, testFabric } from '../support/fabric.ts';

const code = 'export const read = () => ({ n: 1 }); export default () => ({ result: {} });';
const fabric = await testFabric(skill('fetching', { reads: true }, { code }), {}, afterAll);
const { run_id: runId } = await fabric.run('preview', { inputs: { sales: 'sales.csv' } });
const model = { complete: () => Promise.reject(new Error('It broke.')) };
const workspace = await openWorkspace({ cwd: fabric.cwd, env: {}, model });

async function perform(kind, request) {
  const task = { runId, turn: { id: 'turn', cache: false }, path: `a:${kind}`, kind, request };
  return (await openBench(workspace, {}, task))(task, new AbortController().signal);
}

test('what a worker has read is not pruned before the journal names it', async () => {
  const { home } = workspace;
  writeFileSync(handOverNote(home, runId), '{}');
  const { outcome } = await perform('read', { component: 'fetching', params: {}, model_written: false });
  prune(home, { keep: 0 }, blobsOf);
  expect(Buffer.from(fabric.blobs.get(outcome.value.hash)).toString()).toBe('{"n":1}');
});

test("a model's exception becomes a FabricError, which Temporal does not retry", async () => {
  await expect(perform('model', {})).rejects.toMatchObject({
    category: 'dependency',
    details: [{ type: 'code_error', msg: 'The model threw: It broke.' }],
  });
});
