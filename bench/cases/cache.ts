import { rmSync } from 'node:fs';
import { newFolder, type Bench, type Case } from '../harness/bench.ts';
import { interleave } from '../harness/rounds.ts';
import { timeRow } from '../harness/table.ts';
import { heddleCommand } from '../harness/whole-process.ts';
import {
  largeRowCount,
  planCommand,
  PRICES,
  readAnalysis,
  REVENUE,
  salesFile,
  type Analysis,
} from '../work/sales.ts';

export const cache: Case = {
  needs: ['python'],
  async *rows(bench) {
    const file = salesFile(bench, largeRowCount(bench));
    const home = newFolder(bench);
    const askFirst = heddleCommand(bench, planCommand(bench, REVENUE, file), { home, read: readAnalysis });
    const expected = {
      first: await uncachedResult(bench, REVENUE, file),
      second: await uncachedResult(bench, PRICES, file),
    };
    const { first, second } = await interleave(
      {
        first() {
          rmSync(home, { recursive: true });
          return askFirst();
        },
        second: heddleCommand(bench, planCommand(bench, PRICES, file), { home, read: readAnalysis }),
      },
      { rounds: bench.rounds, expected, keepOrder: true },
    );
    const against = { peer: 'the first', theirs: first, target: { atMost: 0.4 } };
    yield timeRow({
      work: 'Another group-by and regression on that file, cache on',
      ours: second,
      ...against,
    });
  },
};

async function uncachedResult(bench: Bench, analysis: Analysis, file: string): Promise<unknown> {
  const command = [...planCommand(bench, analysis, file), '--no-cache'];
  return (await heddleCommand(bench, command, { read: readAnalysis })()).result;
}
