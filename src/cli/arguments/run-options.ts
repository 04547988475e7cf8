import type { Input, RunOptions } from '../../fabric/fabric.ts';
import { readInput } from '../../fabric/inputs.ts';
import type { Workspace } from '../../fabric/workspace.ts';
import type { RunFlags } from '../flags.ts';
import { parseBudget } from './budget.ts';
import { nameFiles, STDIN } from './inputs.ts';
import { usageError } from './usage-error.ts';

/** What a command line asks of a run. Its files are read now, so a wrong one is found before any question. */
export async function runOptionsOf(
  paths: readonly string[],
  flags: RunFlags,
  workspace: Workspace,
): Promise<RunOptions> {
  const budget = parseBudget(flags.budget);
  const inputs = new Map<string, Input>();
  for (const { name, path, options } of nameFiles(paths, flags)) {
    const bytes = await bytesAt(path, workspace);
    inputs.set(name, { bytes, name: path === STDIN ? 'stdin' : path, options });
  }
  const { cache, asOf, conversation, tenant } = flags;
  return { inputs, budget, cache, asOf, conversation, tenant };
}

export async function bytesAt(path: string, workspace: Workspace): Promise<Uint8Array> {
  return path === STDIN ? readStdin(workspace.specs.spec.limits.input_bytes) : readInput(workspace, path);
}

async function readStdin(maxBytes: number): Promise<Uint8Array> {
  if (process.stdin.isTTY)
    throw usageError(
      'no_stdin',
      '"-" reads standard input, but nothing is piped in.',
      'Name a file instead.',
    );
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > maxBytes) {
      const msg = `Standard input is over the limit of ${maxBytes} bytes.`;
      throw usageError('limit_exceeded', msg, 'Raise limits.input_bytes in fabric.md.');
    }
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
