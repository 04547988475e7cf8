import { extentOf } from '../frame/extent.ts';
import { valuesAt } from './categories.ts';

const MAX_POINTS = 2000;
const GRID = 40;
const GOLDEN_RATIO = 0.6180339887498949;
const STRETCHES = 500;

export interface Point {
  x: number;
  /** NaN breaks a line. */
  y: number;
}

/**
 * An even sample of `rows`, which shows where they are dense, and one more from each part of the
 * plot that the sample leaves empty, so that no outlier is lost.
 */
export function thinDots(rows: number[], xs: Float64Array, ys: Float64Array): number[] {
  if (rows.length <= MAX_POINTS) return rows;
  const [across, up] = [gridOf(xs, rows), gridOf(ys, rows)];
  const cellOf = (row: number): number => across(row) * (GRID + 1) + up(row);
  // Multiples of the golden ratio spread evenly, and fall in step with no cycle in the rows.
  const kept = rows.filter((_, index) => (index * GOLDEN_RATIO) % 1 < MAX_POINTS / rows.length);
  const filled = new Set(kept.map(cellOf));
  for (const row of rows) {
    if (filled.has(cellOf(row))) continue;
    filled.add(cellOf(row));
    kept.push(row);
  }
  return kept;
}

function gridOf(values: Float64Array, rows: readonly number[]): (row: number) => number {
  const { min, max } = extentOf(valuesAt(values, rows));
  return (row) => Math.floor(((values[row]! - min) / (max - min || 1)) * GRID);
}

/** The ends of a line, and the lowest and highest point of each short stretch, so that spikes stay. */
export function thinLine<Item extends Point>(points: Item[]): Item[] {
  if (points.length <= MAX_POINTS) return points;
  const [first, last] = [points[0]!, points.at(-1)!];
  const stretches = new Map<number, { low: Item; high: Item }>();
  for (const point of points) {
    const at = Math.floor(((point.x - first.x) / (last.x - first.x)) * STRETCHES);
    const stretch = stretches.get(at) ?? { low: point, high: point };
    if (point.y < stretch.low.y || Number.isNaN(stretch.low.y)) stretch.low = point;
    if (point.y > stretch.high.y || Number.isNaN(stretch.high.y)) stretch.high = point;
    stretches.set(at, stretch);
  }
  const kept = new Set([first, ...[...stretches.values()].flatMap(({ low, high }) => [low, high]), last]);
  return [...kept].sort((a, b) => a.x - b.x);
}
