import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { unzipSync, zipSync } from 'fflate';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { verifyRecord } from '../../src/audit/verify/verify.ts';
import { openRecord } from '../../src/audit/record/open.ts';
import { openWorkspace } from '../../src/fabric/workspace.ts';
import { openRun } from '../../src/index.ts';
import { tempFolder } from '../support/files.ts';
import { attempt, fuzz, patience } from './campaign.ts';
import { byteMutation, jsonMutation, textMutation } from './mutations.ts';
import { bundleOf, chained, recordRuns } from './records.ts';

const cwd = tempFolder({}, afterAll);
const at = { cwd, home: join(cwd, '.heddle'), env: {} };
const file = join(cwd, 'run.zip');
const MARKUP = '"><marquee>';
let runs;
let auditor;

beforeAll(async () => {
  runs = await recordRuns(cwd);
  auditor = await openWorkspace(at);
});

const anyRun = fc.noBias(fc.nat()).map((n) => Object.keys(runs)[n % Object.keys(runs).length]);

/** Every reader gives its result or a typed error, and only the true answer verifies. */
async function audit(bundle, { answer, id }) {
  writeFileSync(file, bundle);
  const { value: run } = await attempt(() => openRun(file, at));
  if (!run) return;
  await attempt(() => run.why(answer.claims[0]?.text ?? '1'));
  await attempt(() => run.trace());
  const { value: page = '' } = await attempt(() => run.report());
  expect(page.includes(MARKUP)).toBe(false);
  await attempt(() => run.diff(id));
  await attempt(() => run.export('copy.zip'));
  const { value: verdict } = await attempt(() => verifyRecord(openRecord(file, at), auditor));
  if (verdict?.ok) expect(run.result.answer).toEqual(answer);
}

test('a record that is chained again unchanged is the same record', async () => {
  for (const run of Object.values(runs)) {
    writeFileSync(file, bundleOf(run));
    expect((await openRun(file, at)).result.head).toBe(run.head);
  }
  writeFileSync(file, bundleOf(runs.planned));
  expect(await (await openRun(file, at)).verify()).toMatchObject({ status: 'verified' });
});

test('an entry of any shape, in a good chain, harms no reader', patience, () =>
  fuzz(
    10,
    [anyRun, fc.noBias(fc.nat()), fc.boolean(), jsonMutation([MARKUP, MARKUP, MARKUP])],
    (name, n, isLast, mutate) => {
      const run = runs[name];
      const index = isLast ? run.entries.length - 1 : n % run.entries.length;
      return audit(bundleOf({ ...run, entries: run.entries.with(index, mutate(run.entries[index])) }), run);
    },
  ),
);

test('a malformed step is named, and entries that contradict each other are put down to the record', async () => {
  const forged = async (change) => {
    const entries = structuredClone(runs.planned.entries);
    change(entries);
    writeFileSync(file, bundleOf({ ...runs.planned, entries }));
    return openRun(file, at);
  };
  await expect(forged((entries) => (entries.at(-1).outcome.steps[1].path = null))).rejects.toThrow(
    'outcome.steps[1].path',
  );
  const run = await forged((entries) => (entries.find(({ kind }) => kind === 'model').outcome.value = null));
  await expect(run.trace()).rejects.toMatchObject({
    details: [{ type: 'damaged_record' }],
    cause: expect.any(TypeError),
  });
});

test('entries that are lost or out of order, in a good chain, harm no reader', patience, () =>
  fuzz(2, [anyRun, fc.noBias(fc.nat()), fc.noBias(fc.nat()), fc.boolean()], (name, from, to, isLost) => {
    const run = runs[name];
    const entries = [...run.entries];
    const taken = entries.splice(from % entries.length, 1);
    if (!isLost) entries.splice(to % entries.length, 0, ...taken);
    return audit(bundleOf({ ...run, entries }), run);
  }),
);

test('a spec of any shape, under its right hash, harms no reader', patience, () =>
  fuzz(2, [anyRun, jsonMutation()], (name, mutate) =>
    audit(bundleOf({ ...runs[name], spec: mutate(runs[name].spec) }), runs[name]),
  ),
);

test('a journal with changed text opens only as far as it is unchanged', patience, () =>
  fuzz(10, [textMutation([...'{}",:', '\n\n', '\r\n'])], async (mutate) => {
    const { id, entries } = runs.order;
    const text = chained(entries);
    const changed = mutate(text);
    const folder = join(at.home, 'runs', id);
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, 'journal.jsonl'), changed);
    const { value: record } = await attempt(() => openRecord(id, at));
    writeFileSync(join(folder, 'journal.jsonl'), text);
    if (record) expect(record.journal.entries).toEqual(entries.slice(0, changed.split('\n').length - 1));
  }),
);

test('a bundle with a changed manifest or changed bytes is refused, or is the same run', patience, () =>
  fuzz(5, [jsonMutation(), byteMutation], async (reshape, mutate) => {
    const bundle = bundleOf(runs.order);
    const files = unzipSync(bundle);
    const manifest = reshape(JSON.parse(Buffer.from(files['bundle.json'])));
    const relisted = zipSync(
      { ...files, 'bundle.json': Buffer.from(`${JSON.stringify(manifest, null, 2)}\n`) },
      { level: 0 },
    );
    // A zip's directory is at its end.
    const misfiled = Buffer.concat([bundle.subarray(0, -300), mutate(bundle.subarray(-300))]);
    for (const bytes of [relisted, misfiled]) {
      writeFileSync(file, bytes);
      const { value: record } = await attempt(() => openRecord(file, at));
      if (record) expect(record.journal.head).toBe(runs.order.head);
    }
  }),
);
