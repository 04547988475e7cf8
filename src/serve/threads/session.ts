import { BlobStore } from '../../adapters/store/blobs.ts';
import { sha256OfChunks } from '../../adapters/store/hash.ts';
import { MemoryStore } from '../../adapters/store/memory.ts';
import { StepCache } from '../../adapters/store/step-cache.ts';
import type { FabricSpec } from '../../core/contracts/settings.ts';
import type { Json } from '../../core/values/json.ts';
import { Artifacts } from '../../fabric/handlers/artifacts.ts';
import { CachedSteps } from '../../fabric/handlers/cached-steps.ts';
import { livePerformers, type Occasion } from '../../fabric/handlers/performers.ts';
import { NO_PROGRAM } from '../../fabric/handlers/program-code.ts';
import { expectArtifacts, type Recipe } from '../../fabric/handlers/restore.ts';
import type { Workspace } from '../../fabric/workspace.ts';
import { callClosure } from './call-closure.ts';
import type { ClosureTask } from './closures.ts';
import type { Done, EffectTask, RunFacts } from './protocol.ts';

/** One run inside a thread: its values, and the performers of the embedded engine. */
export interface Session {
  perform(task: EffectTask, recipes: Recipe[], signal: AbortSignal): Promise<Done>;
}

export function openSession({ specs, code, home, cwd, env }: Workspace, run: RunFacts): Session {
  const blobs = new BlobStore(home);
  const spec = JSON.parse(Buffer.from(blobs.get(run.spec)).toString()) as FabricSpec;
  const workshop = { spec, code, program: NO_PROGRAM, blobs, artifacts: new Artifacts(code.types, blobs) };
  const cached = run.cache ? new CachedSteps(workshop, new StepCache(home)) : undefined;
  // No effect that is done here uses memory, so it is never opened.
  const memory = new MemoryStore(home, {});
  const closures = { spec, home, kept: new Map<number, Json | undefined>() };
  return {
    async perform({ kind, path, request, idempotencyKey }, recipes, signal) {
      expectArtifacts(workshop, recipes);
      if (kind === 'evaluate')
        return { value: await callClosure(closures, request as ClosureTask), cached: false };
      const made: Done['blobs'] = [];
      const put = (chunks: readonly Uint8Array[]): string => {
        made.push(chunks);
        return sha256OfChunks(chunks);
      };
      const outbox = { get: (hash: string) => blobs.get(hash), put };
      const performers = livePerformers(workshop, { specs, cwd, blobs: outbox, cached, memory, env });
      const performer = performers[kind] as (request: unknown, occasion: Occasion) => Promise<unknown>;
      const value = await performer(request, {
        path,
        state: undefined,
        signal: () => signal,
        idempotencyKey: () => idempotencyKey,
      });
      return { value, cached: cached?.wasCached(path) ?? false, blobs: made };
    },
  };
}
