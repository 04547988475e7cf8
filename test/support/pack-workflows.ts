import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openRun } from 'heddle';
import { scriptedModel, scriptedReply } from 'heddle/testing';
import { afterAll } from 'vitest';
import { mapValues } from '../../src/core/values/json.ts';
import { testFabric } from './fabric.ts';

export const fire = (event, context) => ({ name: 'workflow__transition', arguments: { event, context } });

export const set = (name, value) => ({ name: 'workflow__set_artifact', arguments: { name, value } });

export const turn = (content, ...calls) => scriptedReply({ content, tool_calls: calls });

/** A pack whose states all run one prompt. It starts in the state `a`. */
function packOf(states, { template = 'Do the work.', budget = {}, pack = {} }) {
  return {
    id: 'flow',
    name: 'Flow',
    version: '1.0.0',
    template_engine: { version: 'v1', syntax: '{{variable}}' },
    prompts: { work: { id: 'work', name: 'Work', version: '1.0.0', system_template: template } },
    workflow: {
      version: 2,
      entry: 'a',
      states: mapValues(states, (state) => ({ prompt_task: 'work', ...state })),
      engine: { budget },
    },
    ...pack,
  };
}

/** One fabric for a whole test file, which runs packs' workflows with scripted replies. */
export async function workflowRunner(files = {}) {
  const fabric = await testFabric(files, {}, afterAll);
  const startFile = async (file, script, { tools, variables = {} } = {}) => {
    const model = scriptedModel(script);
    const run = {
      model,
      result: await fabric.run(file, { payload: { message: 'Hello', variables }, model, tools }),
      answer: async (answer) =>
        (run.result = await fabric.resume(run.result.run_id, { answer, model, tools })),
    };
    return run;
  };
  return {
    fabric,
    startFile,
    start(states, script, options = {}) {
      writeFileSync(join(fabric.cwd, 'flow.json'), JSON.stringify(packOf(states, options)));
      return startFile('flow.json', script);
    },
    async verifies({ run_id: id }) {
      const run = await openRun(id, { cwd: fabric.cwd, env: {} });
      return (await run.verify()).ok;
    },
  };
}
