import { setMaxListeners } from 'node:events';
import type { RunEvent } from '../core/contracts/events.ts';
import { refuseBrokenSettings } from '../fabric/targets.ts';
import { openWorkspace } from '../fabric/workspace.ts';
import { confined } from './confine.ts';
import type { ServeContext } from './context.ts';
import type { Metrics } from './metrics.ts';
import { openOffers } from './offers.ts';
import type { ServeOptions } from './options.ts';
import { openRunService } from './runs/open-service.ts';
import { ModuleWorkflow } from './threads/closures.ts';
import { openPool } from './threads/pool.ts';

export interface Surroundings extends Pick<ServeContext, 'needsToken' | 'closing'> {
  metrics: Metrics;
  maxUploadBytes: number;
  onError(error: unknown): void;
}

/** Loads the fabric and its offers, and goes on with the runs that an earlier server left. */
export async function openContext(options: ServeOptions, surroundings: Surroundings): Promise<ServeContext> {
  const { needsToken, closing, metrics, maxUploadBytes, onError } = surroundings;
  const { maxRunning, maxQueued, roots = [] } = options;
  const loaded = await openWorkspace({ ...options, workflows: [] });
  refuseBrokenSettings(loaded);
  const offers = await openOffers(loaded, options);
  const workflows = [...offers.values()].flatMap(({ program }) => program ?? []);
  const modules = [...offers.values()].flatMap(({ file }) => file ?? []);
  const pooled = new Map<string, ModuleWorkflow>();
  for (const { name, module, program } of offers.values())
    if (module && program) pooled.set(name, new ModuleWorkflow(module, { program, spec: loaded.specs.spec }));
  const pool = openPool({ ...options, workflows, modules, pooled }, options);
  const workspace = confined({ ...loaded, workflows, delegate: pool.delegate }, roots);
  const hasEvals = [...offers.values()].some(({ kind }) => kind === 'promptpack');
  const onEvent = (runId: string, event: RunEvent): void => {
    metrics.observe(runId, event);
    if (hasEvals && event.type === 'run_finished' && ['ok', 'partial', 'failed'].includes(event.status))
      service.wait(runId).then((result) => metrics.observeEvals(result), onError);
  };
  const service = openRunService(workspace, {
    maxRunning,
    maxQueued,
    maxUploadBytes,
    offers,
    onEvent,
    onError,
  });
  // Each open stream listens for it.
  setMaxListeners(0, closing);
  return { workspace, service, pool, offers, needsToken, closing };
}
