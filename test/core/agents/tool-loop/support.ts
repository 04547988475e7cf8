import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { loadFabric, openRun } from 'heddle';
import { afterAll, beforeAll } from 'vitest';
import { readRun } from '../../../../src/adapters/store/runs.ts';
import { scriptedModel, scriptedReply } from '../../../../src/testing.ts';
import { SALES } from '../../../support/fabric.ts';

/** One fabric for a file's tests, since loading one takes longer than they do. */
export function sharedFabric(files = {}) {
  const cwd = realpathSync(mkdtempSync(join(tmpdir(), 'heddle-')));
  const fabric = {
    at: (url) => loadFabric({ cwd, env: { HEDDLE_BASE_URL: url, HEDDLE_MODEL: 'any' } }),
    journalOf: ({ run_id: id }) => readRun(join(cwd, '.heddle'), id),
    verify: async ({ run_id: id }, options) => (await openRun(id, { cwd, env: {} })).verify(options),
  };
  beforeAll(async () => {
    const all = { 'fabric.md': '---\nroot: analyst\n---\n', 'sales.csv': SALES, ...files };
    for (const [name, content] of Object.entries(all)) {
      mkdirSync(dirname(join(cwd, name)), { recursive: true });
      writeFileSync(join(cwd, name), content);
    }
    Object.assign(fabric, await loadFabric({ cwd, env: {} }));
  });
  afterAll(() => rmSync(cwd, { recursive: true, force: true }));
  return fabric;
}

export const MEAN = { measures: { mean: 'mean(amount)' } };

export const component = (name, rest = {}) => ({ name, component: name, ...rest });

/** A tool that runs the program's function of its name. */
export const fn = (name, rest = {}, node = {}) => ({
  name,
  description: 'A tool under test.',
  parameters: { type: 'object' },
  node: { kind: 'tool', id: name, tool: name, args: { fill: '{{input.result}}' }, ...node },
  ...rest,
});

/** A reply that makes each `[name, arguments, id?]` call. */
export const calls = (...made) =>
  scriptedReply({ tool_calls: made.map(([name, given = {}, id]) => ({ name, arguments: given, id })) });

export const modelNode = (task, id = 'm') => ({
  kind: 'model',
  id,
  prompt: { value: 'Go.' },
  grounding: true,
  ...task,
});

/** Runs one model node, or a list of nodes, and gives what the model was sent beside the result. */
export async function runTask(fabric, task, script, { tools = {}, functions = {}, ...options } = {}) {
  const model = scriptedModel(script);
  const nodes = Array.isArray(task) ? task : [modelNode(task)];
  const tree = { version: 1, root: { kind: 'sequence', id: 'root', nodes } };
  const program = { name: 'under_test', tree, tools, functions };
  const result = await fabric.run(program, { model, inputs: { sales: 'sales.csv' }, ...options });
  return { result, program, sent: model.calls, told: resultsIn(model.calls.at(-1)) };
}

export const resultsIn = (request) =>
  (request?.messages ?? []).filter(({ role }) => role === 'tool').map(({ content }) => content);

export const claimsOf = ({ answer }) => answer.claims.map(({ value, basis, path }) => [value, basis, path]);

export const errorTypes = (told) => told.map((text) => /^Error: [^]*\[(\w+)\]$/.exec(text)?.[1] ?? 'ok');
