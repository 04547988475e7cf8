// The main thread of a pool's process. It runs no pack's code, so it can always report on the thread that does.
import type { EventLoopUtilization } from 'node:perf_hooks';
import type { Worker } from 'node:worker_threads';
import { messageOf } from '../../core/errors/fabric-error.ts';
import { killGroup } from '../../adapters/code/process-group.ts';
import { TICK_MS, type Launch, type Loss, type Notice, type Order, type Pulse } from './protocol.ts';
import { startWorker } from './start-worker.ts';

/** The share of the time above which a thread counts as computing, and not as waiting. */
const BUSY_SHARE = 0.5;

const running = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));

function tell(notice: Notice): void {
  // With a callback, a server that has just gone is no error.
  process.send!(notice, () => {});
}

function keep(launch: Launch): void {
  const lose = (cause: Loss['cause'], detail: string): void =>
    tell({ type: 'lost', cause, detail, job: Atomics.load(running, 0) });
  const worker = startWorker(launch, running)
    .on('message', tell)
    .on('error', (error: NodeJS.ErrnoException) =>
      lose(error.code === 'ERR_WORKER_OUT_OF_MEMORY' ? 'out_of_memory' : 'thread_crashed', messageOf(error)),
    )
    .on('exit', (code) => lose('thread_exited', `process.exit(${code})`));
  process.on('message', (order: Order) => worker.postMessage(order));
  watch(worker);
}

function watch({ performance }: Worker): void {
  let lastUse: EventLoopUtilization | undefined;
  let told: Pulse | undefined;
  setInterval(() => {
    const use = performance.eventLoopUtilization();
    const isBusy = performance.eventLoopUtilization(use, lastUse).utilization > BUSY_SHARE;
    const job = Atomics.load(running, 0);
    lastUse = use;
    if (isBusy !== told?.isBusy || job !== told.job) tell({ type: 'pulse', ...(told = { isBusy, job }) });
  }, TICK_MS);
}

export function startKeeping(): void {
  // The channel closes however the server ends, even by SIGKILL.
  if (!process.connected) killGroup(process.pid);
  process.on('disconnect', () => killGroup(process.pid));
  // A service manager signals every process at once, and only the server knows when the work may stop.
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => {});
  process.once('message', keep);
}
