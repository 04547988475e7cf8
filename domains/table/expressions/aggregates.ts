import type { ExpressionFunction, Term } from 'heddle';
import { groupedNumbers } from '../frame/grouped-numbers.ts';
import { wholeTable, type Groups } from '../frame/groups.ts';
import { isLack, type Outcome, type Present } from './functions/define.ts';
import { numbersOf } from './names.ts';
import type { Problem } from './problem.ts';
import { REDUCERS, type Reducer } from './reducers.ts';
import type { Setting } from './setting.ts';

/** For each aggregate that has run, by how it was written: 1 for a row that it used, `OMITTED`, or else 0. */
export type Usage = Map<string, Uint8Array>;

/** A row that the expression itself left out, as in `sum(test ? x : null)`. */
export const OMITTED = 2;

type Call = Parameters<ExpressionFunction['build']>[1];

interface Extent {
  groups: Groups;
  rowCount: number;
  usage: Usage;
}

/** Read at a row, an aggregate gives the value of that row's group, so aggregates nest freely. */
export function aggregateFunctions({ table, groups, columns }: Setting, usage: Usage): ExpressionFunction[] {
  const rowCount = table?.rowCount ?? 0;
  const extent = { groups: groups ?? wholeTable(rowCount), rowCount, usage };
  const overLists = REDUCERS.filter(({ takes }) => !takes.includes('any') && takes[0] !== 'boolean').map(
    overList,
  );
  if (columns?.length === 0) return overLists;
  return [
    countRows(extent),
    ...overLists,
    ...REDUCERS.map((reducer) => overRows(reducer, extent, !!columns)),
  ];
}

function countRows({ groups, rowCount, usage }: Extent): ExpressionFunction {
  return {
    name: 'count',
    takes: [],
    gives: 'number',
    aggregate: true,
    build: (_, { label }) => {
      let sizes: number[] | undefined;
      const measure = (): number[] => {
        usage.set(label, new Uint8Array(rowCount).fill(1));
        return Array.from({ length: groups.count }, (_, group) => groups.sizeOf(group));
      };
      return (row) => (sizes ??= measure())[groups.groupOf(row)]!;
    },
  };
}

function overRows(reducer: Reducer, extent: Extent, columnsKnown: boolean): ExpressionFunction {
  const { name, takes, gives } = reducer;
  return {
    name,
    takes,
    gives,
    aggregate: true,
    *check(args): Iterable<Problem> {
      yield* reducer.check?.(args) ?? [];
      if (!columnsKnown || args[0]!.columns?.length) return;
      const msg = `${name} needs a column, but ${args[0]!.label} is the same in every row.`;
      const hint =
        'Write a column with no quotes, count() to count rows, and a second step to aggregate the groups.';
      yield { type: 'wrong_arguments', msg, hint };
    },
    build: (args, call) => {
      let outcomes: Outcome[] | undefined;
      return (row) => {
        outcomes ??=
          reduceColumn(reducer, args[0]!, extent, call) ?? reduceGroups(reducer, args, extent, call);
        const group = extent.groups.groupOf(row);
        const outcome = outcomes[group] ?? null;
        // Reported only when read, and only once, so `count() > 1 ? sd(x) : 0` does not warn.
        return isLack(outcome) ? (outcomes[group] = call.missing(outcome.reason)) : outcome;
      };
    },
  };
}

/** The quick way, for a bare column of numbers; undefined for anything else. */
function reduceColumn(
  reducer: Reducer,
  term: Term,
  { groups, usage }: Extent,
  call: Call,
): Outcome[] | undefined {
  const values = reducer.typed && numbersOf(term);
  if (!values) return undefined;
  const numbers = groupedNumbers(values, groups);
  usage.set(call.label, numbers.present);
  return Array.from({ length: groups.count }, (_, group) => reduce(reducer, numbers.of(group), [], call));
}

function reduceGroups(reducer: Reducer, args: readonly Term[], extent: Extent, call: Call): Outcome[] {
  const { groups, rowCount, usage } = extent;
  const used = new Uint8Array(rowCount);
  usage.set(call.label, used);
  const [firstAt, secondAt] = [args[0]!.at, args[1]?.at];
  return Array.from({ length: groups.count }, (_, group) => {
    const rows = groups.rowsOf(group);
    const values = new Array<Present>(rows.length);
    let count = 0;
    const seconds: Present[] = [];
    for (let index = 0; index < rows.length; index++) {
      const row = rows[index]!;
      const value = firstAt(row);
      const second = secondAt?.(row);
      if (value === null || second === null) {
        if (args.some(({ omits }) => omits?.(row))) used[row] = OMITTED;
        continue;
      }
      values[count++] = value;
      if (second !== undefined) seconds.push(second);
      used[row] = 1;
    }
    values.length = count;
    return reduce(reducer, values, seconds, call);
  });
}

/** `mean([a, b, c])` works within a row. A second argument is a list too, unless it is a setting. */
function overList(reducer: Reducer): ExpressionFunction {
  const { name, takes, gives, paired } = reducer;
  return {
    name,
    gives,
    takes: takes.map((wanted, index) =>
      index > 0 && !paired ? wanted : wanted === 'alike' ? 'alike[]' : 'number[]',
    ),
    *check([list, other]): Iterable<Problem> {
      yield* reducer.check?.(other ? [list!, other] : [list!]) ?? [];
      if (list!.items && other?.items && list!.items.length !== other.items.length)
        yield { type: 'wrong_arguments', msg: `${list!.label} and ${other.label} differ in length.` };
    },
    build:
      ([list, other], call) =>
      (row) => {
        const complete = (list!.items ?? [])
          .map((item, index) => [item.at(row), (other?.items?.[index] ?? other)?.at(row)])
          .filter((cells) => !cells.includes(null)) as [Present, Present][];
        const outcome = reduce(
          reducer,
          complete.map(([value]) => value),
          complete.map(([, second]) => second),
          call,
        );
        return isLack(outcome) ? call.missing(outcome.reason) : outcome;
      },
  };
}

function reduce(reducer: Reducer, values: ArrayLike<Present>, seconds: Present[], call: Call): Outcome {
  if (values.length < reducer.least)
    return { reason: values.length === 0 ? 'has no values' : 'has too few values' };
  const outcome = reducer.reduce(values as never[], seconds as never[], call.warn);
  if (typeof outcome !== 'number') return outcome;
  return Number.isFinite(outcome) ? outcome + 0 : { reason: 'overflows' };
}
