import type { JsonObject } from 'heddle';
import { mean } from '../../frame/moments.ts';
import { extentOf } from '../../frame/extent.ts';
import { layer, numberAxis } from '../channels.ts';
import type { Drawing, Subject } from '../drawing.ts';
import { byGroup } from '../series.ts';
import { thinLine, type Point } from '../thin.ts';
import { trackOf } from '../track.ts';
import { averagedWarning } from './repeats.ts';

/** Up to this many, a line's points are marked. */
const FEW_POINTS = 40;

interface Stop extends Point {
  count: number;
}

export function line(subject: Subject): Drawing {
  const { table, series } = subject;
  const [x, y] = [subject.x!, subject.y!];
  const track = trackOf(table, x, series.rows);
  const lines = series.groups.map(({ rows }) => stopsOf(rows, track.places, y.values));
  const drawn = lines.map(thinLine);
  const isAveraged = lines.some((stops) => stops.some(({ count }) => count > 1));
  const name = isAveraged ? `mean of ${y.name}` : y.name;
  const marksOf = (parts: Point[][]): JsonObject[] =>
    parts.flatMap((points, index) =>
      points.map((point) => ({
        x: track.valueAt(point.x),
        y: isGap(point) ? null : point.y,
        ...series.groups[index]!.field,
      })),
    );
  const heights = drawn.flat().map((point) => point.y);
  const encoding = { x: track.channel, y: numberAxis('y', name, heights), ...series.encoding };
  const total = lines.reduce((count, stops) => count + stops.length, 0);
  const thinned = `Of ${total} points, ${heights.length} are drawn: the lowest and highest of each short stretch.`;
  const stroke = { type: 'line', strokeWidth: heights.length < total ? 1 : 2, strokeJoin: 'round' };
  return {
    description: `Line chart of ${name} by ${x.name}`,
    title: `${name} by ${x.name}`,
    layers: [
      // The points are in order already, which Vega would change for labels.
      layer({ ...stroke, invalid: 'break-paths-show-domains', order: false }, marksOf(drawn), encoding),
      layer({ type: 'circle', size: 36, opacity: 1 }, marksOf(drawn.map(dotsOf)), encoding),
    ],
    result: {
      n: lines.flat().reduce((rows, { count }) => rows + count, 0),
      measure: isAveraged ? 'mean' : 'value',
      ...byGroup(series, 'line', lines.map(figuresOf)),
    },
    warnings: [
      ...(isAveraged ? [averagedWarning(subject)] : []),
      ...(heights.length < total ? [thinned] : []),
    ],
  };
}

/** One stop for each x, in order. Where every y is missing, the line breaks. */
function stopsOf(rows: readonly number[], xs: Float64Array, ys: Float64Array): Stop[] {
  const sorted = [...rows].sort((a, b) => xs[a]! - xs[b]!);
  const stops: Stop[] = [];
  for (let start = 0, end = 0; start < sorted.length; start = end) {
    const x = xs[sorted[start]!]!;
    const present: number[] = [];
    for (; xs[sorted[end]!] === x; end++)
      if (!Number.isNaN(ys[sorted[end]!])) present.push(ys[sorted[end]!]!);
    stops.push({ x, y: mean(present), count: present.length });
  }
  return stops;
}

function isGap(point: Point | undefined): boolean {
  return !point || Number.isNaN(point.y);
}

/** A point between two gaps has no line to show it. */
function dotsOf(points: Point[]): Point[] {
  const isAlone = (index: number): boolean => isGap(points[index - 1]) && isGap(points[index + 1]);
  return points.filter((point, index) => !isGap(point) && (points.length <= FEW_POINTS || isAlone(index)));
}

function figuresOf(stops: Stop[]): JsonObject {
  const values = stops.filter((stop) => !isGap(stop)).map(({ y }) => y);
  if (values.length === 0) return { n_points: 0, first: null, last: null, min: null, max: null };
  return { n_points: values.length, first: values[0]!, last: values.at(-1)!, ...extentOf(values) };
}
