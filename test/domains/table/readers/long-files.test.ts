import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { read } from './read.ts';

// A long file's cells are collected while its lines are still being sorted out.
const COUNT = 3000;
const LAST = COUNT - 1;

function fileOf(change = (cells) => cells, below = []) {
  const rows = Array.from({ length: COUNT }, (_, row) => {
    const note = row % 7 === 0 ? `"a, ""${row}""\nb"` : `${row > 2500 ? 'é' : 'n'}${row}`;
    return change([note, row / 4, `2024-01-${10 + (row % 20)}`], row).join(',');
  });
  return ['note,x,day', ...rows, ...below].join('\r\n');
}

function expectedOf(text, numbers = ['x']) {
  const records = parse(text, { columns: true, skip_empty_lines: true });
  const cellsOf = (name) =>
    records.map(({ [name]: cell }) => (cell === '' ? null : numbers.includes(name) ? Number(cell) : cell));
  return { note: cellsOf('note'), x: cellsOf('x'), day: cellsOf('day') };
}

test.each([
  ['even rows', undefined],
  ['long first rows', ([note, ...rest], row) => [row < 150 ? 'w'.repeat(900) : note, ...rest]],
  [
    'rows that looked like footnotes',
    (cells, row) => (row % 500 === 200 ? ['\r\nNote: late', '', ''] : cells),
  ],
])('a long file with %s reads as csv-parse reads it', async (_, change) => {
  const text = fileOf(change);
  expect((await read(text)).cells).toEqual(expectedOf(text));
});

test('a column is text if a late cell or an option says so', async () => {
  const late = fileOf(([note, x, day], row) => [note, row === 1500 ? 'twelve' : x, day]);
  expect((await read(late)).cells).toEqual(expectedOf(late, []));
  expect((await read(fileOf(), { text: 'x' })).cells).toEqual(expectedOf(fileOf(), []));
});

test.each([
  ['at the end', []],
  ['above a long footnote', ['', `Note: ${'w'.repeat(20_000)}`]],
])('a total %s is left out', async (_, footer) => {
  // The sum of 0 to LAST, in quarters.
  const total = `Total,${(LAST * COUNT) / 8},`;
  expect((await read(fileOf(undefined, [total, ...footer]))).cells).toEqual(expectedOf(fileOf()));
});
