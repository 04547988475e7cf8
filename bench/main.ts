// Measures the built package against its peers. docs/speed.md gives the method.
import { rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { ask } from './cases/ask.ts';
import { cache } from './cases/cache.ts';
import { csv } from './cases/csv.ts';
import { scaleRows, scaleRuns, scaleSkills, scaleSteps } from './cases/scale.ts';
import { serve } from './cases/serve.ts';
import { steps } from './cases/steps.ts';
import { turn } from './cases/turn.ts';
import { verify } from './cases/verify.ts';
import { Disagreement } from './harness/agreement.ts';
import { benchPath, createProject, type Bench, type Case } from './harness/bench.ts';
import { ensurePeers, ensurePython, manifestOf } from './harness/install.ts';
import { describeDisk, describeMachine } from './harness/machine.ts';
import { formatRow, HEADING } from './harness/table.ts';

const CASES = new Map<string, Case>(
  Object.entries({
    steps,
    turn,
    ask,
    csv,
    cache,
    'scale-rows': scaleRows,
    'scale-steps': scaleSteps,
    'scale-skills': scaleSkills,
    'scale-runs': scaleRuns,
    verify,
    serve,
  }),
);

const USAGE = `Usage: npm run bench -- [CASE…] [--rounds N] [--quick] [--heddle DIR]
Cases: ${[...CASES.keys()].join(', ')}`;

const RESULTS_DIFFER = 1;
const COULD_NOT_RUN = 2;

function readArguments(): Omit<Bench, 'project'> & { cases: Case[] } {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { rounds: { type: 'string' }, quick: { type: 'boolean' }, heddle: { type: 'string' } },
  });
  const { quick = false } = values;
  const rounds = Number(values.rounds ?? (quick ? 1 : 5));
  if (!Number.isInteger(rounds) || rounds < 1) throw new Error('--rounds takes a whole number from 1.');
  const heddle = resolve(values.heddle ?? benchPath('..'));
  if (!manifestOf(heddle)) throw new Error(`There is no package in ${heddle}.`);
  const usual = [...CASES.values()].filter(({ onlyWhenNamed }) => !onlyWhenNamed);
  return { cases: positionals.length > 0 ? positionals.flatMap(casesNamed) : usual, rounds, quick, heddle };
}

/** `scale` names every `scale-…`. */
function casesNamed(name: string): Case[] {
  const found = [...CASES].filter(([key]) => key === name || key.startsWith(`${name}-`));
  if (found.length === 0) throw new Error(`There is no case "${name}".`);
  return found.map(([, chosen]) => chosen);
}

function printSetting({ heddle, project, rounds, quick }: Bench, peers: string[]): void {
  const lines = [
    describeMachine(),
    describeDisk(project),
    `Heddle ${manifestOf(heddle)!.version} on Node ${process.versions.node}`,
    ...peers,
    quick ? 'A smoke run at tiny sizes: its figures mean nothing' : `Median (range) of ${rounds} rounds`,
  ];
  console.log(`${lines.map((line) => `- ${line}.`).join('\n')}\n`);
}

function fail(error: unknown): void {
  console.error(error instanceof Error ? error.message : error);
  if (error instanceof Disagreement) process.exitCode = RESULTS_DIFFER;
  else process.exitCode ??= COULD_NOT_RUN;
}

async function printRows(rows: ReturnType<Case['rows']>): Promise<void> {
  for await (const row of rows) console.log(formatRow(row));
}

async function measure({ cases, ...options }: ReturnType<typeof readArguments>): Promise<void> {
  const needs = new Set(cases.flatMap((chosen) => chosen.needs));
  const peers = [...needs].map((need) => (need === 'peers' ? ensurePeers() : ensurePython()));
  const bench = { ...options, project: createProject(options.heddle) };
  process.on('exit', () => rmSync(bench.project, { recursive: true, force: true, maxRetries: 3 }));
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(130));
  printSetting(bench, peers);
  console.log(HEADING);
  for (const chosen of cases) await printRows(chosen.rows(bench)).catch(fail);
}

try {
  await measure(readArguments()).catch(fail);
} catch (error) {
  fail(error);
  console.error(USAGE);
}
