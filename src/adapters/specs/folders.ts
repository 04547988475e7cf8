import { readdirSync, realpathSync, statSync, type Dirent, type Stats } from 'node:fs';
import { dirname, join } from 'node:path';
import { messageOf } from '../../core/errors/fabric-error.ts';
import { inFile, type Findings } from './spec-text.ts';

const MODULE_EXTENSIONS = ['ts', 'js', 'mjs'];
const NEVER_SEARCHED = /^(\.|node_modules$|references$|__MACOSX$)/;

function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

export function isFolder(path: string): boolean {
  return statOf(path)?.isDirectory() ?? false;
}

export function isFile(path: string): boolean {
  return statOf(path)?.isFile() ?? false;
}

export function* selfAndAncestors(dir: string): Iterable<string> {
  yield dir;
  if (dirname(dir) !== dir) yield* selfAndAncestors(dirname(dir));
}

export function findModule(dir: string, stem: string): string | undefined {
  return MODULE_EXTENSIONS.map((extension) => join(dir, `${stem}.${extension}`)).find(isFile);
}

/** In code-unit order, so that a fabric loads the same on every file system. */
function entriesOf(dir: string, findings: Findings): Dirent[] {
  try {
    return readdirSync(dir, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
  } catch (error) {
    const msg = `The folder cannot be read: ${messageOf(error)}.`;
    findings.problems.push(inFile(dir, { type: 'unreadable_file', msg }));
    return [];
  }
}

export function subfolders(dir: string, findings: Findings, names?: string[]): string[] {
  if (!isFolder(dir)) return [];
  return (names ?? entriesOf(dir, findings).map(({ name }) => name))
    .filter((name) => !NEVER_SEARCHED.test(name))
    .map((name) => join(dir, name))
    .filter(isFolder);
}

/** Finds files of one name at any depth. Each folder is searched once, however many paths reach it. */
export class SpecFinder {
  readonly #searched = new Set<string>();
  readonly #name: string;
  readonly #findings: Findings;

  constructor(name: 'SKILL.md' | 'AGENT.md', findings: Findings) {
    this.#name = name;
    this.#findings = findings;
  }

  *under(dir: string): Iterable<string> {
    if (isFolder(dir)) yield* this.#search(dir, realpathSync.native(dir));
  }

  /** A listing says what each entry is, so only a link needs another look. */
  *#search(dir: string, real: string): Iterable<string> {
    if (this.#searched.has(real)) return;
    this.#searched.add(real);
    const entries = entriesOf(dir, this.#findings);
    const names = entries.map(({ name }) => name);
    if (names.includes(this.#name)) yield join(dir, this.#name);
    else this.#warnOfStrays(dir, names);
    for (const entry of entries.filter(({ name }) => !NEVER_SEARCHED.test(name))) {
      if (entry.isDirectory()) yield* this.#search(join(dir, entry.name), join(real, entry.name));
      else if (entry.isSymbolicLink()) yield* this.under(join(dir, entry.name));
    }
  }

  #warnOfStrays(dir: string, entries: string[]): void {
    const stray = entries.find((name) => /^(skills?|agents?)\.(md|markdown)(\.txt)?$/i.test(name));
    const orphan = stray ?? entries.find((name) => /^compute\.(ts|js|mjs)$/.test(name));
    if (!orphan) return;
    const msg = `This folder is skipped, since it has no file named exactly ${this.#name}.`;
    this.#findings.warnings.push(inFile(join(dir, orphan), { type: 'skipped_file', msg }));
  }
}
