import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { fabricOf } from '../../../src/fabric/fabric.ts';
import { openOffers } from '../../../src/serve/offers.ts';
import { audit } from '../../../src/serve/threads/audits.ts';
import { refusalOf, runOf, testHome } from './support.ts';

const FLOW = `import { ask, workflow, z } from 'heddle/builder';
export default workflow({ name: 'filed' })
  .step('twice', ask(({ payload }) => 'Is it ' + payload + '?', { answer: z.number() }))
  .build();`;

it('leaves a paused run alone while its module is not offered, whoever started it', async () => {
  const { open, cwd, home, workspace } = await testHome();
  const file = join(cwd, 'flow.ts');
  writeFileSync(file, FLOW);
  const offering = open({ offers: await openOffers(workspace, { workflows: ['flow.ts'] }) });
  const served = await runOf(offering, { target: 'filed', payload: 1 });
  const direct = await fabricOf(workspace).run('flow.ts', { payload: 1 });
  const other = open();
  for (const { run_id: id, head } of [served, direct]) {
    expect(await refusalOf(other.answer(id, { answer: 1 }))).toBe('not_offered');
    expect(await refusalOf(other.cancel(id))).toBe('not_offered');
    expect(await other.wait(id)).toMatchObject({ status: 'paused', head });
    await offering.answer(id, { answer: 1 });
    expect((await offering.wait(id)).status).toBe('ok');
  }
  const verify = (modules) =>
    audit({ cwd, home, env: {} }, { runId: served.run_id, name: 'verify', args: [], modules });
  expect([(await verify([])).status, (await verify([file])).ok]).toEqual(['missing_code', true]);
}, 30_000);

it('leaves an interrupted run for a server that offers its workflow', async () => {
  const { open, calls, release } = await testHome();
  const first = open();
  const { run_id: id } = await first.start({ target: 'held' });
  await vi.waitUntil(() => calls.length === 2, { timeout: 10_000, interval: 5 });
  await first.close();
  release();

  const other = open({ offers: undefined });
  expect((await other.list()).runs).toMatchObject([{ status: 'interrupted' }]);
  expect(await refusalOf(other.wait(id))).toBe('not_offered');
  expect(calls).toHaveLength(2);
  expect((await open().wait(id)).status).toBe('ok');
});
