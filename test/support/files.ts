import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';

export const projectRoot = fileURLToPath(new URL('../..', import.meta.url));

export const penguinsCsv = join(projectRoot, 'examples/penguins.csv');

/** A folder that holds `files` (relative path to content) until the current test ends, or `atEnd` says. */
export function tempFolder(files = {}, atEnd = onTestFinished) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'heddle-')));
  atEnd(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}
