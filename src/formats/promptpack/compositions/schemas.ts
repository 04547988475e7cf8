import { messageOf, type ErrorDetail } from '../../../core/errors/fabric-error.ts';
import { lintSchema } from '../../../core/json-schema/check-against.ts';
import { isObject, type Json, type JsonObject, type Key } from '../../../core/values/json.ts';
import { formatKeyPath } from '../../../core/values/key-path.ts';
import type { Findings, Folder } from '../../format.ts';
import type { Pack, Step } from '../schema.ts';

type Loaded = { schema?: JsonObject; problem?: Omit<ErrorDetail, 'loc'>; warning?: Omit<ErrorDetail, 'loc'> };

/** Every schema that a pack's compositions name: a missing one warns, and a broken one is a problem. */
export function checkSchemas({ compositions }: Pack, folder: Folder): Findings {
  const findings: Findings = { problems: [], warnings: [] };
  for (const [name, composition] of Object.entries(compositions)) {
    for (const [loc, path] of schemaPaths(composition, ['compositions', name])) {
      const { problem, warning } = loadSchema(folder, path);
      if (problem) findings.problems.push({ loc, ...problem });
      if (warning) findings.warnings.push({ loc, ...warning });
    }
  }
  return findings;
}

export function loadSchema(folder: Folder, path: string): Loaded {
  const text = folder.read(path.replace(/^(?:\.\/)+/, ''));
  if (text === undefined) {
    const msg = `There is no schema "${path}" in the pack's folder, so nothing is checked against it.`;
    const hint = "Put the file there. A path that leads out of the pack's folder is not followed.";
    return { warning: { type: 'missing_schema', msg, hint } };
  }
  try {
    const schema = JSON.parse(text.replace(/^\uFEFF/, '')) as Json;
    if (!isObject(schema)) throw new Error('It is not an object.');
    const faults = lintSchema(schema);
    if (faults.length === 0) return { schema };
    return unusable(path, faults.map(located).join(' '), faults.find(({ hint }) => hint)?.hint);
  } catch (error) {
    return unusable(path, messageOf(error));
  }
}

function unusable(path: string, reason: string, hint?: string): Loaded {
  const msg = `"${path}" is not a JSON Schema that can be used: ${reason}`;
  return { problem: { type: 'invalid_schema', msg, hint } };
}

function located({ loc, msg }: ErrorDetail): string {
  return loc.length > 0 ? `${formatKeyPath(loc)}: ${msg}` : msg;
}

interface Owner {
  id?: string;
  input_schema?: string | undefined;
  output_schema?: string | undefined;
  steps?: Step[];
  branches?: Step[];
}

function* schemaPaths(owner: Owner, loc: readonly Key[]): Iterable<[Key[], string]> {
  for (const key of ['input_schema', 'output_schema'] as const) {
    const path = owner[key];
    if (path !== undefined) yield [[...loc, key], path];
  }
  for (const key of ['steps', 'branches'] as const)
    for (const [index, step] of (owner[key] ?? []).entries()) yield* schemaPaths(step, [...loc, key, index]);
}
