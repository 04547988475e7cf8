import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { runProgram } from '../support/cli.ts';
import { penguinsCsv, projectRoot, tempFolder } from '../support/files.ts';
import { followPage, readPage } from '../support/follow-page.ts';
import { blocksOf, commandsOf } from '../support/manual.ts';

const QUESTION = 'Does body mass differ by species?';
// R: summary(aov(body_mass_g ~ species, penguins))
const ANSWER = 'F(2, 339) = 343.6';
const TSC = join(projectRoot, 'node_modules/.bin/tsc');

// npm gives its scripts this checkout's settings and programs, which a user's shell doesn't have.
const inherited = Object.keys(process.env).filter((name) =>
  /^(INIT_CWD|NODE_ENV|NODE_PATH|npm_(package_|lifecycle_|config_local_prefix))/.test(name),
);
const env = {
  ...Object.fromEntries(inherited.map((name) => [name, undefined])),
  PATH: process.env.PATH.split(delimiter)
    .filter((folder) => !folder.includes(join('node_modules', '.bin')))
    .join(delimiter),
  npm_config_prefer_offline: 'true',
  npm_config_engine_strict: 'true',
  npm_config_audit: 'false',
  npm_config_fund: 'false',
};

const COMMANDS = blocksOf(readPage('README.md'))
  .filter(({ by }) => by === 'packaging')
  .flatMap(({ text }) => commandsOf(text).map(({ command }) => command));
const [START, INSTALL_GLOBALLY, COPY_SAMPLE, INSTALL_FROM_GIT] = [
  /^npm start/,
  /npm install -g/,
  /^cp /,
  /git\+file/,
].map((pattern) => COMMANDS.find((command) => pattern.test(command)));

let scratch, clone, gitInstall;

async function succeed(cwd, command, ...args) {
  const { status, stdout, stderr } = await runProgram(command, args, { cwd, env });
  expect(status, `${command} ${args.join(' ')}\n${stdout}${stderr}`).toBe(0);
  return stdout;
}

async function install(name, command) {
  const project = join(scratch, name);
  mkdirSync(project);
  writeFileSync(join(project, 'package.json'), '{ "private": true, "type": "module" }');
  await succeed(project, 'bash', '-c', command);
  return project;
}

const heddleOf = (project) => join(project, 'node_modules/.bin/heddle');

function askInEmptyFolder(project) {
  const folder = tempFolder();
  cpSync(penguinsCsv, join(folder, 'penguins.csv'));
  return succeed(folder, heddleOf(project), 'ask', QUESTION, 'penguins.csv');
}

beforeAll(async () => {
  scratch = realpathSync(mkdtempSync(join(tmpdir(), 'heddle-packaging-')));
  clone = join(scratch, 'clone');
  env.npm_config_prefix = join(scratch, 'global');
  await succeed(scratch, 'git', 'clone', '--quiet', projectRoot, clone);
  // The slowest install runs beside the other tests.
  gitInstall = Promise.allSettled([
    install('from-git', INSTALL_FROM_GIT.replace(/file:\S+/, pathToFileURL(clone).href)),
  ]);
});

afterAll(async () => {
  await gitInstall;
  rmSync(scratch, { recursive: true, force: true });
});

test("each of the README's commands for installing is run here", () => {
  expect(new Set(COMMANDS)).toEqual(new Set([START, INSTALL_GLOBALLY, COPY_SAMPLE, INSTALL_FROM_GIT]));
});

describe('in a fresh clone', () => {
  test('npm start alone installs, builds and answers, crediting the data', async () => {
    const { status, stdout, stderr } = await runProgram('bash', ['-c', START], { cwd: clone, env });
    expect(status, stderr).toBe(0);
    expect(stdout).toContain(ANSWER);
    expect(stderr).toContain('Palmer Station LTER');
  });

  test('npm start takes paths from where it was run, and passes on the exit status', async () => {
    const cwd = join(clone, 'mine');
    mkdirSync(cwd);
    cpSync(penguinsCsv, join(cwd, 'my.csv'));
    const stdout = await succeed(cwd, 'npm', 'start', '--silent', '--', 'ask', QUESTION, 'my.csv', '--json');
    expect(JSON.parse(stdout)).toMatchObject({ status: 'ok' });
    expect(JSON.parse(stdout).answer.text).toContain(ANSWER);
    expect((await runProgram('npm', ['start', '--', 'no-such-command'], { cwd, env })).status).toBe(2);
  });

  test('an example runs with no model', async () => {
    await succeed(clone, process.execPath, 'scripts/ensure-built.js');
    const options = { by: 'packaging', env: { ...env, TMPDIR: scratch } };
    const printed = await followPage('examples/README.md', clone, options);
    expect([...printed.values()].join('')).toMatch(/^Run \S+: ok$/m);
  });
});

