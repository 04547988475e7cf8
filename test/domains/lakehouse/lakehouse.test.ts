import { rmSync } from 'node:fs';
import { scriptedModel } from 'heddle/testing';
import { expect, test } from 'vitest';
import { cellsOfRecords, parseDocument } from '../../../domains/lakehouse/source/records.ts';
import { typeOfCells } from '../../../domains/lakehouse/source/types.ts';
import { heddle } from '../../support/cli.ts';
import { ORDERS, ordersFabric, PARAMS } from './orders.ts';

const faults = ({ errors }) => errors.flatMap(({ details }) => details.map(({ type }) => type));
const ingest = async (params = {}, inputs = {}) =>
  (await ordersFabric()).fabric.run('ingest_to_lakehouse', { params: { ...PARAMS, ...params }, inputs });

let rendered;
async function dagCode() {
  const { fabric, output } = await ordersFabric();
  return (rendered ??= await output(await fabric.run('ingest_to_lakehouse', { params: PARAMS }), 'dag_code'));
}

test.each([
  ['bigint', ['1', '-20', 'NA']],
  ['double', ['1', '2.5', '1e3']],
  ['varchar', ['007', '12']],
  ['varchar', ['12345678901234567890']],
  ['varchar', ['2023-02-29']],
  ['varchar', ['']],
  ['boolean', ['TRUE', 'false']],
  ['timestamp', ['2024-02-29', '2024-03-01 10:00:00']],
])('%s fits %j', (type, cells) => expect(typeOfCells(cells)).toBe(type));

test.each([
  ['one.jsonl', '{"id": 1, "lines": [{"n": 2}]}\n', true],
  ['one.json', '{"id": 1, "tags": ["a"]}', true],
  ['wrapped.json', '{"data": {"items": [{"id": 1}]}}', false],
  ['spread.json', '{\n"id": 1\n}', false],
])('whether %s is JSON Lines with one record', (file, text, isRecord) => {
  expect(parseDocument(text, file)).toEqual(isRecord ? [JSON.parse(text)] : JSON.parse(text));
});

test.each([
  // 2^53 + 1 is the first integer that a double lacks.
  ['9007199254740993', 'bigint'],
  ['-999999999999999999', 'bigint'],
  ['1234567890123456789012345', 'varchar'],
  ['0.1234567890123456', 'double'],
])('the JSON number %s keeps its digits, and is a %s', (id, type) => {
  const record = `{"note": "a \\" 12345678901234567", "id": ${id}}`;
  for (const text of [`[${record}, ${record}]`, `${record}\n${record}\n`]) {
    const [notes, ids] = cellsOfRecords(parseDocument(text, 'ids.json')).columns;
    expect(notes.cells[0]).toBe('a " 12345678901234567');
    expect(ids.cells).toEqual([id, id]);
    expect(typeOfCells(ids.cells)).toBe(type);
  }
});

test('a run verifies when its file is gone', async () => {
  const { cwd, fabric, output } = await ordersFabric();
  const run = await fabric.run('ingest_to_lakehouse', { params: PARAMS });
  expect(run.errors).toEqual([]);
  expect(run.warnings.join()).not.toMatch(/template|refused/);
  expect(
    (await output(run, 'schema')).columns.slice(0, 4).map(({ name, type }) => `${name} ${type}`),
  ).toEqual(['order_id bigint', 'region varchar', 'amount double', 'at timestamptz']);
  rmSync(`${cwd}/orders.csv`);
  expect((await heddle(['verify', run.run_id], { cwd })).status).toBe(0);
});

const api = { type: 'api', url: 'http://127.0.0.1/orders' };

test.each([
  [{ business_keys: [], gold_measures: ['region', 'amout'] }, ['wrong_dtype', 'column_not_found', 'missing']],
  [{ source: { type: 'csv', path: 'absent.csv' } }, ['file_not_found']],
  [{ source: api }, ['missing_input']],
  [{ source: { ...api, query: { apiKey: 'abc' } } }, ['secret']],
  [{ schedule: 'often', start_date: '2026-02-30' }, ['value_error', 'value_error']],
  [{ load_mode: 'overwrite', watermark_column: 'at' }, ['value_error']],
])('%j is refused', async (params, types) => {
  const found = await ingest(params).then(faults, (error) => faults({ errors: [error] }));
  expect(found.filter((type) => type !== 'upstream_failed')).toEqual(types);
});

test('a sample stands for an api', async () => {
  const source = { ...api, records_path: 'data' };
  expect((await ingest({ source }, { sample: { json: { data: ORDERS } } })).errors).toEqual([]);
});

test.each([
  ['# eval(x), import os\nnote = "exec(x)"', []],
  ['import os', ['banned_import']],
  ['from os import system as run\nrun("x")', ['banned_import', 'banned_call']],
  ['x = f"{eval(y)}"', ['banned_call']],
  ['connect(password="abc")', ['secret']],
  ['x = {"api_key": "abc"}', ['secret']],
  ['run_sql("DROP " + "TABLE t")', ['destructive_sql']],
  ['run_sql("delete from t -- where")', ['destructive_sql']],
  ['def broken(:', ['syntax_error']],
])('dag_check on %j', async (added, types) => {
  const code = await dagCode();
  const { cwd, fabric } = await ordersFabric({ 'dag.py': `${code}${added}\n` });
  const run = fabric.run('dag_check', { inputs: { code: `${cwd}/dag.py` } });
  expect(await run.then(faults, (error) => faults({ errors: [error] }))).toEqual(types);
});

test('a task that is never called is missing', async () => {
  const code = (await dagCode()).replace(' >> build_gold()', '');
  const { cwd, fabric } = await ordersFabric({ 'dag.py': code });
  expect(faults(await fabric.run('dag_check', { inputs: { code: `${cwd}/dag.py` } }))).toEqual([
    'missing_task',
  ]);
});

test('a question about a DAG reaches the team', async () => {
  const model = scriptedModel([
    { delegations: [{ id: 'build', agent: 'lakehouse_team', instruction: 'Load orders.csv.' }] },
    { objective: 'Load orders', steps: [{ id: 'load', component: 'ingest_to_lakehouse', params: PARAMS }] },
    { verdict: 'approved', summary: 'The key suits the source.', issues: [] },
    'The DAG is ready.',
  ]);
  const { fabric } = await ordersFabric({}, { model });
  const run = await fabric.ask('Write an Airflow DAG for orders.csv');
  expect(run.errors).toEqual([]);
  expect(run.agents.map(({ path }) => path)).toContain('lead/lakehouse_team/dag_reviewer');
});

test('a plain question still goes to the analyst', async () => {
  const { cwd, fabric } = await ordersFabric();
  const run = await fabric.ask('Mean amount by region', { inputs: { data: `${cwd}/orders.csv` } });
  expect(run.agents.map(({ path }) => path).sort()).toEqual(['lead', 'lead/analyst']);
});
