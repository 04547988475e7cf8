import { z } from 'zod';
import { checkOptions, FABRIC_OPTIONS, HOST_OPTIONS, text } from '../fabric/check-options.ts';
import type { HostOptions } from '../fabric/documents/host-code.ts';
import { refuseBrokenSettings } from '../fabric/targets.ts';
import { openWorkspace, type FabricOptions, type Workspace } from '../fabric/workspace.ts';
import { withSdk } from './problems.ts';
import { settingsOf, type TemporalOptions } from './settings.ts';
import type { RunningWorker } from './worker/run-worker.ts';

export interface WorkerOptions extends Omit<FabricOptions, 'engine'>, TemporalOptions, HostOptions {
  /** How many effects it works on at once. By default 32. */
  concurrency?: number | undefined;
}

const WORKER_OPTIONS = {
  ...Object.fromEntries(Object.entries(FABRIC_OPTIONS).filter(([name]) => name !== 'engine')),
  ...HOST_OPTIONS,
  address: text,
  namespace: text,
  taskQueue: text,
  concurrency: z.int().min(2),
};

/** Carries out the runs that `temporalEngine` hands over, in this process, until it is stopped. */
export async function startWorker(options: WorkerOptions = {}): Promise<RunningWorker> {
  checkOptions('startWorker', WORKER_OPTIONS, options);
  return workIn(await openWorkspace(options), options);
}

export async function workIn(workspace: Workspace, options: WorkerOptions): Promise<RunningWorker> {
  refuseBrokenSettings(workspace);
  const { runWorker } = await withSdk(() => import('./worker/run-worker.ts'));
  const { concurrency, tools, validators, evals, allowCommands } = options;
  const settings = settingsOf(options, workspace.env);
  return runWorker(workspace, settings, { concurrency, tools, validators, evals, allowCommands });
}
