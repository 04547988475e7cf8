import { FabricError } from 'heddle';
import { columnNamed, factorOf, type Table } from 'heddle/table';
import { isConstant } from '../descriptive/center.ts';
import { isWorkable, largestMagnitude } from '../precision/scale.ts';
import { quoted } from '../report/words.ts';
import { numbersOf } from './columns.ts';

export interface Grouping {
  readonly name: string;
  readonly levels: readonly string[];
  /** Each row's position in `levels`. */
  readonly codes: Int32Array;
}

/** A number column of complete rows that has something to explain. */
export function responseOf(sample: Table, name: string): Float64Array {
  const values = numbersOf(sample, name);
  checkScale(name, [values], 'response');
  if (!isConstant(values)) return values;
  throw FabricError.of('data', {
    loc: ['params', 'response'],
    type: 'constant_column',
    msg: `${quoted(name)} is ${values[0]} in every complete row, so there is no variation to explain.`,
  });
}

/** A column of complete rows as two or more groups. `param` is the param that named it. */
export function groupingOf(sample: Table, name: string, param: string, maxLevels: number): Grouping {
  const { levels, codes } = factorOf(columnNamed(sample, name));
  if (levels.length < 2) {
    throw FabricError.of('data', {
      loc: ['params', param],
      type: 'constant_column',
      msg: `${quoted(name)} has only one group in the complete rows, so there is nothing to compare.`,
      hint: 'Leave it out, or use rows from more than one of its groups.',
    });
  }
  if (levels.length > maxLevels) {
    throw FabricError.of('data', {
      loc: ['params', param],
      type: 'too_many_levels',
      msg: `${quoted(name)} has ${levels.length} different values, and the limit is ${maxLevels} groups.`,
      hint: 'Leave it out if it is an id or free text, or merge its values into fewer groups with `derive`.',
    });
  }
  return { name, levels, codes };
}

/** Each row's position among levels that were found elsewhere; -1 for any other value. */
export function codesAmong(known: readonly string[], rows: Table, name: string): Int32Array {
  const { levels, codes } = factorOf(columnNamed(rows, name));
  const positions = levels.map((level) => known.indexOf(level));
  return codes.map((code) => positions[code] ?? -1);
}

/** Refuses a product of columns whose squares a double could not hold. */
export function checkScale(name: string, multiplicands: readonly Float64Array[], param: string): void {
  if (isWorkable(multiplicands.reduce((size, values) => size * largestMagnitude(values), 1))) return;
  throw FabricError.of('data', {
    loc: ['params', param],
    type: 'out_of_range',
    msg: `The values of ${quoted(name)} are too large or too small to fit a model to.`,
    hint: 'Rescale the column with `derive`.',
  });
}
