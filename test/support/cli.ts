import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { projectRoot, tempFolder } from './files.ts';

export const builtCli = join(projectRoot, 'dist/src/cli/main.js');

interface Options {
  /** A new, empty folder unless given. */
  cwd?: string;
  /** Added to this process's environment; `undefined` removes a variable. */
  env?: Record<string, string | undefined>;
  input?: string | Uint8Array;
}

/** Runs the built command line without blocking, so that a server in this process can answer it. */
export function heddle(args: string[], options: Options = {}) {
  return startHeddle(args, options).finished;
}

/** Also gives the child process, to signal or to watch. It is killed if it outlives its test. */
export function startHeddle(args: string[], options: Options = {}) {
  const started = startProgram(process.execPath, [builtCli, ...args], {
    ...options,
    cwd: options.cwd ?? tempFolder(),
  });
  onTestFinished(() => void started.child.kill('SIGKILL'));
  return started;
}

export function runProgram(command: string, args: string[], options: Options = {}) {
  return startProgram(command, args, options).finished;
}

export function startProgram(command: string, args: string[], { cwd, env, input }: Options) {
  const child = spawn(command, args, { cwd, env: { ...process.env, FORCE_COLOR: undefined, ...env } });
  const printed = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (chunk) => (printed.stdout += chunk));
  child.stderr.setEncoding('utf8').on('data', (chunk) => (printed.stderr += chunk));
  // A program may exit without reading its input.
  child.stdin.on('error', () => {}).end(input);
  const finished = once(child, 'close').then(([status, signal]) => ({
    status,
    signal,
    ...printed,
    json: () => parseOutput(printed),
  }));
  return { child, finished };
}

function parseOutput({ stdout, stderr }) {
  try {
    return JSON.parse(stdout);
  } catch (cause) {
    throw new Error(`The output is not JSON.\nstdout: ${stdout}\nstderr: ${stderr}`, { cause });
  }
}
