import type { Delegate, DelegatedRun } from '../../fabric/handlers/delegate.ts';
import type { Occasion } from '../../fabric/handlers/performers.ts';
import type { Recipe } from '../../fabric/handlers/restore.ts';
import type { ClosureReply, ModuleWorkflow } from './closures.ts';
import type { PooledRun } from './job.ts';
import { THREADED, type ThreadedKind } from './protocol.ts';
import type { Scheduler } from './scheduler.ts';

/** Sends a run's effects to threads, and keeps the recipe of each value that they make. */
export function delegateRun(
  scheduler: Scheduler,
  key: number,
  delegated: DelegatedRun,
  workflow?: ModuleWorkflow,
): Delegate {
  const { start, earlier, cache } = delegated;
  const recorded = [...earlier.values()].filter(({ kind }) => makesValues(kind));
  const costMs = recorded.reduce((sum, { ms }) => sum + ms, 0);
  const facts = { key, spec: start.spec, cache };
  const run: PooledRun = { facts, recipes: recorded, costMs, remakeMs: costMs };
  const hits = new Set<string>();

  async function perform(kind: ThreadedKind, request: object, occasion: Occasion): Promise<unknown> {
    const { path } = occasion;
    const idempotencyKey = occasion.idempotencyKey((request as { step?: string }).step);
    const task = { kind, path, request, idempotencyKey };
    const { value, cached, ms, blobs = [] } = await scheduler.submit({ task, run }, occasion.signal());
    for (const chunks of blobs) delegated.blobs.put(chunks);
    if (cached) hits.add(path);
    if (makesValues(kind)) {
      run.recipes.push({ kind, path, request, outcome: { value } } as Recipe);
      run.costMs += ms;
    }
    return value;
  }

  const performers = THREADED.map((kind) => [kind, perform.bind(undefined, kind)]);
  const evaluate: Delegate['performers']['evaluate'] =
    workflow &&
    ((call, occasion) =>
      workflow.evaluate(
        call,
        occasion.state!,
        (task) => perform('evaluate', task, occasion) as Promise<ClosureReply>,
      ));
  return {
    performers: {
      ...(Object.fromEntries(performers) as Delegate['performers']),
      ...(evaluate && { evaluate }),
    },
    wasCached: (path) => hits.has(path),
    close: () => scheduler.release(run),
  };
}

function makesValues(kind: string): boolean {
  return kind === 'load' || kind === 'compute';
}
