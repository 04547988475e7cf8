import { cpSync, existsSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { builtCli } from './support/cli.ts';
import { penguinsCsv, projectRoot, tempFolder } from './support/files.ts';
import { followPage, readPage } from './support/follow-page.ts';
import { anchorsOf, relativeLinksOf } from './support/manual.ts';

const PAGES = [
  'README.md',
  'examples/README.md',
  ...['docs', 'docs/reference'].flatMap((folder) =>
    readdirSync(join(projectRoot, folder))
      .filter((name) => name.endsWith('.md'))
      .map((name) => `${folder}/${name}`),
  ),
];

/** What a reader has: penguins.csv, and Heddle installed. */
function readersFolder() {
  const folder = tempFolder();
  cpSync(penguinsCsv, join(folder, 'penguins.csv'));
  mkdirSync(join(folder, 'node_modules/.bin'), { recursive: true });
  symlinkSync(projectRoot, join(folder, 'node_modules/heddle'));
  symlinkSync(builtCli, join(folder, 'node_modules/.bin/heddle'));
  return folder;
}

describe.each(PAGES)('%s', (page) => {
  test('its examples run, and print what it shows', async () => {
    await followPage(page, readersFolder());
  });
});

test.each([...PAGES, 'CONTRIBUTING.md'])('the links of %s lead somewhere', (page) => {
  const broken = relativeLinksOf(readPage(page)).filter((link) => {
    const [path, anchor] = decodeURI(link).split('#');
    const target = path ? join(projectRoot, dirname(page), path) : join(projectRoot, page);
    if (!existsSync(target)) return true;
    return anchor && target.endsWith('.md') && !anchorsOf(readPage(target)).includes(anchor);
  });
  expect(broken).toEqual([]);
});
