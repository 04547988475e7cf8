import type { Groups } from './groups.ts';

/** A column's numbers, group by group. Its arrays are shared, and must not be changed. */
export interface GroupedNumbers {
  /** 1 for each row that has a number, and otherwise 0. */
  present: Uint8Array;
  /** Those that are present, in row order. */
  of(group: number): Float64Array;
}

// Measures of one column tend to come together. To keep every column would double the table's memory.
const latest = new WeakMap<Groups, { values: Float64Array; grouped: GroupedNumbers }>();

export function groupedNumbers(values: Float64Array, groups: Groups): GroupedNumbers {
  const known = latest.get(groups);
  if (known?.values === values) return known.grouped;
  const grouped = gather(values, groups);
  latest.set(groups, { values, grouped });
  return grouped;
}

function gather(values: Float64Array, groups: Groups): GroupedNumbers {
  const starts = new Int32Array(groups.count);
  for (let group = 1; group < groups.count; group++)
    starts[group] = starts[group - 1]! + groups.sizeOf(group - 1);
  const ends = starts.slice();
  const gathered = new Float64Array(values.length);
  const present = new Uint8Array(values.length);
  for (let row = 0; row < values.length; row++) {
    if (Number.isNaN(values[row])) continue;
    gathered[ends[groups.groupOf(row)]!++] = values[row]!;
    present[row] = 1;
  }
  return { present, of: (group) => gathered.subarray(starts[group], ends[group]) };
}
