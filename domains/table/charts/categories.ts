import { factorOf } from '../frame/factor.ts';
import { isCategory } from '../frame/profile.ts';
import type { Column, Table } from '../frame/table.ts';
import { naturalOrder } from './order.ts';

export interface Category {
  level: string;
  rows: number[];
}

export interface Categories {
  all: Category[];
  /** Whether they have an order of their own, as numbers, periods and bins do. */
  isOrdered: boolean;
}

/** The levels that `rows` hold: in their own order if they have one, and else in code-point order. */
export function categoriesOf(table: Table, column: Column, rows: readonly number[]): Categories {
  const { levels, codes } = factorOf(column);
  const every = levels.map((level): Category => ({ level, rows: [] }));
  for (const row of rows) every[codes[row]!]!.rows.push(row);
  const used = every.filter((category) => category.rows.length > 0);
  if (column.type !== 'text') return { all: used, isOrdered: true };
  const order = statedOrder(table, column, used) ?? naturalOrder(used.map(({ level }) => level));
  return { all: order?.map((index) => used[index]!) ?? used, isOrdered: order !== undefined };
}

/** Labels of one's own come from `bin` with a column that ranks them. */
function statedOrder(table: Table, { name }: Column, categories: Category[]): number[] | undefined {
  const ranking = table.columns.find((column) => column.name === `${name}_order`);
  if (ranking?.type !== 'number') return undefined;
  const ranks = categories.map(({ rows }) => ranking.values[rows[0]!]!);
  const isRanking = categories.every(({ rows }, at) =>
    rows.every((row) => ranking.values[row] === ranks[at]),
  );
  return isRanking ? [...ranks.keys()].sort((a, b) => ranks[a]! - ranks[b]!) : undefined;
}

/** The `count` heaviest items, in the order given. Ties go to the earlier. */
export function heaviest<Item>(items: Item[], count: number, weigh: (item: Item) => number): Item[] {
  if (items.length <= count) return items;
  const weights = items.map(weigh);
  const ranked = [...items.keys()].sort((a, b) => weights[b]! - weights[a]!);
  const kept = new Set(ranked.slice(0, count));
  return items.filter((_, index) => kept.has(index));
}

/** Whether a result may be keyed by a column's values. Ids and free text are drawn, but not listed. */
export function namesGroups(table: Table, column: Column, levelCount: number): boolean {
  if (table.keys?.includes(column.name)) return true;
  return column.type === 'text' ? isCategory(column) : levelCount < table.rowCount;
}

export function valuesAt(values: Float64Array, rows: readonly number[]): Float64Array {
  const taken = new Float64Array(rows.length);
  for (let index = 0; index < rows.length; index++) taken[index] = values[rows[index]!]!;
  return taken;
}
