import type { Case } from '../harness/bench.ts';
import { interleave } from '../harness/rounds.ts';
import { timeRow } from '../harness/table.ts';
import { heddleCommand, pythonScript } from '../harness/whole-process.ts';
import { ASK, PENGUINS, readAnova } from '../work/penguins.ts';

export const ask: Case = {
  needs: ['python'],
  async *rows(bench) {
    const { heddle, python } = await interleave(
      {
        python: pythonScript(bench, 'anova.py', PENGUINS),
        heddle: heddleCommand(bench, ASK, { read: readAnova }),
      },
      bench,
    );
    const against = { peer: 'pandas, statsmodels', theirs: python, target: { atMost: 0.33 } };
    yield timeRow({ work: '`heddle ask` on penguins', ours: heddle, ...against });
  },
};
