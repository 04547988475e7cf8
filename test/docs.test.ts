import { cpSync, existsSync, readdirSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { scriptedServer } from 'heddle/testing';
import { describe, expect, onTestFinished, test } from 'vitest';
import { demos } from '../examples/demos.ts';
import { runProgram } from './support/cli.ts';
import { projectRoot } from './support/files.ts';
import { followPage, readersFolder, readPage } from './support/follow-page.ts';
import { anchorsOf, blocksOf, escapesOf, relativeLinksOf } from './support/manual.ts';

const PAGES = [
  'README.md',
  'examples/README.md',
  ...['docs', 'docs/reference'].flatMap((folder) =>
    readdirSync(join(projectRoot, folder))
      .filter((name) => name.endsWith('.md'))
      .map((name) => `${folder}/${name}`),
  ),
];

describe.each(PAGES)('%s', (page) => {
  test('its examples run, and print what it shows', async () => {
    await followPage(page, readersFolder());
  }, 120_000);

  test('each block is run, or is a figure', () => {
    expect(escapesOf(readPage(page))).toEqual([]);
    for (const { by } of blocksOf(readPage(page)).filter(({ by }) => by))
      expect(readPage(`test/integration/${by}.test.ts`)).toContain(`'${page}'`);
  });
});

const EXAMPLE_ROWS = readPage('examples/README.md').matchAll(/^\| \[(\S+)\].*`heddle run .*$/gm);
const EXAMPLE_STATUSES = { 'workflows/workflow-errors': 1, 'workflows/pause': 3 };

test.each(Array.from(EXAMPLE_ROWS, ([row, name]) => [name, row]))(
  'the commands for %s run',
  async (name, row) => {
    const cwd = readersFolder();
    cpSync(join(projectRoot, 'examples'), join(cwd, 'examples'), { recursive: true });
    writeFileSync(join(cwd, 'package.json'), '{ "type": "module" }');
    const model = await scriptedServer(demos.get(name).replies);
    onTestFinished(() => model.close());
    const script = row.match(/(?<=`)(heddle|npx) [^`]+/g).join(' && ');
    const env = {
      PATH: [join(cwd, 'node_modules/.bin'), process.env.PATH].join(delimiter),
      HEDDLE_BASE_URL: model.url,
    };
    const { status, stdout, stderr } = await runProgram('bash', ['-c', script], { cwd, env });
    expect(status, stdout + stderr).toBe(EXAMPLE_STATUSES[name] ?? 0);
  },
);

const fenced = (info, text = 'a') => `\`\`\`${info}\n${text}\n\`\`\`\n`;

test.each([
  [fenced('yaml'), 'neither run nor a figure'],
  [fenced('sh skip'), 'unknown mark'],
  [fenced('text figure', '$ heddle runs'), 'a command or an import'],
  [fenced('text figure', "import 'heddle';"), 'a command or an import'],
  [fenced('sh') + fenced('md file=fabric.md'), 'no later block'],
  [fenced('text figure') + fenced('text output'), 'output of nothing'],
  [fenced('sh scripted=mean') + fenced('text output'), 'does not say'],
  ['~~~sh\nheddle runs\n~~~\n', 'cannot read'],
])('%j does not escape', (markdown, reason) => {
  expect(escapesOf(markdown)[0]).toContain(reason);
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
