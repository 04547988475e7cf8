export { table } from './frame/build.ts';
export { columnNamed, numericColumn, spelling as spellColumn } from './frame/columns.ts';
export { decimalRemainder, productError } from './frame/decimal.ts';
export { factorOf, type Factor } from './frame/factor.ts';
export { mean, quantile, sum, variance } from './frame/moments.ts';
export { isCategory } from './frame/profile.ts';
export type { Column, Table, TextColumn, ValueColumn } from './frame/table.ts';
export { readTable } from './readers/read-table.ts';
