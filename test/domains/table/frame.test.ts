import fc from 'fast-check';
import { columnNamed, factorOf, mean, numericColumn, quantile, sum, table, variance } from 'heddle/table';
import { expect, test } from 'vitest';
import { profileTable } from '../../../domains/table/frame/profile.ts';

test('a table refuses ragged, mixed and infinite columns', () => {
  expect(() => table({ a: [1], b: [1, 2] })).toThrow('has 2 values');
  expect(() => table({ a: [1, 'x'] })).toThrow('mixes number and text');
  expect(() => table({ a: [Infinity] })).toThrow('not a finite number');
});

test('a table is also made from rows, where a cell that is left out is missing', () => {
  const rows = [{ a: 1 }, { b: 'x', a: 2 }, { constructor: true }];
  expect(table(rows)).toEqual(
    table({ a: [1, 2, null], b: [null, 'x', null], constructor: [null, null, true] }),
  );
  expect(table([])).toEqual({ rowCount: 0, columns: [] });
});

test.each([
  [{ a: 'abc' }, 'Column "a" is not a list'],
  [{ a: 1 }, 'Column "a" is not a list'],
  [[{ a: 1 }, [2]], 'Row 2 is not an object'],
  [new Map([['a', [1]]]), 'A table is made from'],
  [undefined, 'A table is made from'],
])('%o is not taken for a table', (data, message) => {
  expect(() => table(data)).toThrow(message);
});

test('columns are found by name', () => {
  const data = table({ mass: [1, null, 3], g: ['a', 'b', null] });
  expect(numericColumn(data, 'mass')).toEqual({ values: Float64Array.of(1, 3), missing: 1 });
  expect(() => numericColumn(data, 'g')).toThrow('holds text');
  const details = [expect.objectContaining({ type: 'column_not_found', hint: 'Did you mean "mass"?' })];
  expect(() => columnNamed(data, 'mas')).toThrow(expect.objectContaining({ details }));
});

test.each([
  [
    ['😀', 'b', null, 'Ａ', 'B'],
    ['B', 'b', 'Ａ', '😀'],
    [3, 1, -1, 2, 0],
  ],
  [
    [10, 9, -0, 0, null],
    ['0', '9', '10'],
    [2, 1, 0, 0, -1],
  ],
  [
    [true, false],
    ['false', 'true'],
    [1, 0],
  ],
  [
    [new Date('2026-07-01T09:30Z'), new Date('2026-07-01')],
    ['2026-07-01', '2026-07-01T09:30:00Z'],
    [1, 0],
  ],
])('%j has ordered levels', (x, levels, codes) => {
  expect(factorOf(table({ x }).columns[0])).toEqual({ levels, codes: Int32Array.from(codes) });
});

test('moments keep their accuracy', () => {
  expect(sum([1, 1e100, 1, -1e100])).toBe(2);
  expect(mean([0.1, 0.1, 0.1])).toBe(0.1);
  expect(variance([0.1, 0.1, 0.1])).toBe(0);
  // NIST NumAcc4: sd 0.1, though doubles hold its values only to about 1e-9.
  const far = [10000000.2, ...Array.from({ length: 500 }, () => [10000000.1, 10000000.3]).flat()];
  expect(Math.sqrt(variance(far))).toBeCloseTo(0.1, 14);
  // R: quantile(1:10).
  const oneToTen = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10];
  expect([0, 0.25, 0.5, 1].map((p) => quantile(oneToTen, p))).toEqual([1, 3.25, 5.5, 10]);
});

test('a profile lists categories and masks everything else', () => {
  const { rows, columns } = profileTable(
    table({
      g: ['b', 'a', 'b', 'a', null],
      year: [2008, 2007, 2007, 2007, 2008],
      x: [1.5, 2, 3, 4, null],
      id: ['Ab-12', 'Cd-34', 'Éf-56', '李四', null],
      email: Array(5).fill('jo@x.io'),
    }),
  );
  expect(rows).toBe(5);
  expect(columns).toEqual([
    { name: 'g', type: 'text', missing: 1, distinct: 2, levels: ['a', 'b'] },
    { name: 'year', type: 'number', missing: 0, distinct: 2, min: 2007, max: 2008, levels: ['2007', '2008'] },
    { name: 'x', type: 'number', missing: 1, distinct: 4, min: 1.5, max: 4 },
    { name: 'id', type: 'text', missing: 1, distinct: 4, shape: 'Aa-99' },
    { name: 'email', type: 'text', missing: 0, distinct: 1, shape: 'aa@a.aa' },
  ]);
});

test("a number column's levels are its distinct values in order, however many", () => {
  const cell = fc.oneof(
    fc.constantFrom(null, 0, -0),
    fc.integer({ min: -40, max: 40 }),
    fc.double({ noNaN: true, noDefaultInfinity: true }),
  );
  const property = fc.property(fc.array(cell, { maxLength: 400, size: 'max' }), (drawn) => {
    const cells = [1, ...drawn];
    const { levels, codes } = factorOf(table({ x: cells }).columns[0]);
    const distinct = [...new Set(cells)].filter((value) => value !== null).sort((a, b) => a - b);
    expect(levels).toEqual(distinct.map(String));
    expect([...codes]).toEqual(cells.map((value) => distinct.indexOf(value)));
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});
