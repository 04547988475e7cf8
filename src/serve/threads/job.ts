import type { RequestOf } from '../../core/runtime/effects.ts';
import type { Recipe } from '../../fabric/handlers/restore.ts';
import type { AuditTask, Done, EffectTask, RunFacts } from './protocol.ts';

/** What the pool knows of a run: enough to make its values again in any thread. */
export interface PooledRun {
  facts: RunFacts;
  recipes: Recipe[];
  /** How long its values took to make. */
  costMs: number;
  /** Extra time for each job, once its values have had to be left behind. */
  remakeMs: number;
}

export type Work = { task: EffectTask; run: PooledRun } | { task: AuditTask; run?: undefined };

/** A piece of work, across all its attempts. */
export type Job = Work & {
  resolve(done: Done & { ms: number }): void;
  reject(error: unknown): void;
  /** How many threads ended under it. */
  losses: number;
  /** Set once it must have a thread to itself. */
  isAlone: boolean;
  isAborted: boolean;
};

/** One try at a job, in one thread. */
export interface Attempt {
  id: number;
  job: Job;
  /** How many steps' worth of time it may take. */
  steps: number;
  /** Time spent working or waiting for the world. */
  usedMs: number;
  /** Time for which other code has now kept it from running. */
  stalledMs: number;
  /** Time since it was asked to stop. */
  abortedMs: number;
}

/** Whether it reaches the world, and so is repeated only if its thread is lost. */
export function isImpure({ task }: Job): boolean {
  return task.kind === 'function' || task.kind === 'read';
}

/** Whether two jobs would share a thread in the embedded engine too. */
export function areKin(one: Job, other: Job): boolean {
  return one.run !== undefined && one.run === other.run;
}

/** A call to a remote agent runs no pack's code, and is held to the run's own deadlines. */
export function stepsOf({ task }: Job): number {
  return task.kind === 'function' && (task.request as RequestOf<'function'>).remote ? Infinity : 1;
}
