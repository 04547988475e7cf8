import { join } from 'node:path';
import { benchPath, type Case } from '../harness/bench.ts';
import { race } from '../harness/in-process.ts';
import { timeRow } from '../harness/table.ts';

export const turn: Case = {
  needs: ['peers'],
  async *rows(bench) {
    // Twenty is where an agent of `ai` stops by default.
    const options = { turns: bench.quick ? 3 : 20 };
    const file = join(bench.project, 'turn.js');
    const { ai, pure, effectful } = await race(bench, {
      ai: { file: benchPath('peers/ai.js'), name: 'toolLoop', options },
      pure: { file, name: 'pureTool', options },
      effectful: { file, name: 'effectfulTool', options },
    });
    const against = { peer: "Vercel's `ai`", theirs: ai, target: { atMost: 0.5 } };
    const work = `A turn in a loop of ${options.turns}`;
    yield timeRow({ work: `${work}, pure tool`, ours: pure, ...against }, options.turns);
    yield timeRow({ work: `${work}, tool with side effects`, ours: effectful, ...against }, options.turns);
  },
};
