import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { loadFabric, openRun } from '../../src/index.ts';
import { scriptedModel } from '../../src/testing.ts';
import { tempFolder } from './files.ts';

/** A pack around `parts`. Each prompt's system text starts with its key, by which replies are scripted. */
export function packWith(parts, prompts, tools) {
  const prompt = (id) => ({ id, name: id, version: '1.0.0', system_template: id, tools });
  const tool = (key) => ({ name: key.replaceAll('.', '_'), description: 'A tool under test.' });
  const main = { orchestration: 'composition', composition: 'main', terminal: true };
  return {
    id: 'composed',
    name: 'Composed',
    version: '1.0.0',
    template_engine: { version: 'v1', syntax: '{{variable}}' },
    prompts: Object.fromEntries(prompts.map((key) => [key, prompt(key)])),
    tools: Object.fromEntries(tools.map((key) => [key, tool(key)])),
    workflow: { version: 1, entry: 'main', states: { main } },
    ...parts,
  };
}

/** Runs packs in one folder. `replies` lists the replies to each system text, by how that text starts. */
export async function compositionRunner(files = {}) {
  const at = { cwd: tempFolder(files, afterAll), env: {} };
  let queues = [];
  const model = scriptedModel(({ messages }) =>
    queues.find(([start]) => messages[0].content.startsWith(start))?.[1].shift(),
  );
  const fabric = await loadFabric({ ...at, model });
  return async (pack, message, { replies = {}, verifies = true, ...options } = {}) => {
    queues = Object.entries(replies).map(([start, list]) => [start, [...list]]);
    const file = typeof pack === 'string' ? pack : join(at.cwd, 'packs', 'pack.json');
    if (file !== pack) writeFileSync(file, JSON.stringify(pack));
    const instruction = typeof message === 'string' ? message : JSON.stringify(message);
    const result = await fabric.run(file, { instruction, ...options });
    const stored = await openRun(result.run_id, at);
    const verified = verifies ? (await stored.verify()).status : undefined;
    return { result, reply: result.output?.reply, calls: model.calls.splice(0), stored, verified };
  };
}
