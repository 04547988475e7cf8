import { cpSync, mkdirSync, mkdtempSync, realpathSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Row } from './table.ts';

export interface Bench {
  /** The folder of the built package that is measured. */
  heddle: string;
  /** A user's project: Heddle installed, `bench/heddle/` beside it, and whatever the cases write. */
  project: string;
  rounds: number;
  quick: boolean;
}

export interface Case {
  needs: ('peers' | 'python')[];
  onlyWhenNamed?: true;
  rows(bench: Bench): AsyncIterable<Row>;
}

/** None of the caller's keys, endpoints or options, and no peer's tracing or telemetry. */
export const CHILD_ENV = {
  PATH: process.env.PATH,
  HOME: process.env.HOME,
  TMPDIR: process.env.TMPDIR,
  LANGSMITH_TRACING: 'false',
  LANGCHAIN_TRACING_V2: 'false',
  MASTRA_TELEMETRY_DISABLED: '1',
};

export function benchPath(path: string): string {
  return fileURLToPath(new URL(`../${path}`, import.meta.url));
}

/** Its scripts import `heddle` by name, so they can reach nothing but the package's public entries. */
export function createProject(heddle: string): string {
  const project = realpathSync(mkdtempSync(join(tmpdir(), 'heddle-bench-')));
  cpSync(benchPath('heddle'), project, { recursive: true });
  mkdirSync(join(project, 'node_modules'));
  symlinkSync(heddle, join(project, 'node_modules/heddle'));
  return project;
}

export function newFolder({ project }: Bench): string {
  return mkdtempSync(join(project, 'folder-'));
}
