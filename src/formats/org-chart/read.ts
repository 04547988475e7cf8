import { validate } from '../../core/errors/validate.ts';
import { valueAt, type Json, type Key } from '../../core/values/json.ts';
import type { Findings } from '../format.ts';
import { chartSchema, type Chart } from './schema.ts';

/** The format ignores unknown keys, so they only warn. A key with no value counts as absent. */
export function readChart(value: Json): Findings & { chart?: Chart | undefined } {
  const { value: chart, problems: found } = validate(chartSchema, value);
  if (chart) return { chart, problems: [], warnings: [] };
  const unknown = found.filter(({ type }) => type === 'extra_forbidden');
  const empty = found.filter(({ loc }) => typeof loc.at(-1) === 'string' && valueAt(value, loc) === null);
  const pruned = structuredClone(value);
  for (const { loc } of [...unknown, ...empty]) remove(pruned, loc);
  const second = validate(chartSchema, pruned);
  const warnings = unknown.map((detail) => ({
    ...detail,
    type: 'unknown_key',
    msg: `The key ${JSON.stringify(detail.loc.at(-1))} is not part of the format, and is ignored.`,
  }));
  return { chart: second.value, problems: second.problems, warnings };
}

function remove(root: Json, loc: readonly Key[]): void {
  const parent = valueAt(root, loc.slice(0, -1));
  if (typeof parent === 'object' && parent !== null) Reflect.deleteProperty(parent, loc.at(-1)!);
}
