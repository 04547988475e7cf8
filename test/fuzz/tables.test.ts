import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { table } from '../../domains/table/index.ts';
import { writers } from '../../domains/table/writers/index.ts';
import { readAny } from '../domains/table/readers/read.ts';
import { projectRoot } from '../support/files.ts';
import { attempt, fuzz, patience } from './campaign.ts';
import { byteMutation, jsonMutation, textMutation, textOf } from './mutations.ts';

const fixture = (name) => readFileSync(join(projectRoot, 'test/fixtures/tables', name));

/** Small, so that a size which is merely large is refused and not built. */
const LIMITS = { input_bytes: 1 << 22 };

/** The reading, if there is one, once it is seen to be a sound table that its settings read again. */
async function readSoundly(name, content) {
  const { value: reading } = await attempt(() => readAny(name, content, {}, LIMITS));
  if (reading?.type !== 'dataframe') return reading;
  const { rowCount, columns } = reading.value;
  expect(new Set(columns.map(({ name }) => name)).size).toBe(columns.length);
  for (const { codes, values, dictionary } of columns) {
    expect((codes ?? values).length).toBe(rowCount);
    if (codes) expect(codes.every((code) => code < dictionary.length)).toBe(true);
  }
  expect((await readAny(name, content, reading.settings, LIMITS)).cells).toEqual(reading.cells);
  return reading;
}

const CSVS = [
  'id,name,amount,day\n1,"Ng, A",10.5,2024-01-31\n2,"say ""hi""",-3,2024-02-29\n3,"two\nlines",,2024-03-01\n',
  'Sales report\r\n\r\nregion;units;price;when\r\nNord;1.200;3,50 €;31.01.2024\r\nSüd;15;(4,25 €);01.02.2024\r\nTotal;1.215;;\r\n',
  '# note\nzip\tshare\tok\tat\n00501\t5%\tyes\t1/2/2024 3:04 PM\n10001\tNA\tno\t13/2/2024 11:00 AM\n',
];
const CSV_TOKENS = [
  ...',;\t|"\n#.-(%$',
  '""',
  '\r\n',
  'NA',
  'Total',
  '1,5',
  '007',
  'sep=;\n',
  '=1',
  'T25:61',
  '+14:00',
];

test('a damaged CSV file is a sound table or is refused', patience, () =>
  fuzz(50, [fc.constantFrom(...CSVS), textMutation(CSV_TOKENS)], (text, mutate) =>
    readSoundly('t.csv', mutate(text)),
  ),
);

test('a number is read as itself, however its column is dressed', patience, () => {
  const cents = fc.array(fc.integer({ min: -1e11, max: 1e11 }), { minLength: 1, maxLength: 6 });
  const locale = fc.constantFrom('en-US', 'de-DE', 'fr-FR', 'de-CH', 'en-IN');
  const style = fc.constantFrom({}, { useGrouping: false }, { style: 'currency', currency: 'EUR' });
  return fuzz(15, [cents, locale, style], async (amounts, language, options) => {
    const { format } = new Intl.NumberFormat(language, { minimumFractionDigits: 2, ...options });
    const numbers = amounts.map((amount) => amount / 100);
    const rows = numbers.map((number, row) => `r${row};${format(number)}`);
    const { cells } = await readAny('t.csv', ['id;x', ...rows].join('\n'));
    // A spelling that is not known stays text. It never becomes another number.
    expect([numbers, numbers.map(format)]).toContainEqual(cells.x);
  });
});

test('a date that is not in the calendar never becomes one that is', patience, () => {
  const parts = [
    fc.integer({ min: 1896, max: 2104 }),
    fc.nat(13),
    fc.oneof(fc.nat(32), fc.constantFrom(29, 30, 31)),
  ];
  return fuzz(25, [...parts, fc.boolean()], async (year, month, day, isIso) => {
    const [mm, dd] = [month, day].map((part) => String(part).padStart(2, '0'));
    const iso = `${year}-${mm}-${dd}`;
    const [known, cell] = isIso ? ['2024-01-31', iso] : ['31.01.2024', `${dd}.${mm}.${year}`];
    const { cells } = await readAny('t.csv', `id,x\na,${known}\nb,${cell}\n`);
    const isReal = new Date(Date.UTC(year, month - 1, day)).toISOString().startsWith(iso);
    expect(isReal ? [iso] : [cell, null]).toContain(cells.x[1]);
  });
});

