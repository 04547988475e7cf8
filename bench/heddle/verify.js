import { openRun } from 'heddle';
import { chainOf } from './flows.js';
import { runnerOf } from './runner.js';

export async function verifyChain({ steps, folder }) {
  const program = chainOf(steps);
  const { run_id: id } = await (await runnerOf(program, folder, { payload: 0 }))();
  return {
    run: async () => (await openRun(id, { home: folder })).verify({ program }),
    read: ({ status, checked }) => ({ status, functions: checked.functions }),
  };
}
