import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { RunResult } from '../../src/index.ts';
import { CHILD_ENV, newFolder, type Bench, type Case } from '../harness/bench.ts';
import { race } from '../harness/in-process.ts';
import { interleave, type Contender, type Measurements } from '../harness/rounds.ts';
import { formatCount, memoryRow, timeRow, type Row } from '../harness/table.ts';
import { heddleCommand, pythonScript } from '../harness/whole-process.ts';
import { chainCommand, readOutput } from '../work/chain.ts';
import { ASK, PENGUINS, QUESTION, readAnova } from '../work/penguins.ts';
import { largeRowCount, planCommand, readAnalysis, REVENUE, salesFile } from '../work/sales.ts';
import { fabricWithSkills } from '../work/skills.ts';
import { SHAPES } from './steps.ts';

type Pair<Value> = Record<'small' | 'large', Value>;

export const scaleRows: Case = {
  needs: ['python'],
  async *rows(bench) {
    const sizes = sizesUpTo(largeRowCount(bench));
    const files = mapPair(sizes, (rows) => salesFile(bench, rows));
    const byDuckdb = async (file: string): Promise<unknown> =>
      (await pythonScript(bench, 'sales_duckdb.py', file)()).result;
    const expected = { small: await byDuckdb(files.small), large: await byDuckdb(files.large) };
    const contenders = mapPair(files, (file) =>
      heddleCommand(bench, [...planCommand(bench, REVENUE, file), '--no-cache'], { read: readAnalysis }),
    );
    yield* rowsOf(
      'rows, group-by and regression',
      sizes,
      await interleave(contenders, { rounds: bench.rounds, expected }),
    );
  },
};

export const scaleSteps: Case = {
  needs: ['python'],
  async *rows(bench) {
    const sizes = sizesUpTo(bench.quick ? 20 : 10_000);
    const contenders = mapPair(sizes, (steps) =>
      heddleCommand(bench, chainCommand(bench, steps), { read: readOutput }),
    );
    const measured = await interleave(contenders, { rounds: bench.rounds, expected: sizes });
    yield* rowsOf('steps in a chain', sizes, measured);

    // Without start-up, which flatters the ratio.
    const file = join(bench.project, 'steps.js');
    for (const { name, label } of SHAPES) {
      const entrants = mapPair(sizes, (steps) => ({ file, name, options: { steps } }));
      const expected = name === 'chain' ? sizes : mapPair(sizes, (steps) => (steps * (steps + 1)) / 2);
      yield* rowsOf(`steps in a ${label}, in process`, sizes, await race(bench, entrants, expected));
    }
  },
};

export const scaleSkills: Case = {
  needs: ['python'],
  async *rows(bench) {
    const sizes = sizesUpTo(bench.quick ? 10 : 1000);
    const contenders = mapPair(sizes, (skills) =>
      heddleCommand(bench, [...ASK, '--fabric', fabricWithSkills(bench, skills)], { read: readAnova }),
    );
    yield* rowsOf('skills, `ask`', sizes, await interleave(contenders, bench));
  },
};

export const scaleRuns: Case = {
  needs: ['python'],
  async *rows(bench) {
    const sizes = sizesUpTo(bench.quick ? 10 : 1000);
    const homes = mapPair(sizes, (runs) => homeWithRuns(bench, runs));
    for (const [label, contenderIn] of Object.entries(STORE_COMMANDS)) {
      const contenders = mapPair(homes, (home) => contenderIn(bench, home));
      yield* rowsOf(`stored runs, \`${label}\``, sizes, await interleave(contenders, bench));
    }
  },
};

const STORE_COMMANDS: Record<string, (bench: Bench, home: string) => Contender> = {
  ask: (bench, home) =>
    heddleCommand<RunResult>(bench, ASK, {
      home,
      read(result) {
        // The next round must find as many runs as this one did.
        rmSync(join(home, 'runs', result.run_id), { recursive: true });
        return readAnova(result);
      },
    }),
  runs: (bench, home) =>
    heddleCommand<{ runs: { question: string }[] }>(bench, ['runs'], {
      home,
      read: ({ runs }) => runs[0]?.question,
    }),
  'why last': (bench, home) =>
    heddleCommand<{ matches: { value: number }[] }>(bench, ['why', 'last', '343.6'], {
      home,
      read: ({ matches }) => matches[0]?.value,
    }),
};

function homeWithRuns(bench: Bench, runs: number): string {
  const home = newFolder(bench);
  execFileSync(process.execPath, ['store-runs.js', String(runs), QUESTION, PENGUINS], {
    cwd: bench.project,
    env: { ...CHILD_ENV, HEDDLE_HOME: home },
  });
  return home;
}

function* rowsOf(what: string, sizes: Pair<number>, { small, large }: Pair<Measurements>): Iterable<Row> {
  const comparison = {
    work: `${formatCount(sizes.large)} ${what}`,
    peer: `itself with ${formatCount(sizes.small)}`,
    ours: large,
    theirs: small,
    target: { atMost: 12 },
  };
  yield timeRow(comparison);
  if (large.peakBytes.length > 0) yield memoryRow(comparison);
}

function sizesUpTo(large: number): Pair<number> {
  return { small: large / 10, large };
}

function mapPair<From, To>({ small, large }: Pair<From>, change: (value: From) => To): Pair<To> {
  return { small: change(small), large: change(large) };
}
