import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { newFolder, type Bench, type Case } from '../harness/bench.ts';
import { race } from '../harness/in-process.ts';
import { interleave, type Measurements } from '../harness/rounds.ts';
import { formatCount, timeRow, type Row } from '../harness/table.ts';
import { heddleCommand } from '../harness/whole-process.ts';
import { chainCommand } from '../work/chain.ts';
import { largeRowCount, planCommand, REVENUE, salesFile } from '../work/sales.ts';

type Pair = Record<'run' | 'verify', Measurements>;

interface Verification {
  status: string;
  checked: { steps: number; functions: number };
}

export const verify: Case = {
  needs: ['python'],
  async *rows(bench) {
    const rows = largeRowCount(bench);
    const plan = [...planCommand(bench, REVENUE, salesFile(bench, rows)), '--no-cache'];
    yield rowOf(`${formatCount(rows)} rows`, await wholeProcesses(bench, plan, { steps: 2, functions: 0 }));

    const steps = bench.quick ? 10 : 1000;
    const chain = `a chain of ${formatCount(steps)}`;
    yield rowOf(
      chain,
      await wholeProcesses(bench, chainCommand(bench, steps), { steps: 0, functions: steps }),
    );
    yield rowOf(`${chain}, in process`, await inProcess(bench, steps));
  },
};

function rowOf(what: string, { run, verify }: Pair): Row {
  const against = { peer: 'the run', theirs: run, target: { atMost: 1.3 } };
  return timeRow({ work: `\`verify\` of ${what}`, ours: verify, ...against });
}

function wholeProcesses(bench: Bench, command: string[], redone: Verification['checked']): Promise<Pair> {
  const home = newFolder(bench);
  const run = heddleCommand<{ status: string }>(bench, command, { home, read: ({ status }) => status });
  return interleave(
    {
      run() {
        rmSync(home, { recursive: true });
        return run();
      },
      verify: heddleCommand<Verification>(bench, ['verify', 'last'], {
        home,
        read: ({ status, checked: { steps, functions } }) => ({ status, steps, functions }),
      }),
    },
    {
      rounds: bench.rounds,
      expected: { run: 'ok', verify: { status: 'verified', ...redone } },
      keepOrder: true,
    },
  );
}

function inProcess(bench: Bench, steps: number): Promise<Pair> {
  return race(
    bench,
    {
      run: { file: join(bench.project, 'steps.js'), name: 'chain', options: { steps } },
      verify: { file: join(bench.project, 'verify.js'), name: 'verifyChain', options: { steps } },
    },
    { run: steps, verify: { status: 'verified', functions: steps } },
  );
}
