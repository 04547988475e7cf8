import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { FabricError, loadFabric, openRun } from 'heddle';
import { expect, test } from 'vitest';
import { project } from '../../audit/verify/records.ts';
import { adding, journalOf, program, refusal } from './orders.ts';

const echo = program('echo', [{ kind: 'value', id: 'same', value: { fill: '{{payload.result}}' } }]);

test('the payload is given whole, as params, or as the instruction', async () => {
  const { fabric, record } = await project();
  expect((await fabric.run(echo, { payload: [1] })).output).toEqual([1]);
  expect((await fabric.run(echo, { params: { a: 1 } })).output).toEqual({ a: 1 });
  expect((await fabric.run(echo, { instruction: 'Hello' })).output).toBe('Hello');

  const chat = { ...echo, admit: (given) => ({ user: 'ann', ...given }), conversationOf: ({ user }) => user };
  await fabric.run(chat, { payload: {}, tenant: 'a' });
  const turnsOf = async (options) =>
    record((await fabric.run(chat, { payload: {}, ...options })).run_id).journal.start.request.conversation;
  expect(await turnsOf({ tenant: 'a' })).toMatchObject({ id: 'ann', turns: [{}] });
  expect(await turnsOf({ tenant: 'b' })).toEqual({ id: 'ann', turns: [] });
  expect(await turnsOf({ tenant: 'a', conversation: 'other' })).toEqual({ id: 'other', turns: [] });
});

test('a wrong tree, payload or export starts no run', async () => {
  const { fabric, home } = await project({
    'two.ts': `export const a = ${adding(1, 'a')}; export const b = ${adding(2, 'b')};`,
  });
  const admit = () => {
    throw FabricError.of('usage', { type: 'missing', msg: 'There is no order.' });
  };
  expect(await refusal(fabric.run({ ...echo, admit }))).toBe('missing');
  expect(await refusal(fabric.run(echo, { payload: { n: NaN } }))).toBe('not_finite');
  expect(await refusal(fabric.run(program('p', [{ kind: 'step', id: 's', component: 'sumary' }])))).toBe(
    'unknown_component',
  );
  expect(await refusal(fabric.run('summary', { payload: 1 }))).toBe('extra_forbidden');
  expect(await refusal(fabric.run('absent.ts'))).toBe('file_not_found');
  await expect(fabric.run('two.ts')).rejects.toThrow('several workflows: a, b');
  await expect(fabric.run('two.ts#c')).rejects.toThrow('no workflow "c"');
  expect(existsSync(join(home, 'runs'))).toBe(false);
});

test('another fabric finds the export, and a bundle never chooses the code to load', async () => {
  const source = `globalThis.timesLoaded = (globalThis.timesLoaded ?? 0) + 1; export const flow = ${adding(40)};`;
  const here = await project({ 'flows.ts': source });
  const there = await project({ 'flows.ts': source });
  const paused = await here.fabric.run('flows.ts#flow');
  expect(here.record('last').journal.start.request.target.source).toEqual({
    module: 'flows.ts',
    export: 'flow',
    hash: expect.stringMatching(/^[0-9a-f]{64}$/),
  });
  await (await openRun('last', here.at)).export(join(there.cwd, 'paused.zip'));
  const elsewhere = await loadFabric({ ...here.at, cwd: there.cwd });
  expect((await elsewhere.resume(paused.run_id, { answer: 2 })).output).toBe(42);
  await (await openRun('last', here.at)).export(join(there.cwd, 'done.zip'));

  expect(await refusal(there.fabric.resume('paused.zip', { answer: 3 }))).toBe('missing_code');
  expect(await there.verify('done.zip')).toMatchObject({
    status: 'missing_code',
    problem: { hint: expect.stringContaining('--workflow FILE') },
  });
  expect(globalThis.timesLoaded).toBe(1);
  expect(existsSync(join(there.home, 'runs'))).toBe(false);
  expect(await there.verify('done.zip', { program: 'flows.ts' })).toMatchObject({ ok: true, notes: [] });
  delete globalThis.timesLoaded;
});

test('a script that runs its workflow as it loads starts no second run when it is loaded for it', async () => {
  const { fabric, at, cwd, home, verify } = await project({
    'script.ts': `import { loadFabric } from 'heddle';
      export const flow = ${adding(40)};
      await (await loadFabric({ cwd: import.meta.dirname, env: {} })).run(flow);`,
  });
  const paused = await fabric.run('script.ts');
  expect((await (await loadFabric(at)).resume('last', { answer: 2 })).output).toBe(42);
  expect((await verify('last')).status).toBe('verified');
  expect(readdirSync(join(home, 'runs'))).toEqual([paused.run_id]);
  expect(journalOf(cwd, paused)).toContain('"module":"script.ts"');
});
