import fc from 'fast-check';
import { expect, test } from 'vitest';
import { groupBy } from '../../../domains/table/frame/groups.ts';
import { allRows, sortByValue } from '../../../domains/table/frame/order.ts';
import { table } from '../../../domains/table/index.ts';

/** By the language's own comparison, with NaN last. */
const compare = (a, b, sign = 1) =>
  Number.isNaN(a) || Number.isNaN(b) ? Number.isNaN(a) - Number.isNaN(b) : sign * ((a > b) - (a < b));

test("the radix sort agrees with the language's stable sort", () => {
  const value = fc.oneof(fc.double(), fc.constantFrom(0, -0, NaN, 1, 1 + 2 ** -52, -1, -1 - 2 ** -52));
  const property = fc.property(fc.array(value, { maxLength: 30 }), fc.boolean(), (values, descending) => {
    const rows = allRows(values.length).reverse();
    const expected = [...rows].sort((a, b) => compare(values[a], values[b], descending ? -1 : 1));
    expect([...sortByValue(rows, Float64Array.from(values), descending)]).toEqual(expected);
  });
  fc.assert(property, { seed: 1 });
});

test('groups of several keys are in the order of the keys, with missing last', () => {
  const cell = fc.constantFrom(1, 2, 3, NaN);
  const property = fc.property(fc.array(fc.tuple(cell, cell, cell), { maxLength: 30 }), (rows) => {
    const { columns } = table(Object.fromEntries([0, 1, 2].map((key) => [key, rows.map((row) => row[key])])));
    const groups = groupBy(columns, rows.length);
    const labels = rows.map(String);
    const sorted = [...new Set(labels)].sort();
    expect(groups.count).toBe(sorted.length);
    expect(rows.map((_, row) => groups.groupOf(row))).toEqual(labels.map((label) => sorted.indexOf(label)));
    for (const [group, label] of sorted.entries())
      expect([...groups.rowsOf(group)]).toEqual([...labels.keys()].filter((row) => labels[row] === label));
  });
  fc.assert(property, { seed: 1 });
});
