import { extname } from 'node:path';
import type { CodeRegistry } from '../../adapters/code/registry.ts';
import type { ValueRecord } from '../../core/contracts/run.ts';
import { FabricError } from '../../core/errors/fabric-error.ts';
import { suggest } from '../../core/errors/suggest.ts';
import { groupBy } from '../../core/values/group-by.ts';
import { own } from '../../core/values/json.ts';
import type { RunRecord } from '../record/open.ts';
import { workshopFor } from '../record/workshop.ts';
import { lineageAmong } from './lineage.ts';
import type { Explanation, Why } from './why.ts';
import { feedersOf } from '../../core/runtime/step-facts.ts';

/** A table that a step was given. */
export interface SeenRows {
  run_id: string;
  path: string;
  port: string;
  table: ValueRecord;
}

/**
 * The table that the number's step saw; for a step that takes none, the nearest above it.
 * `chosen` names another step of the lineage, as `<step>` or `<step>.<port>`.
 */
export function rowsSeen({ matches }: Why, chosen?: string): SeenRows {
  const all = matches.flatMap(tablesIn);
  const wanted =
    chosen === undefined ? matches.flatMap(nearestTables) : all.filter((seen) => isNamed(seen, chosen));
  const [only, ...others] = new Map(wanted.map((seen) => [seen.table.hash, seen])).values();
  if (only && others.length === 0) return only;

  const names = (tables: SeenRows[]): string[] => [
    ...new Set(tables.map(({ path, port }) => `${path}.${port}`)),
  ];
  if (only) {
    const hint = `Choose one with ${names(wanted)
      .map((name) => `--step ${name}`)
      .join(' or ')}.`;
    throw FabricError.of('usage', {
      type: 'ambiguous_rows',
      msg: 'Several tables lie behind this number.',
      hint,
    });
  }
  const detail =
    chosen === undefined || all.length === 0
      ? { msg: 'No table lies behind this number.', hint: matches[0]?.origin }
      : { msg: `No step "${chosen}" above this number saw a table.`, hint: suggest(chosen, names(all)) };
  throw FabricError.of('usage', { type: 'no_rows', ...detail });
}

function tablesIn({ run_id, steps }: Explanation): SeenRows[] {
  return steps.flatMap(({ path, inputs }) =>
    Object.entries(inputs).flatMap(([port, table]) =>
      table.rows === undefined ? [] : [{ run_id, path, port, table }],
    ),
  );
}

function nearestTables(explanation: Explanation): SeenRows[] {
  const tables = tablesIn(explanation);
  const lineage = lineageAmong(explanation.steps);
  const seenBy = groupBy(tables, ({ path }) => path);
  const reached = new Set<string>();
  const from = (path: string): SeenRows[] => {
    if (reached.has(path)) return [];
    reached.add(path);
    const step = lineage.stepAt(path);
    if (seenBy.has(path) || !step) return seenBy.get(path) ?? [];
    const parts = lineage.partsUsedBy(step);
    return [...feedersOf(step), ...parts].flatMap(from);
  };
  return explanation.path === null ? [] : from(explanation.path);
}

function isNamed({ path, port }: SeenRows, name: string): boolean {
  return [`/${path}`, `/${path}.${port}`].some((full) => full.endsWith(`/${name}`));
}

/** Makes the table again, which must give its recorded hash, and writes it as `file`'s extension asks. */
export async function writeRows(
  record: RunRecord,
  code: CodeRegistry,
  { run_id, table: { type, hash, value = null } }: SeenRows,
  file = '',
): Promise<Uint8Array> {
  const { artifacts } = workshopFor(run_id === record.id ? record : record.earlier(run_id)!, code);
  const { writers = {} } = artifacts.typeNamed(type);
  const extension = extname(file).toLowerCase();
  const write = extension ? own(writers, extension) : Object.values(writers)[0];
  if (write) return write(await artifacts.get(hash === undefined ? { type, value } : { type, hash }));
  throw FabricError.of('usage', {
    type: 'unknown_format',
    msg: `A ${type} cannot be written as ${extension || 'a file'}.`,
    hint: suggest(extension, Object.keys(writers)),
  });
}
