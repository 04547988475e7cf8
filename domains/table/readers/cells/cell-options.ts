import { listOf, oneOf, type Chosen } from '../options.ts';

/** The options of every reader that types cells. */
export const CELL_OPTIONS = {
  decimal: oneOf('point or comma', { point: 'point', '.': 'point', comma: 'comma', ',': 'comma' }),
  date_order: oneOf('dmy, mdy or ymd', { dmy: 'dmy', mdy: 'mdy', ymd: 'ymd' }),
  missing: listOf('the texts that mean a missing value, such as NA,-999'),
  text: listOf('the names of columns to keep as text'),
  numbers: listOf('the names of columns to read as numbers'),
  dates: listOf('the names of columns whose numbers are dates'),
  totals: oneOf('keep or drop', { keep: 'keep', drop: 'drop' }),
  spellings: oneOf('keep or merge', { keep: 'keep', merge: 'merge' }),
};

export type CellOptions = Chosen<typeof CELL_OPTIONS>;
