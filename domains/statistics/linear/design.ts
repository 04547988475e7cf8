/**
 * One or more columns of a design matrix, of which a row fills at most one. The matrix is never
 * built: memory stays that of the data, and a factor costs the same whatever its number of levels.
 */
export interface Term {
  /** One name for each column. */
  readonly names: readonly string[];
  /** A row's value is the product of these, so `x^2` lists x twice and a factor lists none. */
  readonly multiplicands: readonly Float64Array[];
  /** The column that each row fills, or -1 for none. Without it, every row fills the only column. */
  readonly columnOf?: Int32Array;
}

/** A least-squares problem, with no missing values. */
export interface Design {
  readonly response: Float64Array;
  readonly intercept: boolean;
  readonly terms: readonly Term[];
  /** Each row's weight; all 1 if left out. */
  readonly weights?: Float64Array;
}

const INTERCEPT: Term = { names: ['(Intercept)'], multiplicands: [] };

/** The terms in the order of their columns, the intercept first. */
export function allTerms({ intercept, terms }: Design): readonly Term[] {
  return intercept ? [INTERCEPT, ...terms] : terms;
}

export function powerTerm(name: string, values: Float64Array, power: number): Term {
  return {
    names: [power === 1 ? name : `${name}^${power}`],
    multiplicands: Array.from({ length: power }, () => values),
  };
}

/** Treatment contrasts: a column for each level but the first, unless there is to be no baseline. */
export function factorTerm(
  name: string,
  { levels, codes }: { levels: readonly string[]; codes: Int32Array },
  { baseline = true } = {},
): Term {
  return {
    names: levels.slice(baseline ? 1 : 0).map((level) => `${name}=${level}`),
    multiplicands: [],
    columnOf: baseline ? withoutFirst(codes) : codes,
  };
}

function withoutFirst(codes: Int32Array): Int32Array {
  const columns = new Int32Array(codes.length);
  for (let row = 0; row < codes.length; row++) columns[row] = codes[row]! - 1;
  return columns;
}

/** Every product of a column of `a` with one of `b`; as in R, those of `a` vary fastest. */
export function interactionTerm(a: Term, b: Term): Term {
  const names = b.names.flatMap((right) => a.names.map((left) => `${left}:${right}`));
  const multiplicands = [...a.multiplicands, ...b.multiplicands];
  const [left, right] = [a.columnOf, b.columnOf];
  if (!left || !right) return { names, multiplicands, columnOf: left ?? right };
  const columnOf = left.map((column, row) =>
    column < 0 || right[row]! < 0 ? -1 : right[row]! * a.names.length + column,
  );
  return { names, multiplicands, columnOf };
}
