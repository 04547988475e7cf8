import { fork, type ChildProcess } from 'node:child_process';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { PACKAGE_DIR } from '../../adapters/code/installation.ts';
import { HAS_GROUPS, killGroup } from '../../adapters/code/process-group.ts';
import type { Launch, Loss, Notice, Order } from './protocol.ts';

/** How V8 ends a process when one allocation cannot be met. On Windows the sign is an exit status. */
const ABORTS = ['SIGABRT', 'SIGTRAP', 'SIGILL', 'status 134'];

/**
 * The process that holds one thread. A thread alone would not do: an array that outgrows its heap in one
 * leap makes V8 abort the whole process.
 */
export class ThreadProcess {
  readonly #child: ChildProcess;
  readonly #ended: Promise<void>;
  #hasEnded = false;

  constructor(launch: Launch, hear: (notice: Notice) => void) {
    const tsx = pathToFileURL(join(PACKAGE_DIR, 'node_modules/tsx/dist/loader.mjs'));
    const child = (this.#child = fork(launch.entry, {
      // The host's own flags, such as --input-type, need not suit it.
      execArgv: launch.entry.endsWith('.ts') ? ['--import', tsx.href] : [],
      serialization: 'advanced',
      stdio: ['ignore', 'inherit', 'inherit', 'ipc'],
      // A group of its own, which the terminal's Ctrl-C does not reach.
      detached: HAS_GROUPS,
    }));
    this.#ended = new Promise((resolve) => {
      const end = (how: string): void => {
        hear({ type: 'lost', ...lossOf(how) });
        resolve();
      };
      child.on('message', hear).on('exit', () => this.#kill());
      child.on('error', ({ message }) => end(message));
      child.on('close', (code, signal) => end(signal ?? `status ${code}`));
    });
    child.unref();
    child.channel?.unref();
    if (child.connected) this.send(launch);
  }

  send(message: Launch | Order): void {
    // A send fails only when the process has ended, which is reported once, above.
    this.#child.send(message, () => {});
  }

  stop(): Promise<void> {
    this.#child.ref();
    this.#child.channel?.ref();
    this.#kill();
    return this.#ended;
  }

  /** Only once, since the id may be another's later. */
  #kill(): void {
    if (!this.#hasEnded && this.#child.pid !== undefined) killGroup(this.#child.pid);
    this.#hasEnded = true;
  }
}

function lossOf(how: string): Loss {
  if (ABORTS.includes(how)) return { cause: 'out_of_memory', detail: how };
  // A kill comes from outside, so no job is to blame.
  return { cause: 'thread_crashed', detail: how, ...(how === 'SIGKILL' && { job: 0 }) };
}
