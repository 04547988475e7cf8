import { readFileSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { findModule, isFolder, selfAndAncestors, subfolders } from './folders.ts';
import type { PackLocation } from './loaded-specs.ts';
import type { Findings } from './spec-text.ts';

type Manifest = Partial<Pick<PackLocation, 'package' | 'version'>>;

export function builtInPacks(builtInDir: string, findings: Findings): PackLocation[] {
  // When built, the manifest is one level above the built-in files.
  const manifest = manifestOf(builtInDir) ?? manifestOf(dirname(builtInDir));
  return packsUnder(builtInDir, findings).map((pack) => ({ ...pack, ...manifest, builtIn: true }));
}

export function packsUnder(fabricDir: string, findings: Findings): PackLocation[] {
  return subfolders(join(fabricDir, 'domains'), findings).filter(isPack).map(packAt);
}

/** An entry of `packs:` is a path from fabric.md, or an npm package installed there or above. */
export function findPack(entry: string, from: string): PackLocation | undefined {
  const isPath = entry.startsWith('.') || isAbsolute(entry);
  const installed = isPath ? [] : [...selfAndAncestors(from)].map((dir) => join(dir, 'node_modules', entry));
  const dir = [resolve(from, entry), ...installed].find(isPack);
  return dir === undefined ? undefined : packAt(dir);
}

function isPack(dir: string): boolean {
  return (
    isFolder(join(dir, 'skills')) || isFolder(join(dir, 'agents')) || findModule(dir, 'pack') !== undefined
  );
}

function packAt(dir: string): PackLocation {
  const folder = basename(dir);
  // The pack `loan` keeps its name, and so its skills' domain, when it is published as `heddle-loan`.
  const name = folder.replace(/^heddle-(?=.)/, '');
  const module = findModule(dir, 'pack');
  return { name, dir, builtIn: false, package: folder, version: null, ...manifestOf(dir), module };
}

function manifestOf(dir: string): Manifest | undefined {
  try {
    const { name, version } = JSON.parse(readFileSync(join(dir, 'package.json'), 'utf8')) as Record<
      string,
      unknown
    >;
    if (typeof name !== 'string') return undefined;
    return { package: name, version: typeof version === 'string' ? version : null };
  } catch {
    return undefined;
  }
}

/** The key of a pack's version in a run's record. Of packs that share a name, only a built-in one keeps it. */
export function versionKey(pack: PackLocation, all: readonly PackLocation[]): string {
  if (pack.builtIn || !all.some((other) => other !== pack && other.name === pack.name)) return pack.name;
  return pack.package === pack.name ? `./${pack.name}` : pack.package;
}
