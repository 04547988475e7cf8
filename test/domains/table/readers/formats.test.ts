import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { readAny } from './read.ts';

// Written by XlsxWriter (report), openpyxl (mac) and pyarrow.
const fixture = (name) => readFileSync(new URL(`../../../fixtures/tables/${name}`, import.meta.url));
const readFixture = (name, options) => readAny(name, fixture(name), options);
const faultOf = (...args) =>
  readAny(...args).then(
    () => ({}),
    ({ details }) => details[0],
  );

describe('xlsx', () => {
  test('a report is read without its cover sheet, title, gap, total and footnote', async () => {
    const { cells, said } = await readFixture('report.xlsx');
    expect(cells).toEqual({
      zip: ['06075', '94110', '00501'],
      day: ['2024-03-01', '2024-03-31', '2024-04-01'],
      at: ['09:30:00', '09:30:00', '09:30:00'],
      amount: [10.5, 20, 30],
      units: [1200, 5, 7],
      ratio: [0.5, null, 0.25],
    });
    for (const words of [
      'also has "About", "2024"',
      'totals on row 8',
      '1 error cell (#DIV/0!)',
      'stored as text',
    ])
      expect(said).toContain(words);
  });

  test.each([2024, 3])('sheet=%s joins a merged header and repeats merged labels', async (sheet) => {
    expect((await readFixture('report.xlsx', { sheet })).cells).toEqual({
      Region: ['R&D 😀', 'R&D 😀', 'South'],
      'Q1 Sales': [1, 11, 21],
      'Q1 Cost': [2, 12, 22],
      'Q2 Sales': [3, 13, 23],
      'Q2 Cost': [5, 15, 25],
    });
  });

  test.each([{}, { sheet: 3 }])('the recorded settings read the same table: %j', async (options) => {
    const { cells, settings } = await readFixture('report.xlsx', options);
    expect((await readFixture('report.xlsx', settings)).cells).toEqual(cells);
  });

  test('dates count from 1904 if the workbook says so, and uncomputed formulas are said', async () => {
    const { cells, said } = await readFixture('mac.xlsx');
    expect(cells).toEqual({
      when: ['2024-03-01T23:30:15Z', '1999-12-31'],
      paid: [true, false],
      twice: [null, null],
    });
    expect(said).toContain('2 formulas with no saved value');
  });

  test('an error cell is said in a last row, but not in a subtotal that is left out', async () => {
    const rows = [
      ['team', 'cost', 'ratio'],
      ['a', 1, 0.5],
      ['b', 2, 0.5],
      ['North Total', 3, '#REF!'],
      ['c', 4, 0.5],
      ['d', '9', '#DIV/0!'],
    ];
    const cell = (value) =>
      typeof value === 'number' || value[0] === '#'
        ? `<c t="${value[0] === '#' ? 'e' : 'n'}"><v>${value}</v></c>`
        : `<c t="inlineStr"><is><t>${value}</t></is></c>`;
    const xml = rows.map((row) => `<row>${row.map(cell).join('')}</row>`).join('');
    const sheet = strToU8(`<worksheet><sheetData>${xml}</sheetData></worksheet>`);
    const book = zipSync({ ...unzipSync(fixture('mac.xlsx')), 'xl/worksheets/sheet1.xml': sheet });
    const { cells, said } = await readAny('teams.xlsx', book);
    expect(cells.ratio).toEqual([0.5, 0.5, 0.5, null]);
    expect(said).toContain('1 error cell (#DIV/0!)');
    expect(said).toContain('stored as text');
  });

  test.each([
    ['Cover', ['Prepared by', 'Version'], 'Orders'],
    ['Sheet1', ['Prepared by:', 'Version:'], 'Orders'],
    ['Sheet1', ['Region', 'North'], 'Sheet1'],
  ])('with a first sheet %s that lists %j, %s is read', async (name, labels, expected) => {
    const parts = unzipSync(fixture('report.xlsx'));
    const rows = labels.map(
      (label) => `<row><c t="inlineStr"><is><t>${label}</t></is></c><c><v>3</v></c></row>`,
    );
    const book = zipSync({
      ...parts,
      'xl/workbook.xml': strToU8(strFromU8(parts['xl/workbook.xml']).replace('"About"', `"${name}"`)),
      'xl/worksheets/sheet1.xml': strToU8(`<worksheet><sheetData>${rows.join('')}</sheetData></worksheet>`),
    });
    expect((await readAny('pack.xlsx', book)).settings.sheet).toBe(expected);
  });

  test('a wrong sheet gets a hint', async () => {
    expect((await faultOf('r.xlsx', fixture('report.xlsx'), { sheet: 'Order' })).hint).toContain('Orders');
  });
});

