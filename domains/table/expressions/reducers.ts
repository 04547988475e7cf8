import type { ExpressionFunction, Term } from 'heddle';
import { byCodePoint } from '../frame/factor.ts';
import { mean, quantile, sum, variance } from '../frame/moments.ts';
import { checkChoice, checkOrderable, type Lack, type Present } from './functions/define.ts';
import type { Problem } from './problem.ts';
import { CONVENTIONS, correlation, kurtosis, skewness } from './shape.ts';

type Warn = (doubt: string) => void;

/** An aggregate. `reduce` gets a list for each argument, from the rows where none is missing. */
export interface Reducer extends Pick<ExpressionFunction, 'name' | 'takes' | 'gives' | 'check'> {
  /** The fewest rows that give a value. */
  least: number;
  /** Whether a second argument varies by row too, or is a setting. */
  paired?: boolean;
  /** Whether `reduce` takes a typed array as well as a list. */
  typed?: boolean;
  reduce(values: never[], second: never[], warn: Warn): Present | Lack;
}

export function compareValues(a: Present, b: Present): number {
  return typeof a === 'string' ? byCodePoint(a, b as string) : Number(a) - Number(b);
}

function ofNumbers(name: string, least: number, reduce: (values: ArrayLike<number>) => number): Reducer {
  return { name, takes: ['number'], gives: 'number', least, typed: true, reduce };
}

function extremeOf(values: readonly Present[], direction: 1 | -1): Present {
  return values.reduce((best, value) => (direction * compareValues(value, best) > 0 ? value : best));
}

function extremes(name: string, direction: 1 | -1): Reducer[] {
  const common = {
    gives: 'alike',
    least: 1,
    check: (args: readonly Term[]) => checkOrderable(args.at(-1)),
  } as const;
  function valueAtExtreme(values: Present[], keys: Present[], warn: Warn): Present {
    const extreme = extremeOf(keys, direction);
    const tied = values.filter((_, index) => keys[index] === extreme);
    if (tied.some((value) => value !== tied[0])) warn('has a tie, and gives the first of the tied rows');
    return tied[0]!;
  }
  return [
    { ...common, name, takes: ['alike'], reduce: (values) => extremeOf(values, direction) },
    { ...common, name: `${name}_by`, takes: ['alike', 'any'], paired: true, reduce: valueAtExtreme },
  ];
}

function mode(values: Present[], _: unknown, warn: Warn): Present {
  const counts = new Map<Present, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  const most = extremeOf([...counts.values()], 1);
  const modes = [...counts.keys()].filter((value) => counts.get(value) === most);
  if (modes.length > 1) warn('has a tie for the most common value, and gives the first in sorted order');
  return extremeOf(modes, -1);
}

function ascending(values: ArrayLike<number>): Float64Array {
  return new Float64Array(values).sort();
}

function interquartileRange(values: ArrayLike<number>): number {
  const sorted = ascending(values);
  return quantile(sorted, 0.75) - quantile(sorted, 0.25);
}

function populationVariance(values: ArrayLike<number>): number {
  return values.length === 1 ? 0 : (variance(values) * (values.length - 1)) / values.length;
}

function* checkProbability([, p]: readonly Term[]): Iterable<Problem> {
  const { constant, columns, label } = p!;
  if (!columns?.length && !(typeof constant === 'number' && (constant < 0 || constant > 1))) return;
  const msg = `A quantile needs one number from 0 to 1, not ${label}.`;
  yield { type: 'value_error', msg, hint: 'Write quantile(x, 0.9) for the 90th percentile.' };
}

function weightedMean(values: number[], weights: number[]): number | Lack {
  if (weights.some((weight) => weight < 0)) return { reason: 'has a negative weight' };
  const total = sum(weights);
  if (total === 0) return { reason: 'has only zero weights' };
  return sum(values.map((value, index) => value * weights[index]!)) / total;
}

function ofShape(name: string, measure: typeof skewness): Reducer[] {
  const common = {
    name,
    gives: 'number',
    least: 2,
    check: ([, convention]: readonly Term[]) => checkChoice(convention, CONVENTIONS, 'a convention'),
    reduce: (values: number[], [convention]: string[]) => measure(values, convention === 'adjusted'),
  } as const;
  return [
    { ...common, takes: ['number'] },
    { ...common, takes: ['number', 'text'] },
  ];
}

const OF_PAIRS = { takes: ['number', 'number'], gives: 'number', paired: true } as const;

export const REDUCERS: readonly Reducer[] = [
  { name: 'count', takes: ['any'], gives: 'number', least: 0, reduce: (values) => values.length },
  {
    name: 'count_distinct',
    takes: ['any'],
    gives: 'number',
    least: 0,
    reduce: (values) => new Set(values).size,
  },
  {
    name: 'count_if',
    takes: ['boolean'],
    gives: 'number',
    least: 0,
    reduce: (tests) => tests.filter(Boolean).length,
  },
  ofNumbers('sum', 1, sum),
  ofNumbers('mean', 1, mean),
  ofNumbers('median', 1, (values) => quantile(ascending(values), 0.5)),
  ofNumbers('iqr', 1, interquartileRange),
  ofNumbers('variance', 2, variance),
  ofNumbers('sd', 2, (values) => Math.sqrt(variance(values))),
  ofNumbers('variance_pop', 1, populationVariance),
  ofNumbers('sd_pop', 1, (values) => Math.sqrt(populationVariance(values))),
  ...ofShape('skewness', skewness),
  ...ofShape('kurtosis', kurtosis),
  ...extremes('min', -1),
  ...extremes('max', 1),
  { name: 'mode', takes: ['alike'], gives: 'alike', least: 1, reduce: mode },
  {
    name: 'quantile',
    takes: ['number', 'number'],
    gives: 'number',
    least: 1,
    check: checkProbability,
    reduce: (values: number[], [p]: number[]) =>
      p! >= 0 && p! <= 1 ? quantile(ascending(values), p!) : { reason: 'needs a number from 0 to 1' },
  },
  { ...OF_PAIRS, name: 'weighted_mean', least: 1, reduce: weightedMean },
  { ...OF_PAIRS, name: 'corr', least: 2, reduce: correlation },
];
