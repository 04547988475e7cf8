import { areKin, type Job } from './job.ts';
import type { Thread } from './thread.ts';

/** How long a run waits behind another's step before it leaves its values and moves. */
const PATIENCE_MS = 100;

export interface Choice {
  /** Those that take work. */
  threads: readonly Thread[];
  /** Whether another thread is starting, or could be. */
  canGrow: boolean;
  /** Whether an earlier job is still waiting. */
  isBehind: boolean;
}

/** Moving costs what the run's values took to make, so it waits at least as long. */
export function patienceOf({ run }: Job): number {
  return PATIENCE_MS + (run?.costMs ?? 0);
}

/** Where a job goes now, or else whether it waits for its run's own thread or for any. */
export function place(job: Job, { threads, canGrow, isBehind }: Choice): Thread | 'own' | 'any' {
  const home = threads.find(({ runs }) => job.run && runs.has(job.run));
  if (home?.attempts.size === 0) return home;
  if (home && !job.isAlone) {
    const others = [...home.attempts.values()].filter((attempt) => !areKin(attempt.job, job));
    // Parallel steps share their run's thread, but may not keep it from those who came first.
    if (others.length === 0) return isShared(home) && (!isBehind || home.isResting) ? home : 'own';
    if (others.every(({ usedMs }) => usedMs < patienceOf(job))) return isOpen(home) ? home : 'own';
  }
  const [free] = threads.filter(({ attempts }) => attempts.size === 0).sort(byRuns);
  if (free) return free;
  if (canGrow || job.isAlone) return 'any';
  return (home && isOpen(home) ? home : threads.find(isOpen)) ?? 'any';
}

/** Jobs that only wait, as for a network, do not keep a thread from others. */
function isOpen(thread: Thread): boolean {
  return thread.isResting && isShared(thread);
}

function isShared({ jobs }: Thread): boolean {
  return !jobs.some(({ isAlone }) => isAlone);
}

function byRuns(one: Thread, other: Thread): number {
  return one.runs.size - other.runs.size;
}
