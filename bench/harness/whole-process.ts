import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { benchPath, CHILD_ENV, newFolder, type Bench } from './bench.ts';
import { findPython } from './install.ts';
import type { Contender, Sample } from './rounds.ts';

interface CommandOptions<Output> {
  /** By default an empty one each time, so that no run gains from what an earlier one stored. */
  home?: string;
  /** Picks what is compared from what `--json` printed. */
  read(output: Output): unknown;
}

export function heddleCommand<Output>(
  bench: Bench,
  args: string[],
  { home, read }: CommandOptions<Output>,
): Contender {
  const command = [process.execPath, cliOf(bench), ...args, '--json'];
  return async () => {
    const folder = home ?? newFolder(bench);
    const sample = await timeProcess(bench, command, { HEDDLE_HOME: folder });
    if (!home) rmSync(folder, { recursive: true });
    return { ...sample, result: read(sample.result as Output) };
  };
}

export function pythonScript(bench: Bench, script: string, ...args: string[]): Contender {
  return () => timeProcess(bench, [findPython(), benchPath(`peers/${script}`), ...args]);
}

export function cliOf({ heddle }: Bench): string {
  const { bin } = JSON.parse(readFileSync(join(heddle, 'package.json'), 'utf8')) as {
    bin: { heddle: string };
  };
  return join(heddle, bin.heddle);
}

async function timeProcess(bench: Bench, command: string[], env = {}): Promise<Sample> {
  const child = spawn(findPython(), [benchPath('harness/stopwatch.py'), ...command], {
    cwd: bench.project,
    env: { ...CHILD_ENV, ...env },
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
  });
  const read = (descriptor: 1 | 2 | 3): Promise<string> => text(child.stdio[descriptor] as Readable);
  const [output, errors, usage] = await Promise.all([read(1), read(2), read(3), once(child, 'close')]);
  if (child.exitCode !== 0) throw new Error(`${command.join(' ')} failed:\n${errors || output.slice(-2000)}`);
  return { ...(JSON.parse(usage) as Omit<Sample, 'result'>), result: JSON.parse(output) };
}
