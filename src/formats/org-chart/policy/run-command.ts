import { spawn } from 'node:child_process';
import { HAS_GROUPS, killGroup } from '../../../adapters/code/process-group.ts';

/** Test runners sum up at the end, so the end is what is kept. */
const MAX_OUTPUT_BYTES = 65_536;
/** A process that left the group may hold the pipes open for ever. */
const DRAIN_MS = 200;

export interface Ended {
  /** Null if a signal ended it. */
  status: number | null;
  timedOut: boolean;
  /** The end of what it wrote to either stream. */
  output: string;
}

interface Limits {
  cwd: string;
  timeoutMs: number;
  signal: AbortSignal;
}

/** Runs a shell command in a process group of its own, which does not outlive the call. */
export function runCommand(command: string, { cwd, timeoutMs, signal }: Limits): Promise<Ended> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const child = spawn(command, {
      cwd,
      shell: true,
      detached: HAS_GROUPS,
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    let output = Buffer.alloc(0);
    let timedOut = false;
    const keep = (chunk: Buffer): void => {
      output = Buffer.concat([output, chunk]).subarray(-MAX_OUTPUT_BYTES);
    };
    const end = (): void => {
      if (child.pid !== undefined) killGroup(child.pid);
    };
    const timer = setTimeout(() => {
      timedOut = true;
      end();
    }, timeoutMs);
    const release = (): void => {
      clearTimeout(timer);
      signal.removeEventListener('abort', end);
      process.off('exit', end);
    };
    signal.addEventListener('abort', end);
    process.on('exit', end);
    child.stdout.on('data', keep);
    child.stderr.on('data', keep);
    child.on('error', (error) => {
      release();
      reject(error);
    });
    child.on('exit', () => {
      release();
      end();
      setTimeout(() => [child.stdout, child.stderr].forEach((pipe) => pipe.destroy()), DRAIN_MS).unref();
    });
    child.on('close', (status) => resolve({ status, timedOut, output: output.toString() }));
  });
}
