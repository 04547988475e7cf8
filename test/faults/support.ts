import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadFabric } from 'heddle';
import { scriptedServer } from 'heddle/testing';
import { onTestFinished } from 'vitest';
import { BlobStore } from '../../src/adapters/store/blobs.ts';
import { journalFile } from '../../src/adapters/store/home.ts';
import { readJournal } from '../../src/adapters/store/journal-reader.ts';
import { tempFolder } from '../support/files.ts';

// The plans and answers in these tests are model-written.

export const spec = (fields, body = '') => `---\n${JSON.stringify(fields, null, 1)}\n---\n${body}\n`;

const agentFiles = (agents) =>
  Object.fromEntries(
    Object.entries(agents).map(([name, fields]) => [
      `agents/${name}/AGENT.md`,
      spec({ description: 'Helps.', ...fields }, `You are ${name}.`),
    ]),
  );

export const agentOf = ({ messages }) => /^You are (\w+)\./m.exec(messages[0].content)[1];

export const ANALYST = { kind: 'planner', interpret: 'llm', options: { repair: true } };

const SIX_ROWS = 'x,region\n1,north\n2,south\n3,south\n4,north\n5,north\n6,south\n';

export const step = (id, component, params, data = '$inputs.data') => ({
  id,
  component,
  params,
  inputs: { data },
});
export const plan = (...steps) => ({ objective: 'Answer the question.', steps });

export const TOTAL = plan(step('t', 'aggregate', { measures: { total: 'sum(x)' } }));
export const TOTAL_ANSWER = 'The total is {{t.result.values.total}}.';

/** A fabric whose root is the first of `agents`, and whose one alias, `m`, is served over HTTP. */
export async function serve(script, options = {}) {
  const {
    agents = { solo: ANALYST },
    csv = SIX_ROWS,
    llm = {},
    traits = {},
    files,
    env,
    packs = [],
  } = options;
  const server = await scriptedServer(script);
  onTestFinished(() => server.close());
  const aliases = { planner_model: 'm', interpreter_model: 'm', repair_model: 'm', models: { m: traits } };
  const cwd = tempFolder({
    'fabric.md': spec({ root: Object.keys(agents)[0], packs, llm: { ...aliases, ...llm } }),
    'data.csv': csv,
    ...agentFiles(agents),
    ...files,
  });
  const home = options.home ?? join(cwd, '.heddle');
  const fabric = await loadFabric({ cwd, home, env: { HEDDLE_BASE_URL: server.url, ...env } });
  return {
    server,
    cwd,
    home,
    ask: (question = 'What is the total of x?', more = {}) =>
      fabric.ask(question, { inputs: { data: 'data.csv' }, ...more }),
    prompts: () => server.calls.map(({ body }) => body.messages.map(({ content }) => content).join('\n')),
    lastSaid: (call) => server.calls[call].body.messages.at(-1).content,
  };
}

export async function asked(script, { question, budget, ...options } = {}) {
  const served = await serve(script, options);
  return { ...served, result: await served.ask(question, { budget }) };
}

export const detailsOf = ({ errors }) => errors.flatMap(({ details }) => details);
export const typesOf = (result) => detailsOf(result).map(({ type }) => type);

export function journalOf(home, runId) {
  const file = journalFile(home, runId);
  const blobs = new BlobStore(home);
  const journal = readJournal(readFileSync(file), blobs, file);
  return { ...journal, spec: JSON.parse(Buffer.from(blobs.get(journal.start.spec)).toString()) };
}
