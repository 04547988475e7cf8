import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { BlobStore } from '../../src/adapters/store/blobs.ts';
import { journalFile } from '../../src/adapters/store/home.ts';
import { readJournal } from '../../src/adapters/store/journal-reader.ts';
import { conduct } from '../../src/core/agents/conduct.ts';
import { fabricOf } from '../../src/fabric/fabric.ts';
import { replayPort } from '../../src/fabric/handlers/replay-port.ts';
import { startRun } from '../../src/fabric/start-run.ts';
import { openWorkspace } from '../../src/fabric/workspace.ts';
import { tempFolder } from './files.ts';

/** Group a has 1, 2, 6 (mean 3) and group b has 10, 20, 30 (mean 20). The sum is 69. */
export const SALES = 'group,amount\na,1\na,2\na,6\nb,10\nb,20\nb,30\n';

/** The files of a skill: its frontmatter, and its code or its body. */
export function skill(name, fields = {}, { code, body = '' } = {}) {
  const contract = JSON.stringify({ name, version: '1.0.0', description: 'A skill under test.', ...fields });
  return {
    [`skills/${name}/SKILL.md`]: `---\n${contract}\n---\n${body}`,
    ...(code && { [`skills/${name}/compute.mjs`]: code }),
  };
}

/** Gives back `value` after `ms`, and fails on its first `fails` tries with that value. */
export const ECHO = skill(
  'echo',
  { params: { value: {}, ms: { default: 0 }, fails: { default: 0 } } },
  {
    code: `const tries = new Map();
      export default async ({ params: { value = null, ms, fails } }) => {
        if (ms) await new Promise((done) => setTimeout(done, ms).unref());
        if (fails) tries.set(value, (tries.get(value) ?? 0) + 1);
        if (fails && tries.get(value) <= fails) throw new Error('It broke.');
        return { result: { value } };
      };`,
  },
);

/** Params with which `echo` always fails. */
export const BROKEN = { fails: 1e9 };

export const step = (id, component, params = {}, rest = {}) => ({ id, component, params, ...rest });

export const plan = (...steps) => ({ objective: 'A plan under test', steps });

export const statuses = ({ steps }) => Object.fromEntries(steps.map(({ path, status }) => [path, status]));

export const stepAt = ({ steps }, path) => steps.find((record) => record.path === path);

/** Each problem in a run's errors, as `type at loc`. */
export const problems = ({ errors }) =>
  errors.flatMap(({ details }) => details.map(({ type, loc }) => `${type} at ${loc.join('.')}`));

/** A fabric in a temporary folder that holds `files`, `sales.csv` and the `echo` skill. */
export async function testFabric(files = {}, env = {}, atEnd = undefined) {
  const cwd = tempFolder(
    { 'fabric.md': '---\nroot: analyst\n---\n', 'sales.csv': SALES, ...ECHO, ...files },
    atEnd,
  );
  const workspace = await openWorkspace({ cwd, env });
  const blobs = new BlobStore(join(cwd, '.heddle'));
  const recordOf = ({ run_id: id }) => {
    const file = journalFile(workspace.home, id);
    const journal = readJournal(readFileSync(file), blobs, file);
    return { ...journal, file, spec: JSON.parse(Buffer.from(blobs.get(journal.start.spec)).toString()) };
  };
  return {
    ...fabricOf(workspace),
    cwd,
    blobs,
    recordOf,
    runTree(nodes, graph = {}, { payload, code, ...options } = {}) {
      const tree = { version: 1, root: { kind: 'graph', id: 'root', nodes, ...graph } };
      return startRun(workspace, { kind: 'tree', tree, payload }, '', options, code);
    },
    /** Runs the core again from the journal alone. */
    async replay(result, changes = {}) {
      const { spec, start, effects } = recordOf(result);
      const request = { ...start.request, ...changes };
      const outcome = await conduct({ spec, request, port: replayPort(effects), emit() {} });
      return { run_id: result.run_id, head: result.head, ...outcome };
    },
  };
}
