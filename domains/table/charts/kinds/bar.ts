import { mean } from '../../frame/moments.ts';
import { bandsOf, byCell, cellsOf } from '../bands.ts';
import { extentOf } from '../../frame/extent.ts';
import { categoriesOf, heaviest, namesGroups, valuesAt, type Category } from '../categories.ts';
import { layer, numberAxis } from '../channels.ts';
import type { Drawing, Subject } from '../drawing.ts';
import { averagedWarning } from './repeats.ts';

const MAX_NAMED = 30;
const MAX_ORDERED = 120;

type Measure = (part: { rows: number[] }) => number;

export function bar(subject: Subject): Drawing {
  const { table, y, series } = subject;
  const x = subject.x!;
  const measure: Measure = ({ rows }) => (y ? mean(valuesAt(y.values, rows)) : rows.length);
  const { all, isOrdered } = categoriesOf(table, x, series.rows);
  const kept = isOrdered ? all.slice(-MAX_ORDERED) : ranked(all, measure, subject);
  const bars = cellsOf(kept, series).map((cell) => ({ ...cell, value: measure(cell) }));
  const values = bars.map(({ value }) => value);
  const isAveraged = y !== undefined && bars.some(({ rows }) => rows.length > 1);
  const name = !y ? 'rows' : isAveraged ? `mean of ${y.name}` : y.name;
  const { along, encoding, height } = bandsOf(bars, x, isOrdered, series);
  const length = { ...numberAxis('v', name, values, true), stack: null };
  const marks = bars.map(({ fields, value }) => ({ ...fields, v: value }));
  const which = isOrdered ? `last ${kept.length}` : `${kept.length} with the longest bars`;
  const cut = `Of the ${all.length} values of ${x.name}, only the ${which} are drawn.`;
  const isNamed = series.isNamed && namesGroups(table, x, all.length);
  return {
    description: `Bar chart of ${name} by ${x.name}`,
    title: `${y ? name : 'Rows'} by ${x.name}`,
    layers: [layer({ type: 'bar' }, marks, { ...encoding, [along]: length, ...series.encoding })],
    height,
    result: {
      n: bars.reduce((total, { rows }) => total + rows.length, 0),
      measure: !y ? 'count' : isAveraged ? 'mean' : 'value',
      n_bars: bars.length,
      ...extentOf(values),
      ...(isNamed && { groups: byCell(bars, series, ({ value }) => value) }),
    },
    warnings: [...(isAveraged ? [averagedWarning(subject)] : []), ...(kept.length < all.length ? [cut] : [])],
  };
}

/** Longest first, unless the table has a row for each bar and an order other than the alphabet's. */
function ranked(all: Category[], measure: Measure, { y, series }: Subject): Category[] {
  const kept = heaviest(all, MAX_NAMED, (category) => Math.abs(measure(category)));
  const inTable = [...kept].sort((a, b) => a.rows[0]! - b.rows[0]!);
  const isSummary = y && !series.column && kept.every(({ rows }) => rows.length === 1);
  if (isSummary && inTable.some((category, index) => category !== kept[index])) return inTable;
  const lengths = new Map(kept.map((category) => [category, measure(category)]));
  return [...kept].sort((a, b) => lengths.get(b)! - lengths.get(a)!);
}
