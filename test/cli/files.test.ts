import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { openRun } from '../../src/index.ts';
import { cellsOf } from '../domains/table/readers/read.ts';
import { heddle } from '../support/cli.ts';
import { plan, SALES, skill, step, testFabric } from '../support/fabric.ts';
import { tempFolder } from '../support/files.ts';

const filter = (id, where, data = '$inputs.sales') => step(id, 'filter', { where }, { inputs: { data } });
const PLAN = plan(
  filter('some', 'amount > 1'),
  filter('big', 'amount > 10', 'some.data'),
  filter('small', 'amount < 2'),
);

test('inspect reads packed standard input, and stores nothing', async () => {
  const cwd = tempFolder();
  const { json } = await heddle(['inspect', '-', '--json'], { cwd, input: gzipSync('{"a":1}\n{"a":3}\n') });
  expect(json()).toMatchObject({
    format: 'jsonl',
    gzip: true,
    rows: 2,
    columns: [{ name: 'a', type: 'number', missing: 0, min: 1, max: 3 }],
    first_rows: [[1], [3]],
  });
  expect(readdirSync(cwd)).toEqual([]);
});

test.each([['inspect'], ['run', 'summary'], ['ask', 'Describe it']])(
  '%s: a wrong --read is wrong usage',
  async (...words) => {
    const cwd = tempFolder({ 'sales.csv': SALES });
    const { status, stderr } = await heddle([...words, 'sales.csv', '--read', 'delimeter=tab'], { cwd });
    expect([status, stderr]).toEqual([2, expect.stringContaining('"delimiter"')]);
  },
);

test('--out lists the candidates for one file, and writes a named one, a folder and the report', async () => {
  const cwd = tempFolder({ 'sales.csv': SALES, 'plan.json': JSON.stringify(PLAN) });
  const unclear = await heddle(['run', 'plan.json', 'sales.csv', '--out', 'x.csv'], { cwd });
  expect([unclear.status, unclear.stderr]).toEqual([
    2,
    expect.stringContaining('x.csv: big.data, small.data.'),
  ]);

  const outs = ['big=x.csv', 'all', 'r.html'].flatMap((out) => ['--out', out]);
  expect((await heddle(['resume', 'last', '--json', ...outs], { cwd })).json().status).toBe('ok');
  expect(readFileSync(join(cwd, 'x.csv'), 'utf8')).toBe('group,amount\nb,20\nb,30\n');
  expect(readdirSync(join(cwd, 'all'))).toEqual(['big_data.csv', 'small_data.csv']);
  expect(existsSync(join(cwd, 'r.html'))).toBe(true);

  const clash = await heddle(['resume', 'last', '--out', 'big=sales.csv'], { cwd });
  expect(clash.stderr).toContain('would_overwrite_input');
  expect(cellsOf((await (await openRun('last', { cwd })).output('small.data')).columns[1])).toEqual([1]);
});

test.each([
  ['./sales.csv', 'would_overwrite_input'],
  ['x.docx', 'unknown_format'],
])('--out %s is refused before the run', async (out, type) => {
  const cwd = tempFolder({ 'sales.csv': SALES });
  const { status, stderr } = await heddle(['run', 'summary', 'sales.csv', '--out', out], { cwd });
  expect([status, stderr]).toEqual([2, expect.stringContaining(type)]);
  expect(readdirSync(cwd)).toEqual(['sales.csv']);
});

test('a report replaces neither an input nor any other data', async () => {
  const fabric = await testFabric({ 'copy.csv': SALES });
  await fabric.run('summary', { inputs: { sales: 'sales.csv' } });
  for (const [file, type] of [
    ['sales.csv', 'would_overwrite_input'],
    ['copy.csv', 'cannot_write'],
  ]) {
    const { status, stderr } = await heddle(['report', 'last', '--out', file], { cwd: fabric.cwd });
    expect([status, stderr]).toEqual([2, expect.stringContaining(type)]);
    expect(readFileSync(join(fabric.cwd, file), 'utf8')).toBe(SALES);
  }
});

test('--out says so when the run has no table', async () => {
  const { status, stderr } = await heddle(['run', 'calc', '--param', 'expression=1+1', '--out', 'x.csv']);
  expect([status, stderr]).toEqual([1, expect.stringContaining('no_output')]);
});

test('a table in a .json file feeds a json port as it is written', async () => {
  const code = 'export default ({ inputs }) => ({ result: { first: inputs.items[0] } });';
  const fabric = await testFabric({
    ...skill('first', { inputs: { items: { type: 'json' } } }, { code }),
    'list.json': '[{"a": "1"}]',
  });
  for (const target of ['first', plan(step('s', 'first'))]) {
    const { steps } = await fabric.run(target, { inputs: { list: 'list.json' } });
    expect(steps[0].result.first).toEqual({ a: '1' });
  }
});
