import { expect, it } from 'vitest';
import { ServedRuns } from '../../../src/adapters/store/served-runs.ts';
import { refusalOf, runOf, testHome } from './support.ts';

it('takes an answer once for each key, through restarts', async () => {
  const { open } = await testHome();
  const { run_id: id } = await runOf(open(), { target: 'asking' });
  const stalled = open({ maxRunning: 0 });
  const send = (service, answer = 5) => service.answer(id, { answer }, 'k');
  expect(await refusalOf(send(stalled, 'much'))).toBe('float_type');
  expect([(await send(stalled)).repeated, (await send(stalled)).repeated]).toEqual([false, true]);
  await stalled.close();

  const service = open();
  const paused = await service.wait(id);
  expect(paused.pending).toMatchObject([{ text: 'Sure?' }]);
  expect(await send(service)).toMatchObject({ status: 'paused', repeated: true });
  expect(await refusalOf(send(service, true))).toBe('idempotency_conflict');
  expect((await service.wait(id)).head).toBe(paused.head);
});

it('takes a retry whose answer was lost in a crash, but only for its own question', async () => {
  const { open, home } = await testHome();
  const lost = async () => {
    const stalled = open({ maxRunning: 1 });
    const { run_id: id } = await runOf(stalled, { target: 'asking' });
    await stalled.close();
    const dying = open({ maxRunning: 0 });
    await dying.answer(id, { answer: 5 }, 'k');
    await dying.close();
    new ServedRuns(home).removeOrder(id);
    return id;
  };
  const [retried, overtaken] = [await lost(), await lost()];
  const service = open();
  expect((await service.answer(retried, { answer: 5 }, 'k')).repeated).toBe(false);
  await service.answer(overtaken, { answer: 6 });
  await service.wait(overtaken);
  expect(await refusalOf(service.answer(overtaken, { answer: 5 }, 'k'))).toBe('already_answered');
});
