import { rmSync } from 'node:fs';
import type { RunResult } from '../../src/index.ts';
import { newFolder, type Case } from '../harness/bench.ts';
import { interleave, type Contender } from '../harness/rounds.ts';
import { timeRow } from '../harness/table.ts';
import { heddleCommand } from '../harness/whole-process.ts';
import { largeRowCount, planCommand, PRICES, REVENUE, salesFile } from '../work/sales.ts';

const read = ({ steps }: RunResult): unknown => steps.map(({ result }) => result);

export const cache: Case = {
  needs: ['python'],
  async *rows(bench) {
    const file = salesFile(bench, largeRowCount(bench));
    const home = newFolder(bench);
    const commands = {
      first: planCommand(bench, REVENUE, file),
      asked: ['ask', 'Average discount by region', file],
      planned: planCommand(bench, PRICES, file),
    };
    const cached = (command: string[]): Contender => heddleCommand(bench, command, { home, read });
    const uncached = async (command: string[]): Promise<unknown> =>
      (await heddleCommand(bench, [...command, '--no-cache'], { read })()).result;
    const expected = {
      first: await uncached(commands.first),
      asked: await uncached(commands.asked),
      planned: await uncached(commands.planned),
    };
    const { first, asked, planned } = await interleave(
      {
        first() {
          rmSync(home, { recursive: true });
          return cached(commands.first)();
        },
        asked: cached(commands.asked),
        planned: cached(commands.planned),
      },
      { rounds: bench.rounds, expected, keepOrder: true },
    );
    const against = { peer: 'the first', theirs: first, target: { atMost: 0.4 } };
    yield timeRow({ work: 'A mean by group on that file, by rules, cache on', ours: asked, ...against });
    yield timeRow({
      work: 'Another group-by and regression on that file, cache on',
      ours: planned,
      ...against,
    });
  },
};
