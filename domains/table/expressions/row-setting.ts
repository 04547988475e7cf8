import type { ComponentContext, ErrorDetail, JsonObject, Profile } from 'heddle';
import { groupBy } from '../frame/groups.ts';
import { isPending } from '../frame/pending.ts';
import type { Table } from '../frame/table.ts';
import { refuseProblems } from './formula.ts';
import { groupKeys, keyColumns, keyWarnings } from './group-keys.ts';
import { loadLibraries } from './libraries/load.ts';
import { whenPlanning, whenRunning, type Setting } from './setting.ts';
import { checkOrder, orderOf, type Order } from './windows/order.ts';

/** The params that the steps which give a value for each row share. */
interface RowParams {
  by?: readonly string[] | undefined;
  order_by?: readonly string[] | undefined;
  values?: JsonObject | undefined;
}

export function planRows(
  { by = [], order_by: orderBy = [], values }: RowParams,
  profile: Profile | undefined,
  modelWritten: boolean,
): { setting: Setting; problems: ErrorDetail[] } {
  const setting = whenPlanning(profile, values, modelWritten);
  const keys = isPending(by) ? [] : groupKeys(by, setting);
  return {
    setting: { ...setting, windows: { ordered: orderBy.length > 0 } },
    problems: [...keys.flatMap((key) => key.problems), ...checkOrder(orderBy, setting.columns)],
  };
}

export async function prepareRows(
  { by = [], order_by: orderBy = [], values }: RowParams,
  sources: readonly string[],
  table: Table,
  context: ComponentContext,
): Promise<{ setting: Setting; warnings: string[] }> {
  const setting = {
    ...whenRunning(table, values, context),
    libraries: await loadLibraries([...sources, ...by]),
  };
  const keys = groupKeys(by, setting);
  refuseProblems([...keys.flatMap((key) => key.problems), ...checkOrder(orderBy, table.columns)]);
  const groups = groupBy(keyColumns(keys, setting), table.rowCount);
  let order: Order | undefined;
  const windows = { ordered: orderBy.length > 0, order: () => (order ??= orderOf(table, orderBy, groups)) };
  return { setting: { ...setting, groups, windows }, warnings: keyWarnings(keys) };
}
