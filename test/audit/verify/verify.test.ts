import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openRun } from 'heddle';
import { scriptedModel } from 'heddle/testing';
import { expect, test } from 'vitest';
import { tempFolder } from '../../support/files.ts';
import { doubling, FABRIC, PLAN, project, REPLY, SALES } from './records.ts';

test('a run verifies with no model and no input file, and nothing is written', async () => {
  const p = await project();
  const run = await p.askModel(['Not a plan.', PLAN, 'It sold 4711 units.', REPLY]);
  rmSync(join(p.cwd, 'sales.csv'));
  const before = readdirSync(p.cwd, { recursive: true });
  expect(await p.verify('last', { head: run.head })).toEqual({
    run_id: run.run_id,
    head: run.head,
    ok: true,
    status: 'verified',
    problem: null,
    notes: [],
    checked: {
      inputs: 1,
      steps: 2,
      claims: 1,
      earlier_runs: 0,
      model_calls: 4,
      outside_calls: 0,
      functions: 0,
      tool_calls: 0,
      answers: 0,
    },
  });
  expect(readdirSync(p.cwd, { recursive: true })).toEqual(before);
  expect((await openRun('last', p.at)).result).toEqual(run);
});

test('runs that failed, or ran out of budget or time, verify as what they are', async () => {
  const p = await project({ ...doubling('throw new Error("No.");'), 'bad.json': '{' });
  const runs = [
    await p.fabric.run('double', { params: { x: 1 } }),
    await p.fabric.run('summary', { inputs: { data: 'bad.json' } }),
    await p.askModel([PLAN], { budget: { max_llm_calls: 0 } }),
    await p.fabric.run('summary', { inputs: p.inputs, budget: { max_wall_time_sec: 0 } }),
  ];
  for (const { run_id: id, status } of runs) {
    expect(status).toBe('failed');
    expect((await p.verify(id)).problem).toBeNull();
  }
  expect((await p.verify('last')).notes).toEqual([expect.stringContaining('was not computed again')]);
});

test('a cancelled run is unfinished, until it is resumed', async () => {
  const p = await project();
  const controller = new AbortController();
  const onEvent = ({ type }) => type === 'step_started' && controller.abort();
  const { run_id: id } = await p.askModel([PLAN], { signal: controller.signal, onEvent });
  expect(await p.verify(id)).toMatchObject({ ok: false, status: 'unfinished' });
  const { head } = await p.fabric.resume(id, { model: scriptedModel([REPLY]) });
  expect(await p.verify(id, { head })).toMatchObject({ ok: true, notes: [], checked: { model_calls: 2 } });
});

test("the auditor's own file is held to the recorded one, under any of its names", async () => {
  const p = await project({ 'mine.csv': SALES, 'other.csv': `${SALES}north,1\n` });
  await p.askModel();
  for (const name of ['sales', 'sales.csv', 'data']) {
    expect((await p.verify('last', { inputs: { [name]: 'mine.csv' } })).ok).toBe(true);
    expect((await p.verify('last', { inputs: { [name]: 'other.csv' } })).status).toBe('wrong_input');
  }
  for (const wrong of [
    { inputs: { sale: 'mine.csv' } },
    { inputs: { sales: 'none.csv' } },
    { head: 'abc' },
    { head: '' },
  ]) {
    await expect(p.verify('last', wrong)).rejects.toMatchObject({ category: 'usage' });
  }
});

async function doubledThenRewritten(body) {
  const p = await project(doubling());
  await p.fabric.run('double', { params: { x: 4 } });
  writeFileSync(join(p.cwd, 'skills/double/compute.ts'), doubling(body)['skills/double/compute.ts']);
  return p.verify('last');
}

test('changed code with identical results passes, with a note', async () => {
  expect(await doubledThenRewritten('return { result: { twice: params.x + params.x } };')).toMatchObject({
    ok: true,
    notes: [expect.stringMatching(/The code of "double" has changed.*identical/)],
  });
});

test.each([
  ['return { result: { twice: params.x * 3 } };', 'The record has 8, but here it is 12.'],
  ['throw new Error("No.");', expect.stringContaining('fails here')],
])('a changed component is named as the cause: %s', async (body, msg) => {
  expect(await doubledThenRewritten(body)).toMatchObject({
    status: 'different',
    problem: { msg, hint: expect.stringContaining('The code of "double" has changed') },
  });
});

