import type { ColumnProfile, ErrorDetail, Json, JsonObject, Profile } from 'heddle';
import { isMissingAt } from '../frame/cells.ts';
import { columnNamed, columnNotFound } from '../frame/columns.ts';
import { isPending } from '../frame/pending.ts';
import { profileColumn } from '../frame/profile.ts';
import type { Table } from '../frame/table.ts';
import { counted } from '../frame/wording.ts';
import { rowsWhere } from '../verbs/rows.ts';
import { checkColumn, constantColumn } from './check-column.ts';
import { readConstraints, type Constraints, type Role } from './constraints.ts';

interface Port {
  name: string;
  constraints: JsonObject;
  params: JsonObject;
  profile: Profile;
  value?: Table;
}

/** One column that a param names. */
interface Use {
  name: string;
  role: Role;
  loc: ErrorDetail['loc'];
}

export function checkPort(port: Port): ErrorDetail[] {
  const { name, params, value } = port;
  const constraints = readConstraints(port.constraints);
  const rows = value?.rowCount ?? port.profile.rows;
  // A table from the cache comes with its profile, which would be slow to make again.
  const columns = port.profile.columns ?? value?.columns.map(profileColumn);
  const isOpen = (param: unknown): boolean => !value && isPending(param);
  const roles = constraints.roles.filter(({ param }) => !isOpen(params[param]));
  const named = roles.map((role) =>
    usesOf(Object.hasOwn(params, role.param) ? params[role.param] : null, role),
  );
  const uses = named.flat().filter((use) => !isOpen(use.name));
  const isShort = rows !== undefined && rows < constraints.min_rows;
  const problems = [
    ...(isShort ? [tooFew('too_few_rows', name, `The table has ${counted(rows, 'row')}`, constraints)] : []),
    ...roles.flatMap((role, index) => checkCount(role, named[index]!.length)),
    // In too few rows, a column that is constant or missing is the same fault.
    ...checkUses(uses, columns, constraints, isShort ? undefined : rows),
  ];
  if (problems.length > 0 || !value) return problems;
  const gappy = uses.filter((use) => columns!.some((column) => column.name === use.name && column.missing));
  return gappy.length === 0 ? [] : checkCompleteRows({ uses, gappy }, name, value, constraints);
}

function usesOf(
  given: Json | undefined,
  role: Role,
  loc: ErrorDetail['loc'] = ['params', role.param],
): Use[] {
  if (Array.isArray(given)) return given.flatMap((item: Json, index) => usesOf(item, role, [...loc, index]));
  return given == null ? [] : [{ name: String(given), role, loc }];
}

function checkCount(role: Role, count: number): ErrorDetail[] {
  const loc = ['params', role.param];
  const [least, most] = role.multiple ? [role.min_count, role.max_count ?? Infinity] : [1, 1];
  const names = `"${role.param}" names ${counted(count, 'column')}`;
  if (count === 0 && (role.optional || least === 0)) return [];
  if (count === 0) return [{ loc, type: 'role_missing', msg: `"${role.param}" must name a column.` }];
  if (count < least) return [{ loc, type: 'too_few_columns', msg: `${names}, but needs at least ${least}.` }];
  return count > most ? [{ loc, type: 'too_many_columns', msg: `${names}, but takes at most ${most}.` }] : [];
}

function* checkUses(
  uses: readonly Use[],
  columns: readonly ColumnProfile[] | undefined,
  constraints: Constraints,
  rows: number | undefined,
): Iterable<ErrorDetail> {
  for (const use of uses) {
    const { name, role, loc } = use;
    const column = columns?.find((candidate) => candidate.name === name);
    const first = uses.find((other) => other.name === name)!;
    if (columns && !column) {
      yield { ...columnNotFound(name, columns), loc };
    } else if (first !== use && constraints.distinct_roles) {
      const msg = `Column ${JSON.stringify(name)} is already named in "${first.role.param}".`;
      yield { loc, type: 'duplicate_role', msg, hint: 'Name each column once.' };
    } else {
      const problem = column && checkColumn(column, role, rows);
      if (problem) yield { ...problem, loc };
    }
  }
}

function checkCompleteRows(
  { uses, gappy }: Record<'uses' | 'gappy', readonly Use[]>,
  port: string,
  table: Table,
  constraints: Constraints,
): ErrorDetail[] {
  const isIncomplete = new Uint8Array(table.rowCount);
  for (const column of gappy.map(({ name }) => columnNamed(table, name)))
    for (let row = 0; row < table.rowCount; row++) if (isMissingAt(column, row)) isIncomplete[row] = 1;
  const complete = rowsWhere(table.rowCount, (row) => !isIncomplete[row]);
  if (complete.length < constraints.min_rows) {
    const names = gappy.map(({ name }) => JSON.stringify(name)).join(', ');
    const found = `The table has ${counted(complete.length, 'row')} with no missing value in ${names}`;
    return [tooFew('too_few_complete_rows', port, found, constraints)];
  }
  return uses.flatMap(({ name, role, loc }) => {
    const column = columnNamed(table, name);
    if (role.allow_constant || column.type !== 'number' || complete.length === 0) return [];
    const isConstant = complete.every((row) => column.values[row] === column.values[complete[0]!]);
    return isConstant ? [{ ...constantColumn(name, 'every complete row'), loc }] : [];
  });
}

function tooFew(type: string, port: string, found: string, { min_rows }: Constraints): ErrorDetail {
  return { loc: ['inputs', port], type, msg: `${found}; this step needs at least ${min_rows}.` };
}
