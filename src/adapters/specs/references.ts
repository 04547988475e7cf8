import { readdirSync, realpathSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { FabricError } from '../../core/errors/fabric-error.ts';
import { suggest } from '../../core/errors/suggest.ts';
import { isFolder } from './folders.ts';
import { readSpecText } from './spec-text.ts';

/** The regular files under a skill's `references/`. Links are left out, so none leads outside it. */
export function listReferences(skillFile: string): string[] {
  if (!isFolder(join(dirname(skillFile), 'references'))) return [];
  try {
    const folder = folderOf(skillFile);
    return realpathSync(folder) === folder ? filesUnder(folder) : [];
  } catch {
    return [];
  }
}

function folderOf(skillFile: string): string {
  return join(realpathSync.native(dirname(skillFile)), 'references');
}

/** Relative paths in code-unit order, without links or hidden files. */
export function filesUnder(dir: string): string[] {
  return [...walk(dir, dir)].sort();
}

function* walk(dir: string, top: string): Iterable<string> {
  for (const entry of readdirSync(dir, { withFileTypes: true })) {
    const path = join(dir, entry.name);
    if (entry.name.startsWith('.') || entry.name === 'node_modules') continue;
    if (entry.isDirectory()) yield* walk(path, top);
    else if (entry.isFile()) yield relative(top, path).replaceAll(sep, '/');
  }
}

export function readReference(skillFile: string | undefined, name: string, maxBytes: number): string {
  const names = skillFile === undefined ? [] : listReferences(skillFile);
  const wanted = names.includes(name) ? name : name.replace(/^references\//, '');
  if (skillFile !== undefined && names.includes(wanted)) {
    return readSpecText(join(folderOf(skillFile), wanted), maxBytes);
  }
  const msg = `The skill has no reference file ${JSON.stringify(name)}.`;
  throw FabricError.of('params', { type: 'unknown_reference', msg, hint: suggest(name, names) });
}
