import { basename } from 'node:path';
import type { Limits } from '../core/contracts/settings.ts';
import { FabricError } from '../core/errors/fabric-error.ts';
import { suggest } from '../core/errors/suggest.ts';
import { isObject } from '../core/values/json.ts';
import { readDocument, type Document } from './document.ts';
import { documentsUnder } from './folder.ts';

/** A file that cannot be parsed goes by its file's name, and its error waits until it is asked for. */
type Patterns = Map<string, Document | FabricError>;

/** A folder's org-charts, by their `name`. */
export async function readPatterns(dir: string, limits: Limits): Promise<Patterns> {
  const patterns: Patterns = new Map();
  for (const file of documentsUnder(dir, limits)) {
    const found = await readDocument(file, limits).catch(keepFault);
    if (!found || (!FabricError.is(found) && found.format !== 'org-chart')) continue;
    const written = !FabricError.is(found) && isObject(found.value) ? found.value.name : undefined;
    const name = typeof written === 'string' ? written : basename(file).replace(/(\.org)?\.\w+$/, '');
    patterns.set(name, patterns.has(name) ? nameClash(name, file) : found);
  }
  return patterns;
}

export function patternNamed(patterns: Patterns, name: string | undefined, folder: string): Document {
  const found = name === undefined ? undefined : patterns.get(name);
  if (FabricError.is(found)) throw found;
  if (found) return found;
  const names = [...patterns.keys()];
  const refuse = (msg: string, hint?: string): FabricError =>
    FabricError.of('usage', { type: 'unknown_pattern', msg, hint });
  if (names.length === 0) throw refuse(`There is no org-chart in the folder ${folder}.`);
  if (name !== undefined) throw refuse(`${folder} has no org-chart "${name}".`, suggest(name, names));
  throw refuse(
    `${folder} holds the org-charts ${names.join(', ')}.`,
    `Name one, as in ${folder}#${names[0]}.`,
  );
}

function keepFault(error: unknown): FabricError {
  if (FabricError.is(error)) return error;
  throw error;
}

function nameClash(name: string, file: string): FabricError {
  const msg = `Another org-chart in the folder is also named "${name}".`;
  const hint = 'Rename one, or run one by its file.';
  return FabricError.of('spec', { loc: ['name'], type: 'duplicate_name', msg, hint, file });
}
