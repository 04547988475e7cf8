import { FabricError } from '../../core/errors/fabric-error.ts';
import { threadFault, type ThreadFault } from '../../fabric/handlers/thread-faults.ts';
import type { Job } from './job.ts';

const MAX_DETAIL_CHARS = 300;

export interface ThreadLimits {
  threads: number;
  stepTimeoutMs: number;
  threadMemoryBytes: number;
}

/** The error of a job that lost its thread, with what to do about it. */
export function faultOf({ task }: Job, type: ThreadFault, limits: ThreadLimits, detail = ''): FabricError {
  const said = detail.slice(0, MAX_DETAIL_CHARS);
  const hint = {
    step_time_limit: `The limit is ${limits.stepTimeoutMs / 1000} s for each step. Look for an endless loop, give it less data, or raise the server's step timeout.`,
    out_of_memory: `A thread's heap is ${Math.round(limits.threadMemoryBytes / (1 << 20))} MiB. Give it less data, or raise the server's memory for each thread.`,
    thread_exited: `It called ${said}. Throw an error instead.`,
    thread_crashed: `The error was ${JSON.stringify(said)}. Await each promise, and throw in no timer or listener.`,
    thread_unavailable: `The last one ended with: ${said}. Check the fabric's packs with: heddle lint`,
  }[type];
  const doubt = task.kind === 'function' && `It may have taken effect, under the key ${task.idempotencyKey}.`;
  return threadFault(type, doubt ? `${hint} ${doubt}` : hint);
}

export function stopped(): FabricError {
  return FabricError.of('cancelled', { type: 'cancelled', msg: 'The work was stopped.' });
}

/** In the `journal` category, which halts a run unrecorded, so that it can be resumed. */
export function poolClosed(): FabricError {
  return FabricError.of('journal', { type: 'pool_closed', msg: "The server's threads have been closed." });
}
