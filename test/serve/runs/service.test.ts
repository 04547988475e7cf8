import { appendFileSync, readdirSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { prune } from '../../../src/adapters/store/prune.ts';
import { blobsOf } from '../../../src/adapters/store/run-record.ts';
import { fabricOf } from '../../../src/fabric/fabric.ts';
import { openRun } from '../../../src/index.ts';
import { publicEvent } from '../../../src/serve/runs/public-event.ts';
import { plan, problems, step } from '../../support/fabric.ts';
import { eventsOf, refusalOf, runOf, testHome, uploadSales } from './support.ts';

const calc = (expression) => ({ target: 'calc', params: { expression } });
const total = { target: 'aggregate', params: { measures: { total: 'sum(amount)' } } };
const story = (events) =>
  events.map(({ event }) => [event.type, event.path ?? event.status].join(' ').trim());
const expectNoGap = (events) => expect(events.map(({ seq }) => seq)).toEqual(events.map((_, at) => at + 1));

describe('requests', () => {
  it('runs on an upload, under its name', async () => {
    const service = (await testHome()).open();
    const { id } = await uploadSales(service);
    const result = await runOf(service, { ...total, inputs: { sales: id } });
    expect(result.steps[0].result.values.total).toBe(69);
    expect(result.inputs[0].file).toBe('sales.csv');
    expect(await service.get(result.run_id)).toMatchObject({ status: 'ok', target: 'aggregate', result });
  });

  it('refuses what is wrong, and leaves nothing behind', async () => {
    const { open, home } = await testHome();
    const service = open({ maxUploadBytes: 10 });
    expect(await refusalOf(uploadSales(service))).toBe('upload_too_large');
    expect(await refusalOf(service.upload('../a.csv', []))).toBe('value_error');
    for (const [request, type] of [
      [{}, 'missing'],
      [{ question: 'Why?', tennant: 'a' }, 'extra_forbidden'],
      [{ target: 'plan.json' }, 'unknown_component'],
      [{ target: {} }, 'missing,missing'],
      [{ target: plan(7) }, 'dict_type'],
      [{ target: 'calc', payload: 1 }, 'extra_forbidden'],
      [{ target: 'calc', as_of: 'soon' }, 'value_error'],
      [{ target: 'held', payload: 1, params: { a: 1 } }, 'extra_forbidden'],
      [
        { question: 'Why?', inputs: { a: 'closed.txt' }, budget: { max_llm_calls: 1e6 } },
        'budget_raised,unknown_input',
      ],
    ])
      expect(await refusalOf(service.start(request)), JSON.stringify(request)).toBe(type);
    expect(await refusalOf(service.get('../runs'))).toBe('unknown_run');
    expect((await service.list()).runs).toEqual([]);
    expect([...readdirSync(join(home, 'uploads')), ...readdirSync(join(home, 'blobs'))]).toEqual([]);
  });

  it('applies a lower budget', async () => {
    const service = (await testHome()).open();
    const result = await runOf(service, { target: 'held', budget: { max_tool_calls: 1 } });
    expect(result.errors[0].category).toBe('budget');
  });

  it('lets a path reach only a folder that was opened', async () => {
    const { open, cwd } = await testHome();
    const [shut, opened] = [open(), open({ roots: ['open'] })];
    const closed = plan(step('look', 'peek', { file: 'open/../closed.txt' }));
    const refused = [await runOf(shut, { target: 'peek' }), await runOf(opened, { target: closed })];
    symlinkSync('../closed.txt', join(cwd, 'open/link'));
    refused.push(await runOf(opened, { target: 'peek', params: { file: 'open/link' } }));
    for (const result of refused) expect(problems(result).join()).toContain('path_not_allowed');
    expect((await runOf(opened, { target: 'peek' })).steps[0].result.text).toBe('open');
    expect((await (await openRun(refused[0].run_id, { cwd, env: {} })).verify()).ok).toBe(true);
  });

  it('gives one run for one key, at once or after a restart', async () => {
    const { open } = await testHome();
    const [service, other] = [open(), open()];
    const all = await Promise.all([service, service, other].map((one) => one.start(calc('1 + 1'), 'k')));
    expect(new Set(all.map(({ run_id }) => run_id)).size).toBe(1);
    expect(all.filter(({ repeated }) => !repeated)).toHaveLength(1);
    await other.wait(all[0].run_id);
    await service.close();
    const again = await open().start({ params: { expression: '1 + 1' }, target: 'calc' }, 'k');
    expect(again).toMatchObject({ run_id: all[0].run_id, status: 'ok', repeated: true });
    expect(await refusalOf(other.start(calc('1 + 2'), 'k'))).toBe('idempotency_conflict');
    expect((await other.start({ ...calc('1 + 2'), tenant: 'b' }, 'k')).repeated).toBe(false);
  });

  it('runs a follow-up after the turn before it, with its file, even past a cancelled turn', async () => {
    const service = (await testHome()).open();
    const { id } = await uploadSales(service);
    const [, dropped, last] = await Promise.all([
      service.start({ ...total, inputs: { sales: id }, conversation: 'c' }),
      service.start({ ...total, conversation: 'c' }),
      service.start({ ...total, conversation: 'c' }),
    ]);
    expect(last.status).toBe('queued');
    await service.cancel(dropped.run_id);
    expect((await service.wait(last.run_id)).steps[0].result.values.total).toBe(69);
  });
});

describe('the queue', () => {
  it('is bounded, and its runs can be cancelled, waiting or going', async () => {
    const { open, calls } = await testHome();
    const service = open({ maxRunning: 1, maxQueued: 1 });
    const going = await service.start({ target: 'held' });
    const waiting = await service.start({ target: 'held' });
    expect([going.status, waiting.status]).toEqual(['running', 'queued']);
    expect(await refusalOf(service.start(calc('1')))).toBe('queue_full');
    await vi.waitFor(() => expect(calls).toEqual(['one', 'two']));
    for (const { run_id } of [waiting, going, going])
      expect((await service.cancel(run_id)).result.status).toBe('cancelled');
    expect(service.stats()).toMatchObject({ queued: 0, running: 0, finished: { cancelled: 2 } });
    expect(open().stats()).toMatchObject({ queued: 0, running: 0 });
    expect(calls).toEqual(['one', 'two']);
    expect(await refusalOf(service.cancel((await runOf(service, calc('1'))).run_id))).toBe('run_finished');
  });

  it("goes on after a shutdown, telling nothing twice, and leaves a live service's runs alone", async () => {
    const { open, calls, release, home } = await testHome();
    const first = open({ maxRunning: 1 });
    const { run_id: id } = await first.start({ target: 'held' });
    const queued = await first.start(calc('6 * 7'));
    await vi.waitFor(() => expect(calls).toEqual(['one', 'two']));
    const bystander = open();
    expect(bystander.stats()).toMatchObject({ queued: 0, running: 0 });
    expect(await refusalOf(bystander.cancel(id))).toBe('run_locked');
    const heard = eventsOf(first, id);
    await first.close();
    expect(await refusalOf(first.start(calc('1')))).toBe('shutting_down');
    appendFileSync(join(home, 'runs', id, 'events.jsonl'), '\0\0\n{"seq":');
    prune(home, { keep: 0 }, blobsOf);
    release();

    const second = open();
    const events = [...(await heard), ...(await eventsOf(second, id, (await heard).at(-1).seq))];
    expectNoGap(events);
    expect(story(events)).toEqual([
      'run_started',
      'step_started first',
      'step_finished first',
      'step_started second',
      'run_resumed',
      'step_finished second',
      'run_finished ok',
    ]);
    expect(calls).toEqual(['one', 'two', 'two']);
    expect((await second.wait(queued.run_id)).steps[0].result.value).toBe(42);
  });

  it('leaves a queued run whose program is no longer offered', async () => {
    const { open } = await testHome();
    const first = open({ maxRunning: 0 });
    const { run_id: id } = await first.start({ target: 'held' });
    await first.close();
    const second = open({ offers: undefined });
    expect(await refusalOf(second.wait(id))).toBe('not_offered');
    expect(await eventsOf(second, id)).toEqual([]);
  });
});

describe('a pause', () => {
  it('is answered once, and the answer outlives the service', async () => {
    const { open, calls, workspace } = await testHome();
    const { run_id: id, pending } = await runOf(open(), { target: 'asking' });
    expect(pending[0].text).toBe('How much?');
    const stalled = open({ maxRunning: 0 });
    expect(await refusalOf(stalled.answer(id, { answer: 'much' }))).not.toBe('not refused');
    const both = [5, 6].map((answer) => refusalOf(stalled.answer(id, { answer })));
    expect(await Promise.all(both)).toEqual(['not refused', 'not_waiting']);
    await stalled.close();

    const service = open();
    expect((await service.wait(id)).pending[0].text).toBe('Sure?');
    expect(await refusalOf(service.answer(id, { answer: 7, question: 'amount' }))).toBe('already_answered');
    await service.answer(id, { answer: true });
    const events = await eventsOf(service, id);
    expectNoGap(events);
    expect(story(events).filter((line) => /finished/.test(line))).toEqual([
      'step_finished first',
      'run_finished paused',
      'step_finished amount',
      'run_finished paused',
      'step_finished sure',
      'run_finished ok',
    ]);
    expect(calls).toEqual(['one']);
    expect(workspace.unfinished.size).toBe(0);
  });

  it('can be cancelled', async () => {
    const { open, cwd, workspace } = await testHome();
    const service = open();
    const { run_id: id } = await runOf(service, { target: 'asking' });
    expect((await service.cancel(id)).status).toBe('cancelled');
    expect(story(await eventsOf(service, id)).at(-1)).toBe('run_finished cancelled');
    expect(await refusalOf(service.answer(id, { answer: 1 }))).toBe('not_waiting');
    const stored = await openRun(id, { cwd, env: {}, workflows: workspace.workflows });
    expect((await stored.verify()).status).toBe('unfinished');
  });
});

describe('what is stored', () => {
  it("is listed in pages, newest first, with other processes' runs and past a damaged one", async () => {
    const { open, workspace, home } = await testHome();
    const service = open();
    const ids = [(await fabricOf(workspace).run('calc', { params: { expression: '1' } })).run_id];
    for (const n of ['2', '3']) ids.unshift((await runOf(service, calc(n))).run_id);
    writeFileSync(join(home, 'runs', ids[1], 'journal.jsonl'), 'damaged\n');
    const first = await service.list({ limit: 2 });
    const second = await service.list({ limit: 2, cursor: first.next_cursor });
    expect([...first.runs, ...second.runs].map(({ run_id, status }) => [run_id, status])).toEqual([
      [ids[0], 'ok'],
      [ids[1], 'failed'],
      [ids[2], 'ok'],
    ]);
    expect(second.next_cursor).toBeNull();
  });

  it('is pruned with its run, but an upload not before a day has passed', async () => {
    const { open, home } = await testHome();
    const service = open();
    const { id } = await uploadSales(service);
    await service.wait((await service.start({ ...total, inputs: { data: id } }, 'k')).run_id);
    const left = () =>
      ['runs', 'keys', 'queue', 'uploads', 'blobs'].map((one) => readdirSync(join(home, one)).length);
    prune(home, { keep: 1 }, blobsOf);
    expect(left()).toEqual([1, 1, 0, 1, 2]);
    prune(home, { keep: 0 }, blobsOf);
    expect(left()).toEqual([0, 0, 0, 1, 1]);
    utimesSync(join(home, 'uploads', id), 0, 0);
    prune(home, { keep: 0 }, blobsOf);
    expect(left()).toEqual([0, 0, 0, 0, 0]);
  });

  it('holds no number that a model typed', () => {
    const problem = {
      loc: [],
      type: 'ungrounded_number',
      msg: '"4,321" and forty-two are typed.',
      hint: '4321',
    };
    const events = [
      { type: 'reply_rejected', path: 'a', purpose: 'answer', problems: [problem] },
      {
        type: 'plan_accepted',
        path: 'a',
        plan: { objective: 'Show 4321', steps: [{ rationale: 'It is 4321' }] },
      },
    ];
    expect(JSON.stringify(events.map(publicEvent))).not.toMatch(/\d|forty/);
  });
});
