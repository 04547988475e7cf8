import { existsSync, readdirSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';
import { PACKAGE_DIR } from '../../src/adapters/code/installation.ts';

export const CLI_ENTRY = 'src/cli/main.ts';

/** What is run, and never imported. */
export const PROGRAM_ENTRIES = [CLI_ENTRY, 'src/serve/threads/worker.ts'];

const PUBLIC_ENTRY = /^(src\/(index|builder|formats|serve|temporal|testing)|domains\/[^/]+\/index)\.ts$/;
const PACK_ENTRY = /^domains\/[^/]+\/(pack|skills\/(.+\/)?compute)\.ts$/;
const PACK_ASSET = /^domains\/.*(\.md$|\/references\/)/;

/** The modules that someone imports or runs. Like every path here, relative to the checkout. */
export function entries(): string[] {
  return filesUnder('src', 'domains').filter(
    (file) => PROGRAM_ENTRIES.includes(file) || PUBLIC_ENTRY.test(file) || PACK_ENTRY.test(file),
  );
}

export function publicEntries(): string[] {
  return entries().filter((file) => PUBLIC_ENTRY.test(file));
}

/** The types that are generated from the packs' frontmatter. */
export function skillDeclarations(): string[] {
  return filesUnder('domains').filter((file) => file.endsWith('/skills.d.ts'));
}

/** What is copied as it is. */
export function assets(): string[] {
  const packFiles = filesUnder('domains').filter((file) => PACK_ASSET.test(file));
  return [...filesUnder('fabric.md', 'config', 'skills'), ...packFiles];
}

function filesUnder(...paths: string[]): string[] {
  const isFile = (path: string): boolean => statSync(join(PACKAGE_DIR, path)).isFile();
  const inside = (folder: string): string[] =>
    readdirSync(join(PACKAGE_DIR, folder), { recursive: true, encoding: 'utf8' }).map((name) =>
      [folder, ...name.split(sep)].join('/'),
    );
  return paths
    .filter((path) => existsSync(join(PACKAGE_DIR, path)))
    .flatMap((path) => (isFile(path) ? path : inside(path).filter(isFile)))
    .sort();
}