test('missing code names the package and the version to install', async () => {
  const { 'fabric.md': _, ...skill } = doubling();
  const pack = Object.entries(skill).map(([name, text]) => [`node_modules/heddle-twice/${name}`, text]);
  const p = await project({
    ...Object.fromEntries(pack),
    'node_modules/heddle-twice/package.json': '{ "name": "heddle-twice", "version": "2.1.0" }',
    'fabric.md': '---\nroot: analyst\npacks: [heddle-twice]\n---\n',
  });
  await p.fabric.run('double', { params: { x: 4 } });
  const run = await openRun('last', { home: p.home, cwd: tempFolder(), env: {} });
  expect(await run.verify()).toMatchObject({
    status: 'missing_code',
    problem: { loc: ['double:compute'], hint: expect.stringContaining('heddle-twice@2.1.0') },
  });
});

test('a run verifies with its pack as published, whose code is not said to have changed', async () => {
  const { 'fabric.md': fabric, ...skill } = doubling();
  const under = (dir) =>
    Object.fromEntries(Object.entries(skill).map(([name, text]) => [`${dir}/${name}`, text]));
  const p = await project({ 'fabric.md': fabric, ...under('domains/twice') });
  await p.fabric.run('double', { params: { x: 4 } });
  const cwd = tempFolder({
    ...under('node_modules/heddle-twice'),
    'node_modules/heddle-twice/package.json': '{ "name": "heddle-twice", "version": "2.1.0" }',
    'fabric.md': '---\nroot: analyst\npacks: [heddle-twice]\n---\n',
  });
  const { status, notes } = await (await openRun('last', { home: p.home, cwd, env: {} })).verify();
  expect(status).toBe('verified');
  expect(notes.join('\n')).toContain('heddle-twice@2.1.0');
  expect(notes.join('\n')).not.toContain('has changed');
});

test('what a component read is replayed, and never read again', async () => {
  const files = doubling('return { result: { twice: context.read * 2 } };', 'reads: true\n');
  files['skills/double/compute.ts'] += 'export const read = () => ++globalThis.timesRead;\n';
  globalThis.timesRead = 0;
  const p = await project(files);
  await p.fabric.run('double', { params: { x: 4 } });
  await (await openRun('last', p.at)).export('run.zip');
  expect(await p.verify('run.zip')).toMatchObject({ ok: true, checked: { steps: 1, outside_calls: 1 } });
  expect(globalThis.timesRead).toBe(1);
  delete globalThis.timesRead;
});

async function conversation() {
  const p = await project(FABRIC);
  const first = await p.askModel([PLAN, REPLY], { conversation: 'c' });
  const second = await p.askModel([PLAN, 'As before, {{q1_total.result.values.units}}.'], {
    conversation: 'c',
  });
  expect(second.answer.claims).toMatchObject([{ value: 30, path: `@${first.run_id}/analyst/total` }]);
  return { ...p, first: first.run_id, second: second.run_id };
}

test('a cited earlier run is verified too, and travels in the bundle', async () => {
  const p = await conversation();
  const exported = await (await openRun(p.second, p.at)).export('run.zip');
  expect(exported.earlier_runs).toEqual([p.first]);
  rmSync(join(p.home, 'runs', p.first), { recursive: true });
  expect(await p.verify('run.zip')).toMatchObject({ ok: true, checked: { earlier_runs: 1 } });
  expect(await p.verify(p.second)).toMatchObject({
    status: 'damaged',
    problem: { msg: expect.stringContaining(p.first) },
  });
});

/** Makes the second run say 31, as a version whose prompts may differ would. */
function carry31({ start, replaceAll }) {
  start.request.conversation.turns[0].sources.q1_total.result.values.units = 31;
  start.versions.heddle = '0.0.1';
  for (const lead of ['before, ', '"text":"', '"value":']) replaceAll(`${lead}30`, `${lead}31`);
}

test('a forged carried value fails', async () => {
  const p = await conversation();
  p.forge(p.second, carry31);
  expect(await p.verify(p.second)).toMatchObject({
    status: 'different',
    problem: { hint: expect.stringContaining(p.first) },
  });
});

test("a carried value cannot pass for one of the run's own", async () => {
  const p = await conversation();
  p.forge(p.second, (forging) => {
    carry31(forging);
    forging.replaceAll(`@${p.first}/`, '');
  });
  expect((await p.verify(p.second)).problem.loc).toEqual(['request', 'conversation', 'turns', 0]);
});

test('a forgery in the earlier run fails the later one', async () => {
  const p = await conversation();
  const head = p.forge(
    p.first,
    ({ effect }) => (effect('total:compute').outcome.value.result.values.units = 31),
  );
  expect((await p.verify(p.second)).status).toBe('damaged');
  p.forge(p.second, ({ start }) => (start.request.conversation.turns[0].head = head));
  expect((await p.verify(p.second)).problem.msg).toBe(
    `In the earlier run ${p.first}: The record has 31, but here it is 30.`,
  );
});
