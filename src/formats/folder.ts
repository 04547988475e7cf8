import { readdirSync, realpathSync } from 'node:fs';
import { join, resolve, sep } from 'node:path';
import { isFile, isFolder, subfolders } from '../adapters/specs/folders.ts';
import { readSpecText } from '../adapters/specs/spec-text.ts';
import type { Limits } from '../core/contracts/settings.ts';
import { own } from '../core/values/json.ts';
import { looksLikeDocument } from './document.ts';
import type { Folder } from './format.ts';

/** What was read of a folder, by path. */
export type FolderCopy = {
  files: Record<string, string>;
  folders: Record<string, string[]>;
};

/** A folder on disk, which notes what is read from it. Neither `..` nor a link leads out of it. */
export function openFolder(dir: string, limits: Limits): Folder & { copy(): FolderCopy } {
  const files = new Map<string, string>();
  const folders = new Map<string, string[]>();
  const inside = (path: string, exists: (full: string) => boolean): string | undefined => {
    const full = resolve(dir, path);
    const isInside = exists(full) && join(realpathSync(full), sep).startsWith(join(realpathSync(dir), sep));
    return isInside ? full : undefined;
  };
  return {
    read(path) {
      const file = inside(path, isFile);
      if (file) files.set(path, readSpecText(file, limits.spec_bytes));
      return files.get(path);
    },
    list(path) {
      const folder = inside(path, isFolder);
      if (folder) folders.set(path, readdirSync(folder).sort());
      return folders.get(path);
    },
    copy: () => ({ files: Object.fromEntries(files), folders: Object.fromEntries(folders) }),
  };
}

export function folderOf({ files, folders }: FolderCopy): Folder {
  return { read: (path) => own(files, path), list: (path) => own(folders, path) };
}

/** The files at any depth that seem to be of one of the formats, in a fixed order. */
export function* documentsUnder(dir: string, limits: Limits, seen = new Set<string>()): Iterable<string> {
  const real = realpathSync(dir);
  if (seen.has(real)) return;
  seen.add(real);
  const entries = readdirSync(dir).sort();
  yield* entries.map((name) => join(dir, name)).filter((file) => looksLikeDocument(file, limits));
  for (const folder of subfolders(dir, { problems: [], warnings: [] }, entries))
    yield* documentsUnder(folder, limits, seen);
}
