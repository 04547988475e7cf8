import { dirname, resolve } from 'node:path';
import { isFile, isFolder } from '../../adapters/specs/folders.ts';
import { writeAtomically } from '../../adapters/store/files.ts';
import type { RunResult } from '../../core/contracts/run.ts';
import { usageError } from '../arguments/usage-error.ts';

const SOURCE_FILE = /\.(json|ya?ml|[cm]?[jt]s|md|csv|tsv|xlsx|jsonl|parquet|gz)$/i;

/** Checked before the run, so that a slip costs no model call and no file. */
export function checkMetricsFile(path: string): void {
  const refuse = (why: string): never => {
    throw usageError(
      'bad_flag',
      `--metrics cannot write "${path}": ${why}.`,
      'Name a file such as evals.prom.',
    );
  };
  if (isFolder(resolve(path))) refuse('it is a folder');
  if (!isFolder(dirname(resolve(path)))) refuse('its folder does not exist');
  if (SOURCE_FILE.test(path) && isFile(path)) refuse('it holds something else');
}

/** Atomically, since a collector may read the file at any moment. */
export async function writeMetrics(result: RunResult, path: string): Promise<void> {
  const { evalMetrics } = await import('../../formats/promptpack/checks/metrics.ts');
  writeAtomically(resolve(path), [Buffer.from(await evalMetrics([result]))]);
}