test('any table that is written is read back, in each format', patience, () => {
  const text = textOf([...',;\t"\n<>&\'\\ é😀', '_x000D_', ']]>', '&amp;'], 5).map((inner) => `q${inner}q`);
  const number = fc.double({ min: -1e15, max: 1e15, noNaN: true }).map((value) => value + 0);
  const rows = fc.array(fc.tuple(text, fc.option(number), fc.boolean()), { maxLength: 5 });
  return fuzz(15, [rows, fc.constantFrom(...Object.keys(writers))], async (drawn, extension) => {
    const all = [['first', 0.5, true], ...drawn];
    const cells = Object.fromEntries(
      ['name', 'x', 'ok'].map((name, at) => [name, all.map((row) => row[at])]),
    );
    const written = await writers[extension](table(cells));
    const bytes = written instanceof Uint8Array ? written : Buffer.concat([...written]);
    expect((await readAny(`t${extension}`, bytes)).cells).toEqual(cells);
  });
});

const RECORDS = [
  { id: 1, name: 'a', address: { city: 'Oslo', zip: '0150' }, tags: ['x', 'y'], at: '2024-01-31T10:00:00Z' },
  { id: 2, name: null, address: { city: 'Bern' }, tags: [], price: 2.5 },
];
const SHAPES = [
  RECORDS,
  { data: RECORDS },
  { a: [1, 2], b: ['x', 'y'] },
  {
    columns: ['a', 'b'],
    data: [
      [1, 2],
      [3, 4],
    ],
  },
];

test('JSON of any shape is a sound table, or the value itself', patience, () =>
  fuzz(30, [fc.constantFrom(...SHAPES), jsonMutation()], async (shape, mutate) => {
    const text = JSON.stringify(mutate(shape));
    const reading = await readSoundly('t.json', text);
    if (reading?.type === 'json') expect(JSON.stringify(reading.value)).toBe(text);
  }),
);

test('a table under an empty key is read again by its settings', async () => {
  expect((await readSoundly('t.json', '{"": [{"a": 1}]}')).cells).toEqual({ a: [1] });
});

test('damaged JSON and JSON Lines are sound or are refused', patience, () => {
  const files = [
    ['t.json', JSON.stringify(RECORDS, null, 1)],
    ['t.jsonl', RECORDS.map((record) => JSON.stringify(record)).join('\n')],
  ];
  const tokens = [...'{}[],:"\n', '//', '/*', 'NaN', '\\u', '\\ud800', '"id":3,'];
  return fuzz(30, [fc.constantFrom(...files), textMutation(tokens)], ([name, text], mutate) =>
    readSoundly(name, mutate(text)),
  );
});

test('a workbook with damaged XML in a good zip is sound or is refused', patience, () => {
  const books = ['report.xlsx', 'mac.xlsx'].map((name) => unzipSync(fixture(name)));
  const parts = books.flatMap((files, book) =>
    Object.keys(files).flatMap((path) => (/^xl\/(?!theme)/.test(path) ? [[book, path]] : [])),
  );
  const tokens = [
    ...'<>/"&',
    '&#x110000;',
    '<row r="1048577">',
    '<c r="XFD9"><v>1</v></c>',
    ' t="s"',
    ' t="d"',
    ' s="99"',
    '<mergeCell ref="A1:XFD1048576"/>',
    '<![CDATA[',
    '<!DOCTYPE',
    '0',
    '999999',
  ];
  return fuzz(20, [fc.constantFrom(...parts), textMutation(tokens)], ([book, path], mutate) => {
    const changed = strToU8(mutate(strFromU8(books[book][path])));
    return readSoundly('t.xlsx', zipSync({ ...books[book], [path]: changed }, { level: 0 }));
  });
});

test.each(['report.xlsx', 'types.parquet', 'codecs.parquet'])(
  '%s with changed bytes is sound or is refused',
  patience,
  (name) => {
    const bytes = fixture(name);
    return fuzz(5, [byteMutation], (mutate) => readSoundly(name, mutate(bytes)));
  },
);