describe('installed from npm pack', () => {
  let project;

  beforeAll(async () => {
    await succeed(clone, process.execPath, 'scripts/ensure-built.js');
    await succeed(clone, 'bash', '-c', INSTALL_GLOBALLY);
    const tarball = readdirSync(clone).find((name) => name.endsWith('.tgz'));
    project = await install('from-tarball', `npm install ../clone/${tarball}`);
  });

  test('it answers in an empty folder', async () => {
    const folder = tempFolder();
    await succeed(folder, 'bash', '-c', COPY_SAMPLE);
    const program = join(env.npm_config_prefix, 'bin/heddle');
    expect(await succeed(folder, program, 'ask', QUESTION, 'penguins.csv')).toContain(ANSWER);
  });

  test('it carries the licences of what it bundles', () => {
    expect(existsSync(join(project, 'node_modules/heddle/dist/THIRD-PARTY-NOTICES.txt'))).toBe(true);
  });

  test("it runs a user's TypeScript in a folder with no node_modules", async () => {
    const folder = tempFolder({
      'fabric.md': '---\n{}\n---\n',
      'skills/double/SKILL.md': `---
name: double
version: 1.0.0
description: Doubles a number.
params:
  x: {type: number, required: true, description: the number}
---
`,
      'skills/double/compute.ts': `import { type Component, suggest } from 'heddle';
const double: Component = ({ params }) => ({ result: { value: params.x * 2, hint: suggest('b', ['B']) } });
export default double;`,
    });
    const stdout = await succeed(folder, heddleOf(project), 'run', 'double', '--param', 'x=21', '--json');
    expect(JSON.parse(stdout).steps[0].result).toMatchObject({ value: 42, hint: 'Did you mean "B"?' });
  });

  test('the tutorial works in an empty folder, and its pack passes tsc', async () => {
    const folder = tempFolder();
    const printed = await followPage('docs/packs.md', folder, { bin: join(project, 'node_modules/.bin') });
    // The annuity formula: 200000 * 0.005 / (1 - 1.005^-360) = 1199.10105, which is 14389.21 a year.
    expect(printed.get('heddle run plan.json home.loan')).toContain('14,389');
    expect(printed.get('heddle ask "What is the monthly payment?" home.loan')).toContain(
      'The monthly payment is 1,199.10, and the interest comes to 231,676.38.',
    );
    expect(printed.get('heddle why last 1,199.10')).toMatch(/loan_report[^]*home\.loan/);
    expect(printed.get('heddle verify last')).toMatch(/verified/i);

    cpSync(join(folder, 'domains/loan'), join(project, 'loan'), { recursive: true });
    await succeed(project, TSC, '-p', 'loan');
  });

  test('tsc holds a scaffolded pack to its frontmatter', async () => {
    await succeed(project, heddleOf(project), 'new', 'pack', 'shop');
    await succeed(project, heddleOf(project), 'new', 'skill', 'growth', '--pack', 'shop');
    writeFileSync(
      join(project, 'domains/shop/mistakes.ts'),
      `import type { Component } from 'heddle';
// @ts-expect-error The skill has no such param.
export const growth: Component<'growth'> = ({ params }) => ({ result: { x: params.befor } });
// @ts-expect-error The pack's type has no such field.
export const report: Component<'shop_report'> = ({ inputs }) => ({ result: { x: inputs.source.amount } });
`,
    );
    await succeed(project, TSC, '-p', 'domains/shop');
  });

  test('it has all that a Temporal worker compiles', async () => {
    const { outputFiles } = await build({
      absWorkingDir: join(project, 'node_modules/heddle'),
      entryPoints: ['./src/temporal/workflow/heddle-run.ts', './src/temporal/worker/pulse-thread.ts'],
      external: ['@temporalio/*'],
      platform: 'node',
      bundle: true,
      outdir: 'unwritten',
      write: false,
    });
    expect(outputFiles).toHaveLength(2);
  });

  test('it ships its JSON Schemas', () => {
    expect(existsSync(join(project, 'node_modules/heddle/schemas/skill.schema.json'))).toBe(true);
  });

  test("a user's module can export what it makes, under the settings of tsc --init", async () => {
    cpSync(join(projectRoot, 'test/fixtures/consumer/exporting.ts'), join(project, 'exporting.ts'));
    const flags = ['--declaration', '--strict', '--exactOptionalPropertyTypes', '--skipLibCheck'];
    await succeed(project, TSC, ...flags, '--module', 'nodenext', '--outDir', 'out', 'exporting.ts');
  });

  test('its types check, and catch mistakes', async () => {
    writeFileSync(
      join(project, 'consumer.ts'),
      `import { type ArtifactValues, type Component, FabricError } from 'heddle';
import type { Table } from 'heddle/table';
import { scriptedModel } from 'heddle/testing';

export const model = scriptedModel(['A reply.']);
export const frame = (value: ArtifactValues['dataframe']): Table => value;
export const filter: Component<'filter'> = ({ params, inputs }) => {
  const where: string = params.where;
  // @ts-expect-error The skill has no such param.
  void params.wehre;
  return { result: { where }, data: inputs.data };
};
// @ts-expect-error There is no such category.
new FabricError('oops', 'A message.');
// @ts-expect-error A table is not a number.
export const size = (table: Table): number => table;
`,
    );
    const tools = join(projectRoot, 'node_modules');
    const flags = ['--noEmit', '--strict', '--module', 'nodenext', '--types', 'node'];
    await succeed(project, TSC, ...flags, '--typeRoots', join(tools, '@types'), 'consumer.ts');
  });
});

test('installed from a git+file:// URL, it answers in an empty folder', async () => {
  const [{ value: project, reason }] = await gitInstall;
  if (reason) throw reason;
  expect(await askInEmptyFolder(project)).toContain(ANSWER);
});
