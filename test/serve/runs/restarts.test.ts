import { readFileSync, writeFileSync } from 'node:fs';
import { expect, it, vi } from 'vitest';
import { journalFile } from '../../../src/adapters/store/home.ts';
import { fabricOf } from '../../../src/fabric/fabric.ts';
import { problems } from '../../support/fabric.ts';
import { testHome } from './support.ts';

/** Stops four services in turn, each in the run's second step. A crash is a stop that writes no last line. */
async function stopFourTimes({ isCrash }) {
  const place = await testHome();
  let id;
  for (let stops = 1; stops <= 4; stops++) {
    const service = place.open();
    id ??= (await service.start({ target: 'held' })).run_id;
    await vi.waitUntil(() => place.calls.length === 1 + stops, { timeout: 10_000, interval: 5 });
    await service.close();
    const file = journalFile(place.home, id);
    if (isCrash) writeFileSync(file, readFileSync(file, 'utf8').replace(/.*\n$/, ''));
  }
  place.release();
  return { ...place, id };
}

it('gives up a run after three restarts that got it no further, and leaves it to be resumed', async () => {
  const { open, id, calls, workspace } = await stopFourTimes({ isCrash: true });
  const service = open();
  expect(problems(await service.wait(id))).toEqual(['too_many_crashes at ']);
  expect(calls).toHaveLength(5);
  expect((await fabricOf(workspace).resume(id)).status).toBe('ok');
  expect((await service.get(id)).status).toBe('ok');
});

it('does not count a clean shutdown', async () => {
  const { open, id } = await stopFourTimes({ isCrash: false });
  expect((await open().wait(id)).status).toBe('ok');
});
