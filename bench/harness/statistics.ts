export interface Summary {
  median: number;
  low: number;
  high: number;
}

export function median(values: readonly number[]): number {
  if (values.length === 0) throw new RangeError('There are no measurements.');
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)]! + sorted[Math.ceil(middle)]!) / 2;
}

export function summarise(values: readonly number[]): Summary {
  return { median: median(values), low: Math.min(...values), high: Math.max(...values) };
}

/** The ratio of the medians, with the range of the ratios of single rounds. */
export function ratioOf(ours: readonly number[], theirs: readonly number[]): Summary {
  const byRound = ours.map((value, round) => value / theirs[round]!);
  return { ...summarise(byRound), median: median(ours) / median(theirs) };
}
