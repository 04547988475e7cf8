import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { benchPath } from './bench.ts';

const NO_PYTHON = `These cases need Python with pandas, statsmodels and DuckDB. Install micromamba, or run:
  python3 -m venv ~/heddle-bench && ~/heddle-bench/bin/pip install pandas statsmodels duckdb
  export BENCH_PYTHON=~/heddle-bench/bin/python`;

const PYTHON_VERSIONS = `
import platform
from importlib.metadata import version
names = ["pandas", "statsmodels", "scipy", "duckdb"]
print("Python", platform.python_version(), "with", ", ".join(f"{name} {version(name)}" for name in names))`;

interface Manifest {
  version: string;
  dependencies: Record<string, string>;
}

let python = process.env.BENCH_PYTHON;

export function findPython(): string {
  if (python) return python;
  const { stdout } = spawnSync(benchPath('../.ci/install-service'), ['bench'], {
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 2],
  });
  const [, folder] = /^bench is in (.+)$/m.exec(stdout ?? '') ?? [];
  if (!folder) throw new Error(NO_PYTHON);
  return (python = join(folder, 'bin/python'));
}

/** Gives the versions, for the report. */
export function ensurePython(): string {
  const { status, stdout } = spawnSync(findPython(), ['-c', PYTHON_VERSIONS], { encoding: 'utf8' });
  if (status !== 0) throw new Error(`${findPython()} does not run, or lacks a package. ${NO_PYTHON}`);
  return stdout.trim();
}

/** Gives the versions, for the report. */
export function ensurePeers(): string {
  const pinned = Object.entries(manifestOf(benchPath('.'))!.dependencies);
  const isInstalled =
    pinned.every(([name, version]) => manifestOf(benchPath(`node_modules/${name}`))?.version === version) &&
    existsSync(benchPath('node_modules/better-sqlite3/build/Release/better_sqlite3.node'));
  if (!isInstalled) installPeers();
  return pinned.map(([name, version]) => `${name} ${version}`).join(', ');
}

export function manifestOf(folder: string): Manifest | undefined {
  const file = join(folder, 'package.json');
  return existsSync(file) ? (JSON.parse(readFileSync(file, 'utf8')) as Manifest) : undefined;
}

function installPeers(): void {
  console.error('Installing the peers. SQLite may have to compile, which takes a few minutes…');
  // Mastra declares Node 22, and its workflows run on 20.
  const args = ['ci', '--no-engine-strict', '--no-audit', '--no-fund', '--loglevel=error'];
  const { status } = spawnSync('npm', args, { cwd: benchPath('.'), stdio: ['ignore', 2, 2] });
  if (status !== 0) throw new Error('The peers could not be installed. Try "npm ci" in bench/.');
}