describe('Parquet', () => {
  test('types are kept, and nested columns are said', async () => {
    const { cells, said } = await readFixture('types.parquet');
    expect(cells).toEqual({
      id: ['9007199254740993', '1', null],
      n: [1, -2, null],
      price: [1234.57, -0.07, null],
      day: ['2024-03-01', '1969-12-31', null],
      at: ['2024-03-01T23:30:00Z', null, null],
      clock: ['09:30:00', null, null],
      zip: ['06075', 'NA', null],
      ok: [true, false, null],
      'who.name': ['Ann', 'Bo', null],
      'who.age': [30, null, null],
      tags: ['["a","b"]', '[]', null],
    });
    expect(said).toMatch(/inside "who"[^]*"tags": lists/);
  });

  test.each(['none', 'snappy', 'gzip', 'brotli', 'zstd', 'lz4'])('the codec %s', async (codec) => {
    expect((await readFixture('codecs.parquet')).cells[codec]).toEqual(Array(50).fill([1.5, 2.5]).flat());
  });
});

describe('JSON', () => {
  const RECORDS = '[{"a": "x", "b": 1}, {"a": "y", "b": 2}]';

  test.each([
    RECORDS,
    `{"meta": {"page": 1}, "data": {"items": ${RECORDS}}}`,
    `{"schema": {"fields": [{"name": "a"}, {"name": "b"}]}, "data": ${RECORDS}}`,
    '{"columns": ["a", "b"], "index": [0, 1], "data": [["x", 1], ["y", 2]]}',
    '{"columns": [{"name": "a"}, {"name": "b"}], "rows": [["x", 1], ["y", 2]]}',
    '{"a": {"0": "x", "1": "y"}, "b": {"0": 1, "1": 2}}',
    '{"0": {"a": "x", "b": 1}, "1": {"a": "y", "b": 2}}',
    '{"a": ["x", "y"], "b": [1, 2]}',
    '[["a", "b"], ["x", 1], ["y", 2]]',
    '{"a": "x", "b": 1}\r\n\r\n{"a": "y", "b": 2}',
    'a;b\nx;1\ny;2',
  ])('%s is a table, by any name and packed or not', async (text) => {
    for (const name of ['t.json', 'stdin', 't.csv', 't.xlsx'])
      expect((await readAny(name, text)).cells).toEqual({ a: ['x', 'y'], b: [1, 2] });
    const { cells, settings } = await readAny('t.json.gz', gzipSync(text));
    expect(cells).toEqual({ a: ['x', 'y'], b: [1, 2] });
    expect((await readAny('t.json', text, settings)).cells).toEqual(cells);
  });

  test('keys keep their order, objects are flattened, and long integers keep their digits', async () => {
    const text = '[{"id": 9007199254740993, "2024": NaN, "__proto__": {"x": 1}}, {"id": 1, "2024": 3}]';
    const { value, cells } = await readAny('t.json', text);
    expect(value.columns.map(({ name }) => name)).toEqual(['id', '2024', '__proto__.x']);
    expect(cells).toEqual({ id: ['9007199254740993', '1'], 2024: [null, 3], '__proto__.x': [1, null] });
  });

  test('a true number beside a decimal comma keeps its value', async () => {
    expect((await readAny('t.json', '[{"x": 1.234}, {"x": "2,5"}]')).cells.x).toEqual([1.234, 2.5]);
  });

  test.each(['{"a": 1}', '[1, 2]', '[]', '[[1, 2], [3, 4]]', '{"values": [1, 2]}'])(
    '%s stays JSON',
    async (text) => {
      expect(await readAny('t.json', text)).toMatchObject({ type: 'json', value: JSON.parse(text) });
    },
  );

  test('of two tables neither is taken until one is named', async () => {
    const text = `{"one": ${RECORDS}, "two": [{"c": 5}]}`;
    expect(await readAny('t.json', text)).toMatchObject({
      type: 'json',
      said: expect.stringContaining('t.records=one'),
    });
    expect((await readAny('t.json', text, { records: 'two' })).cells).toEqual({ c: [5] });
    expect((await readAny('t.json', RECORDS, { format: 'json' })).value).toEqual(JSON.parse(RECORDS));
  });

  test('a .jsonl file of one line is one record', async () => {
    expect((await readAny('t.jsonl', '{"a": 1, "b": [2]}')).cells).toEqual({ a: [1], b: ['[2]'] });
  });

  test('a bad line is named', async () => {
    expect(await faultOf('t.jsonl', '{"a": 1}\n{"a": 2}\n{"a": }')).toMatchObject({
      type: 'json_decode',
      line: 3,
    });
  });
});

