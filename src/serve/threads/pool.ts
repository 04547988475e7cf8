import { availableParallelism } from 'node:os';
import { resolve } from 'node:path';
import { builtInFile } from '../../adapters/code/installation.ts';
import type { Verification } from '../../audit/verify/verification.ts';
import { FabricError } from '../../core/errors/fabric-error.ts';
import type { Delegate, DelegatedRun } from '../../fabric/handlers/delegate.ts';
import { homeOf, type FabricOptions } from '../../fabric/workspace.ts';
import { audit, type Audit, type Audits } from './audits.ts';
import type { ModuleWorkflow } from './closures.ts';
import { delegateRun } from './delegate-run.ts';
import type { ThreadLimits } from './faults.ts';
import { Scheduler, type PoolStats } from './scheduler.ts';

const ENTRY = 'src/serve/threads/worker';
const GIB = 1 << 30;

export interface PoolOptions {
  /** The most threads at once. By default one for each core, and at least two. */
  threads?: number | undefined;
  /** How long one step may hold a thread. By default a minute. */
  stepTimeoutMs?: number | undefined;
  /** The size of each thread's heap. By default 2 GiB. */
  threadMemoryBytes?: number | undefined;
}

interface PooledFabric extends FabricOptions {
  /** The files of the workflows on offer. Verifying loads no other. */
  modules?: readonly string[] | undefined;
  /** The workflows whose closures run in threads, by name. */
  pooled?: ReadonlyMap<string, ModuleWorkflow> | undefined;
}

export interface Pool {
  /** For `Workspace.delegate`. */
  delegate: (run: DelegatedRun) => Delegate;
  /** A method of `StoredRun`, as in `audit(id, 'why', '3.14')`. The caller checks that the id is no path. */
  audit: Audit;
  stats(): PoolStats;
  /** Work that is still under way halts its run, which can be resumed. */
  close(): Promise<void>;
}

/**
 * Threads start when there is work for them, and each loads the fabric for itself. `entry` is their
 * module: a checkout may name the built one, which starts much sooner than the source.
 */
export function openPool(
  fabricOptions: PooledFabric,
  options: PoolOptions = {},
  entry = builtInFile(ENTRY),
): Pool {
  const { dir, env = process.env, workflows = [], modules = [], pooled } = fabricOptions;
  const fabric = {
    dir,
    home: homeOf(fabricOptions),
    env: { ...env },
    cwd: resolve(fabricOptions.cwd ?? '.'),
  };
  const limits = limitsOf(options);
  const scheduler = new Scheduler({ fabric, threadMemoryBytes: limits.threadMemoryBytes, entry }, limits);
  let runs = 0;

  async function auditRun(runId: string, name: keyof Audits, ...args: unknown[]): Promise<unknown> {
    const task = { kind: 'audit', runId, name, args, modules } as const;
    const { value } = await scheduler.submit({ task });
    // The host's own workflows are closures, which no thread can be given.
    const needsHost = name === 'verify' && (value as Verification).status === 'missing_code';
    return needsHost && workflows.length > 0 ? audit({ ...fabric, workflows }, task) : value;
  }

  return {
    delegate(run) {
      const { target } = run.start.request;
      const workflow = target.kind === 'tree' && !target.origin ? pooled?.get(target.name ?? '') : undefined;
      return delegateRun(scheduler, ++runs, run, workflow);
    },
    audit: auditRun as Audit,
    stats: () => scheduler.stats(),
    close: () => scheduler.close(),
  };
}

function limitsOf(options: PoolOptions): ThreadLimits {
  const {
    threads = Math.max(2, availableParallelism()),
    stepTimeoutMs = 60_000,
    threadMemoryBytes = 2 * GIB,
  } = options;
  const limits = { threads, stepTimeoutMs, threadMemoryBytes };
  for (const [name, limit] of Object.entries(limits)) {
    if (limit >= 1) continue;
    const msg = `${name} must be at least 1, but is ${limit}.`;
    throw FabricError.of('usage', { loc: [name], type: 'out_of_range', msg });
  }
  return limits;
}
