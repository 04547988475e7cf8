import { expect, it, vi } from 'vitest';
import { shownRun } from '../../../src/serve/page/shown-run.ts';
import { Shelf } from '../../../src/serve/runs/shelf.ts';
import { refusalOf, runOf, testHome } from './support.ts';

const idsOf = ({ runs }) => runs.map(({ run_id: id }) => id);

it("lists one tenant's runs, a page at a time", async () => {
  const service = (await testHome()).open({ maxRunning: 0 });
  const ids = [];
  for (const tenant of ['a', 'b', 'a', undefined, 'a'])
    ids.push((await service.start({ target: 'asking', tenant })).run_id);
  const first = await service.list({ tenant: 'a', limit: 2 });
  const last = await service.list({ tenant: 'a', limit: 2, cursor: first.next_cursor });
  expect([idsOf(first), idsOf(last), last.next_cursor]).toEqual([[ids[4], ids[2]], [ids[0]], null]);
  expect((await service.list()).runs.map(({ tenant }) => tenant)).toEqual(['a', null, 'a', 'b', 'a']);
});

it('finds runs without reading their journals, and sees a status change', async ({ onTestFinished }) => {
  const service = (await testHome()).open();
  const { run_id: id } = await runOf(service, { target: 'asking' });
  await runOf(service, { target: 'peek' });
  const isAsking = ({ target }) => target === 'asking';
  const journal = vi.spyOn(Shelf.prototype, 'journal');
  onTestFinished(() => journal.mockRestore());
  expect(await service.find(isAsking)).toEqual([id]);
  expect(journal).not.toHaveBeenCalled();

  const paused = () => service.find(isAsking, (status) => status === 'paused');
  expect(await paused()).toEqual([id]);
  await service.cancel(id);
  expect(await paused()).toEqual([]);
});

it("offers no follow-up to a tenant's failed run", async () => {
  const { open, home } = await testHome();
  const service = open();
  const shown = async (tenant) => {
    const { run_id: id } = await runOf(service, { target: 'peek', conversation: 'c', tenant });
    return shownRun(await service.get(id), home);
  };
  expect(await shown(undefined)).toMatchObject({ status: 'failed', conversation: { id: 'c' } });
  expect(await shown('acme')).toMatchObject({ status: 'failed', conversation: null });
});

it('holds an answer to the size of the queue, but not a cancel', async () => {
  const { open, release } = await testHome();
  const service = open({ maxRunning: 1, maxQueued: 0 });
  const [answered, cancelled] = [
    await runOf(service, { target: 'asking' }),
    await runOf(service, { target: 'asking' }),
  ];
  const held = await service.start({ target: 'held' });
  const answer = () => service.answer(answered.run_id, { answer: 5 }, 'k');
  expect(await refusalOf(answer())).toBe('queue_full');
  expect((await service.cancel(cancelled.run_id)).status).toBe('cancelled');
  release();
  await service.wait(held.run_id);
  expect((await answer()).repeated).toBe(false);
});
