import { existsSync } from 'node:fs';
import { BlobStore } from '../../adapters/store/blobs.ts';
import { sha256 } from '../../adapters/store/hash.ts';
import type { EffectEntry, StartEntry } from '../../adapters/store/journal-format.ts';
import type { Journal } from '../../adapters/store/journal-reader.ts';
import { MemoryStore } from '../../adapters/store/memory.ts';
import { readSpec } from '../../adapters/store/run-record.ts';
import { readRun } from '../../adapters/store/runs.ts';
import { StepCache } from '../../adapters/store/step-cache.ts';
import { noEmbedder } from '../../core/context/memory-search.ts';
import { NO_USAGE, type EmbedRequest, type Model, type ModelRequest } from '../../core/contracts/model.ts';
import type { ProgramCode } from '../../core/contracts/program.ts';
import type { FabricSpec } from '../../core/contracts/settings.ts';
import { FabricError, messageOf } from '../../core/errors/fabric-error.ts';
import type { Effect, Outcome } from '../../core/runtime/effects.ts';
import { storedCode } from '../../fabric/documents/stored-code.ts';
import type { HostOptions } from '../../fabric/documents/host-code.ts';
import { workshopOf } from '../../fabric/drive-run.ts';
import { CachedSteps } from '../../fabric/handlers/cached-steps.ts';
import { idempotencyKeyOf } from '../../fabric/handlers/live-port.ts';
import { livePerformers, type Occasion, type WorkKind } from '../../fabric/handlers/performers.ts';
import { NO_PROGRAM } from '../../fabric/handlers/program-code.ts';
import { expectArtifacts } from '../../fabric/handlers/restore.ts';
import { requiringCode } from '../../fabric/handlers/same-code.ts';
import { outcomeOf } from '../../fabric/handlers/workshop.ts';
import { changeIn, describeWorkflow, findProgram } from '../../fabric/programs/find-program.ts';
import type { Workspace } from '../../fabric/workspace.ts';
import type { Done, Task } from '../protocol.ts';
import { journalOf, pinningBlobs, scratchOf } from '../scratch.ts';
import { SharedValues } from './shared-values.ts';

/** Performs one run's effects on this worker. */
export type Bench = (task: Task, signal: AbortSignal) => Promise<Done>;

export function readStoredRun(home: string, runId: string): Journal & { spec: FabricSpec } {
  if (!existsSync(journalOf(home, runId))) {
    const msg = `A worker found no run ${runId} in its home, ${home}.`;
    const hint = 'Give all who use one task queue the same HEDDLE_HOME.';
    throw FabricError.of('usage', { type: 'unknown_run', msg, hint });
  }
  const journal = readRun(home, runId);
  const spec = readSpec(new BlobStore(home), journal.start.spec, journalOf(home, runId));
  return { ...journal, spec };
}

export async function openBench(
  workspace: Workspace,
  host: HostOptions,
  { runId, turn }: Task,
): Promise<Bench> {
  const { home, specs, cwd, env } = workspace;
  const { start, spec, effects } = readStoredRun(home, runId);
  const blobs = pinningBlobs(home, runId);
  const workshop = workshopOf(workspace, spec, blobs, await programOf(workspace, host, start, spec));
  expectArtifacts(workshop, effects.values());
  const values = new SharedValues(workshop, scratchOf(home, runId));
  const cached = turn.cache ? new CachedSteps(workshop, new StepCache(home)) : undefined;
  const { tenant, conversation } = start.request;
  const memory = new MemoryStore(home, { tenant, conversation: conversation?.id }, runId);
  const performers = livePerformers(workshop, { specs, cwd, env, blobs, cached, memory });
  const model = workspace.modelFor(spec.llm);

  const work = ({ kind, request, path, state }: Task, signal: AbortSignal): Promise<Outcome<unknown>> => {
    const named = new Map(state);
    const occasion: Occasion = {
      path,
      state: state && { names: () => [...named.keys()], read: (name) => named.get(name) },
      signal: () => signal,
      idempotencyKey: (of = path) => idempotencyKeyOf(sha256, runId, of),
    };
    if (kind === 'model' || kind === 'embed')
      return callModel(model, kind, request, occasion).catch(modelFault);
    const performer = performers[kind as WorkKind] as (
      request: unknown,
      occasion: Occasion,
    ) => Promise<unknown>;
    return outcomeOf(() => performer(request, occasion));
  };

  return async (task, signal) => {
    const { path, kind, request } = task;
    values.fetch(request);
    const port = requiringCode(
      { perform: () => work(task, signal) as never },
      workshop,
      specs.skillLocations,
      specs.servers,
    );
    const outcome = await port.perform({ path, kind, request } as Effect, { stops: [] });
    if (kind === 'load' || kind === 'compute')
      await values.publish({ path, kind, request, outcome } as EffectEntry<typeof kind>);
    return { outcome, cached: cached?.wasCached(path) ?? false };
  };
}

async function callModel(
  model: Model | undefined,
  kind: 'model' | 'embed',
  request: unknown,
  occasion: Occasion,
): Promise<Outcome<unknown>> {
  if (!model) {
    const msg = 'This run needs a model, and a worker has none.';
    throw FabricError.of('usage', {
      type: 'no_llm_backend',
      msg,
      hint: 'Set HEDDLE_BASE_URL for each worker.',
    });
  }
  const options = {
    path: occasion.path,
    idempotencyKey: occasion.idempotencyKey(),
    signal: occasion.signal(),
  };
  if (kind === 'model') return { value: await model.complete(request as ModelRequest, options) };
  if (model.embed) return { value: await model.embed(request as EmbedRequest, options) };
  const error = noEmbedder((request as EmbedRequest).model).toJSON();
  return { value: { error, usage: NO_USAGE } };
}

/** Temporal would take any other error for a lost worker, and call the model again. */
function modelFault(cause: unknown): never {
  if (FabricError.is(cause)) throw cause;
  const msg = `The model threw: ${messageOf(cause)}`;
  throw new FabricError('dependency', msg, [{ loc: [], type: 'code_error', msg }], { cause });
}

async function programOf(
  workspace: Workspace,
  host: HostOptions,
  { request: { target }, run_id: ownRunId }: StartEntry,
  spec: FabricSpec,
): Promise<ProgramCode> {
  if (target.kind !== 'tree' || !target.code) return NO_PROGRAM;
  if (target.origin) return storedCode(workspace, { target, origin: target.origin, spec, ownRunId }, host);
  const found = await findProgram(workspace, { target, ownRunId });
  if (!found) {
    throw FabricError.of('usage', {
      type: 'missing_code',
      msg: `A worker cannot find the code of ${describeWorkflow(target)}.`,
      hint: 'Run it from a file that workers can read, give it `module: import.meta.url`, or list it in the `workflows` of startWorker.',
    });
  }
  const msg = changeIn(target, found.program);
  if (msg !== undefined) throw FabricError.of('usage', { type: 'code_changed', msg });
  return found.program;
}