test.each(['report.xlsx', 'types.parquet'])('%s is known by its content', async (name) => {
  const { cells } = await readFixture(name);
  expect((await readAny('stdin', gzipSync(fixture(name)))).cells).toEqual(cells);
  expect((await readAny('wrong.csv', fixture(name))).cells).toEqual(cells);
});

test.each(['NORTH', 'north.', 'ｎｏｒｔｈ'])('%s beside north is kept, with a warning', async (label) => {
  const { cells, warnings } = await readAny('t.csv', `k,x\nnorth,1\nnorth,5\n${label},2\n`);
  expect([cells.k[2], warnings]).toEqual([label, [expect.stringContaining('rows 1 and 3 spell one label')]]);
});

test('spellings=merge gives each label its commonest spelling, but for single letters and text=', async () => {
  const csv =
    'k,grade,code,x\nnorth,a,ab,1\nNorth,A,AB,2\n,a,ab,3\nSouth,a,ab,4\nNorth,a,ab,5\nSOUTH.,a,ab,6\n';
  expect((await readAny('t.csv', csv)).said).toContain('pass --read t.spellings=merge');
  expect((await readAny('t.csv', csv, { spellings: 'keep' })).warnings).toEqual([]);
  const { cells, said, settings } = await readAny('t.csv', csv, { spellings: 'merge', text: 'code' });
  expect(cells.k).toEqual(['North', 'North', null, 'South', 'North', 'South']);
  expect([cells.grade[1], cells.code[1]]).toEqual(['A', 'AB']);
  expect(said).toContain('2 cells took the commonest spelling');
  expect((await readAny('t.csv', csv, settings)).cells).toEqual(cells);
});

const compound = (stream) =>
  Buffer.concat([Buffer.from('d0cf11e0a1b11ae1', 'hex'), Buffer.from(stream, 'utf16le')]);
const padded = zipSync({ ...unzipSync(fixture('mac.xlsx')), 'xl/big.xml': new Uint8Array(200_000) });

test.each([
  ...['t.csv', 't.json', 't.jsonl', 't.xlsx', 't.parquet'].map((name) => ['empty_file', name, '']),
  ['unsupported_format', 't.xls', compound('Workbook')],
  ['encrypted_file', 't.xlsx', compound('EncryptedPackage')],
  ['unsupported_format', 't.ods', zipSync({ 'content.xml': strToU8('<a/>') })],
  ['damaged_file', 't.xlsx', fixture('mac.xlsx').subarray(0, 2000)],
  ['damaged_file', 't.parquet', fixture('types.parquet').subarray(0, 2000)],
  ['damaged_file', 't.csv.gz', gzipSync('a,b\n1,2\n').subarray(0, 16)],
  ['limit_exceeded', 'large.csv.gz', gzipSync('1\n'.repeat(100_000))],
  ['limit_exceeded', 'two-members.csv.gz', Buffer.concat([gzipSync('1\n'.repeat(100_000)), gzipSync('1\n')])],
  ['limit_exceeded', 'large.xlsx', padded],
])('%s: %s', async (type, name, content) => {
  expect((await faultOf(name, content, {}, { input_bytes: 100_000 })).type).toBe(type);
});
