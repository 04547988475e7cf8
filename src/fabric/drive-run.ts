import { HEDDLE_VERSION } from '../adapters/code/installation.ts';
import { McpServers } from '../adapters/mcp/servers.ts';
import { versionKey } from '../adapters/specs/packs.ts';
import type { BlobSource, BlobStore } from '../adapters/store/blobs.ts';
import { sha256 } from '../adapters/store/hash.ts';
import type { StartEntry, Versions } from '../adapters/store/journal-format.ts';
import type { Journal } from '../adapters/store/journal-reader.ts';
import type { JournalWriter } from '../adapters/store/journal-writer.ts';
import { MemoryStore } from '../adapters/store/memory.ts';
import { StepCache } from '../adapters/store/step-cache.ts';
import { startTracer } from '../adapters/telemetry/tracing.ts';
import { conduct } from '../core/agents/conduct.ts';
import type { RunEvent } from '../core/contracts/events.ts';
import type { RunResult } from '../core/contracts/run.ts';
import type { FabricSpec } from '../core/contracts/settings.ts';
import { FabricError } from '../core/errors/fabric-error.ts';
import type { Json } from '../core/values/json.ts';
import { handOver, type Engine } from './engine.ts';
import { Broadcast } from './events/broadcast.ts';
import { Artifacts } from './handlers/artifacts.ts';
import { Breakers, GuardedLedger } from './handlers/breakers.ts';
import { CachedSteps } from './handlers/cached-steps.ts';
import { checkedModel } from './handlers/checked-model.ts';
import { LivePort } from './handlers/live-port.ts';
import { Pacing } from './handlers/pacing.ts';
import { livePerformers } from './handlers/performers.ts';
import { NO_PROGRAM } from './handlers/program-code.ts';
import { restoreSpend } from './handlers/restore.ts';
import { replayPort } from './handlers/replay-port.ts';
import { requiringCode } from './handlers/same-code.ts';
import type { Workshop } from './handlers/workshop.ts';
import type { ResumeOptions } from './run-options.ts';
import type { Workspace } from './workspace.ts';

const BREAKERS = new WeakMap<Workspace, Breakers>();

/** A run whose journal is open. */
export interface OpenRun {
  start: StartEntry;
  workshop: Workshop;
  journal: JournalWriter;
  blobs: BlobStore;
  /** What other processes recorded, if the run is being resumed. */
  earlier?: Journal;
  /** People's answers, by the path of their question. */
  answers?: ReadonlyMap<string, Json>;
}

export function workshopOf(
  { code }: Workspace,
  spec: FabricSpec,
  blobs: BlobSource,
  program = NO_PROGRAM,
): Workshop {
  return { spec, code, program, blobs, artifacts: new Artifacts(code.types, blobs) };
}

export function versionsOf({ specs }: Workspace): Versions {
  const packs = Object.fromEntries(
    specs.packs.map((pack) => [versionKey(pack, specs.packs), pack.builtIn ? HEDDLE_VERSION : pack.version]),
  );
  return { heddle: HEDDLE_VERSION, node: process.versions.node, packs };
}

/** Runs to the end, from the journal as far as it goes and live from there, and closes the journal. */
export async function driveRun(
  workspace: Workspace,
  run: OpenRun,
  options: ResumeOptions,
): Promise<RunResult> {
  try {
    const { home, engine } = workspace;
    if (engine) return await conductElsewhere({ home, engine }, run, options);
    try {
      return await conductLive(workspace, run, options);
    } finally {
      run.journal.close();
    }
  } catch (error) {
    throw withWayBack(error, run.start.run_id);
  }
}

function conductElsewhere(
  host: { home: string; engine: Engine },
  { start, journal, answers = new Map() }: OpenRun,
  options: ResumeOptions,
): Promise<RunResult> {
  journal.close();
  const turn = { id: journal.head, answers: [...answers], cache: options.cache !== false };
  return handOver(host, start.run_id, turn, options);
}

async function conductLive(workspace: Workspace, run: OpenRun, options: ResumeOptions): Promise<RunResult> {
  const { start, workshop, journal, blobs, earlier } = run;
  const { run_id: runId, request } = start;
  const { spec } = workshop;
  const { specs, cwd, home, env } = workspace;
  const { signal, onEvent } = options;
  const model = options.model && checkedModel(options.model);
  const cached = options.cache === false ? undefined : new CachedSteps(workshop, new StepCache(home));
  const delegate = workspace.delegate?.({
    start,
    blobs,
    earlier: earlier?.effects ?? new Map(),
    cache: !!cached,
  });
  const wasCached = (path: string): boolean => (delegate ?? cached)?.wasCached(path) ?? false;
  const tracer = await startTracer({ runId, request, isResumed: earlier !== undefined, env, wasCached });
  const broadcast = new Broadcast(runId, onEvent);
  const breakers = breakersOf(workspace);
  const ledger = new GuardedLedger(spec, breakers);
  const pacing = new Pacing(spec.budget, restoreSpend(ledger, earlier?.entries ?? []));
  const memory = new MemoryStore(
    home,
    { tenant: request.tenant, conversation: request.conversation?.id },
    runId,
  );
  const servers = new McpServers(specs.servers);
  const live = new LivePort({
    runId,
    journal,
    sha256,
    performers: {
      ...livePerformers(workshop, { specs, cwd, env, blobs, cached, memory, servers }),
      ...delegate?.performers,
    },
    model: model && broadcast.model(breakers.watching(tracer?.model(model) ?? model)),
    ledger,
    pacing,
    answers: run.answers ?? new Map(),
    wasCached,
  });
  const traced = tracer?.port(live) ?? live;
  const answering = earlier
    ? replayPort(earlier.effects, requiringCode(traced, workshop, specs.skillLocations, specs.servers))
    : traced;
  const port = broadcast.port(answering, (path) => earlier?.effects.has(path) ?? false);
  const emit = (event: RunEvent): void => {
    tracer?.observe(event);
    broadcast.emit(event);
  };

  const cancel = (): void =>
    live.halt(FabricError.of('cancelled', { type: 'cancelled', msg: 'The run was cancelled.' }));
  if (signal?.aborted) cancel();
  signal?.addEventListener('abort', cancel);
  try {
    journal.flush();
    emit({ type: 'run_started', run_id: runId });
    if (earlier) emit(resumption(earlier));
    const outcome = await conduct({ spec, request, emit, port });
    journal.append({ type: 'end', at: pacing.now(), outcome });
    tracer?.finish(outcome);
    broadcast.finish(outcome);
    return { run_id: runId, head: journal.head, ...outcome };
  } catch (error) {
    tracer?.fail(error);
    throw error;
  } finally {
    signal?.removeEventListener('abort', cancel);
    delegate?.close();
    await servers.close();
  }
}

/** The runs of one fabric share its breakers. */
function breakersOf(workspace: Workspace): Breakers {
  if (!BREAKERS.has(workspace)) BREAKERS.set(workspace, new Breakers());
  return BREAKERS.get(workspace)!;
}

export function resumption({ start, effects, isTorn }: Journal): RunEvent {
  const calls = [...effects.values()].filter(({ kind, outcome }) => kind === 'model' && 'value' in outcome);
  return { type: 'run_resumed', run_id: start.run_id, recorded_calls: calls.length, torn: isTorn };
}

function withWayBack(error: unknown, runId: string): unknown {
  if (!FabricError.is(error) || error.details[0]?.type !== 'disk_full') return error;
  const hint = `What was recorded is kept. Free some space, then: heddle resume ${runId}`;
  return new FabricError(error.category, error.message, [{ ...error.details[0], hint }], { cause: error });
}
