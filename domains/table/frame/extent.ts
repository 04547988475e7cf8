/** Missing values are passed over. With none left, `min` is Infinity and `max` is -Infinity. */
export function extentOf(values: Iterable<number>): { min: number; max: number } {
  let [min, max] = [Infinity, -Infinity];
  for (const value of values) {
    if (value < min) min = value;
    if (value > max) max = value;
  }
  return { min, max };
}
