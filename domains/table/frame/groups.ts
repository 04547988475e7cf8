import { factorOf } from './factor.ts';
import { allRows, sortByRank, startsOfRanks } from './order.ts';
import type { Column } from './table.ts';

/** A partition of a table's rows, in the order of the keys with missing last. */
export interface Groups {
  count: number;
  groupOf(row: number): number;
  sizeOf(group: number): number;
  /** In ascending order. */
  rowsOf(group: number): Int32Array;
}

/** One group, even if there are no rows. */
export function wholeTable(rowCount: number): Groups {
  return { count: 1, groupOf: () => 0, sizeOf: () => rowCount, rowsOf: () => allRows(rowCount) };
}

export function groupBy(keys: readonly Column[], rowCount: number): Groups {
  if (keys.length === 0) return wholeTable(rowCount);
  const { ranks, count } = keys.map(rankingOf).reduce(refine);
  const starts = startsOfRanks(ranks, count);
  // Counts and sums need no list of each group's rows.
  let rows: Int32Array | undefined;
  return {
    count,
    groupOf: (row) => ranks[row]!,
    sizeOf: (group) => starts[group + 1]! - starts[group]!,
    rowsOf: (group) =>
      (rows ??= sortByRank(allRows(rowCount), ranks, starts)).subarray(starts[group], starts[group + 1]),
  };
}

/** Each row's rank. Every rank below `count` is used. */
interface Ranking {
  ranks: Int32Array;
  count: number;
}

function rankingOf(column: Column): Ranking {
  const { levels, codes: ranks } = factorOf(column);
  const firstMissing = ranks.indexOf(-1);
  if (firstMissing < 0) return { ranks, count: levels.length };
  for (let row = firstMissing; row < ranks.length; row++) if (ranks[row]! < 0) ranks[row] = levels.length;
  return { ranks, count: levels.length + 1 };
}

/** Ranks by `major`, and by `minor` within it. */
function refine(major: Ranking, minor: Ranking): Ranking {
  const sorted = [minor, major].reduce(
    (rows, { ranks, count }) => sortByRank(rows, ranks, startsOfRanks(ranks, count)),
    allRows(major.ranks.length),
  );
  const ranks = new Int32Array(sorted.length);
  let count = Math.min(1, sorted.length);
  for (let index = 1; index < sorted.length; index++) {
    const row = sorted[index]!;
    const before = sorted[index - 1]!;
    if (major.ranks[row] !== major.ranks[before] || minor.ranks[row] !== minor.ranks[before]) count++;
    ranks[row] = count - 1;
  }
  return { ranks, count };
}

/** A row that stands for each group. The one group of an empty table has only a nominal row. */
export function leadingRows(groups: Groups): Int32Array {
  const leaders = new Int32Array(groups.count).fill(-1);
  for (let row = 0, found = 0; found < groups.count; row++) {
    const group = groups.groupOf(row);
    if (leaders[group]! >= 0) continue;
    leaders[group] = row;
    found++;
  }
  return leaders;
}
