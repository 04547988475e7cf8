import { once } from 'node:events';
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join, resolve } from 'node:path';
import { scriptedServer } from 'heddle/testing';
import { expect, onTestFinished } from 'vitest';
import { builtCli, runProgram, startProgram } from './cli.ts';
import { penguinsCsv, projectRoot, tempFolder } from './files.ts';
import { REPLIES } from './manual-replies.ts';
import { blocksOf, commandsOf, steady } from './manual.ts';
import { freePort } from './services.ts';

/** What the pages tell a reader to install. */
const PACKAGES = ['@a2a-js', '@modelcontextprotocol', '@opentelemetry', 'tsx', '.bin/tsx'];

export const readPage = (path) => readFileSync(resolve(projectRoot, path), 'utf8').replaceAll('\r\n', '\n');

/** What a reader has: penguins.csv, and Heddle installed. */
export function readersFolder() {
  const folder = tempFolder();
  cpSync(penguinsCsv, join(folder, 'penguins.csv'));
  mkdirSync(join(folder, 'node_modules/.bin'), { recursive: true });
  symlinkSync(projectRoot, join(folder, 'node_modules/heddle'));
  symlinkSync(builtCli, join(folder, 'node_modules/.bin/heddle'));
  for (const name of PACKAGES)
    symlinkSync(join(projectRoot, 'node_modules', name), join(folder, 'node_modules', name));
  return folder;
}

interface Options {
  /** The folder that holds `heddle`. */
  bin?: string;
  /** Runs the blocks with this `by=` mark, in place of those with none. */
  by?: string;
  env?: Record<string, string>;
  /** The test's own endpoint, in place of a scripted one. */
  modelUrl?: string;
  /** Waits for a background command that is not yet ready when it first prints. */
  ready?: () => Promise<void>;
}

/** Does what a page says in `cwd`. Gives what each command printed. */
export async function followPage(page, cwd, options: Options = {}) {
  const { bin = join(cwd, 'node_modules/.bin'), by } = options;
  const reader = {
    ...options,
    cwd,
    variables: { PATH: [bin, process.env.PATH].join(delimiter), no_proxy: '127.0.0.1' },
    variablesFile: join(tempFolder(), 'variables'),
    printed: new Map(),
  };
  const port = await freePort();
  const markdown = readPage(page).includes('```sh background')
    ? readPage(page)
        .replace(/(localhost|127\.0\.0\.1):8080/g, `127.0.0.1:${port}`)
        .replace(/^heddle serve\b/gm, `$& --port ${port}`)
    : readPage(page);

  let last;
  for (const block of blocksOf(markdown)) {
    const place = `${page}:${block.line}`;
    if (block.file) write(cwd, block.file, block.text);
    else if (block.isOutput) {
      if (last) expect.soft(steady(last.stdout || last.stderr), place).toBe(steady(block.text));
    } else last = block.by === by && !block.isFigure && (await runBlock(block, reader, place));
  }
  return reader.printed;
}

function write(folder, name, text) {
  mkdirSync(dirname(join(folder, name)), { recursive: true });
  writeFileSync(join(folder, name), text);
}

async function runBlock(block, reader, place) {
  const endpoint = /(?<=HEDDLE_BASE_URL=)\S+/g;
  const needsModel = block.scripted || (endpoint.test(block.text) && !reader.modelUrl);
  const model = needsModel ? await scriptedServer(block.scripted ? REPLIES[block.scripted] : []) : undefined;
  // No example may reach the endpoint that it names.
  const text = block.text.replace(endpoint, model?.url ?? reader.modelUrl);
  const env = { ...reader.variables, ...reader.env, ...(block.scripted && { HEDDLE_BASE_URL: model.url }) };
  const run = block.language === 'ts' ? runTypeScript : block.isBackground ? startInBackground : runShell;
  try {
    const last = await run({ ...block, text }, { cwd: reader.cwd, env }, reader, place);
    if (block.scripted) expect(model.unusedReplies, `${place}: unused replies`).toEqual([]);
    return last;
  } finally {
    await model?.close();
  }
}

async function runShell({ text }, { cwd, env }, reader, place) {
  let last;
  for (const { command, status } of commandsOf(text)) {
    const script = `set -aeo pipefail; trap 'env -0 > "${reader.variablesFile}"' EXIT\n${command}`;
    last = await runProgram('bash', ['-c', script], { cwd, env });
    expect(last.status, `${place}: ${command}\n${last.stdout}${last.stderr}`).toBe(status);
    reader.printed.set(command, last.stdout);
    const variables = readFileSync(reader.variablesFile, 'utf8').matchAll(/([^=]+)=([^\0]*)\0/g);
    env = Object.fromEntries(Array.from(variables, ([, name, value]) => [name, value]));
    cwd = env.PWD;
  }
  reader.variables = Object.fromEntries(Object.entries(env).filter(([name]) => !name.startsWith('HEDDLE_')));
  return last;
}

async function startInBackground({ text }, options, { ready }, place) {
  expect(commandsOf(text), `${place}: a background block holds one command`).toHaveLength(1);
  const { child, finished } = startProgram('bash', ['-c', `exec ${text}`], options);
  onTestFinished(async () => {
    child.kill('SIGTERM');
    await finished;
  });
  const first = await Promise.race([once(child.stdout, 'data'), finished]);
  expect(first.stderr, `${place}: it ended`).toBeUndefined();
  await ready?.();
  return { stdout: first[0] };
}

async function runTypeScript({ text, line }, options, _, place) {
  const file = `example-${line}.mts`;
  write(options.cwd, file, text);
  const run = await runProgram(join(projectRoot, 'node_modules/.bin/tsx'), [file], options);
  expect(run.status, `${place}\n${run.stderr}`).toBe(0);
  return run;
}
