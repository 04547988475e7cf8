import { rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { WorkflowNotFoundError, type WorkflowHandle } from '@temporalio/client';
import { BlobStore } from '../../adapters/store/blobs.ts';
import type { Journal } from '../../adapters/store/journal-reader.ts';
import { readSpec } from '../../adapters/store/run-record.ts';
import { readRun } from '../../adapters/store/runs.ts';
import { conduct } from '../../core/agents/conduct.ts';
import type { RunEvent } from '../../core/contracts/events.ts';
import type { RunResult } from '../../core/contracts/run.ts';
import { FabricError, messageOf } from '../../core/errors/fabric-error.ts';
import { resumption } from '../../fabric/drive-run.ts';
import { ENGINE_FAILED, type Controls, type Turn } from '../../fabric/engine.ts';
import { Broadcast } from '../../fabric/events/broadcast.ts';
import { stuck } from '../problems.ts';
import { CANCEL, PROCEED, WORKFLOW, type WorkflowInput } from '../protocol.ts';
import { journalOf, scratchOf } from '../scratch.ts';
import { reportedIn } from '../workflow/failures.ts';
import { Follower } from './follower.ts';
import type { Server } from './server.ts';

const READ_EVERY_MS = 25;
const ASK_EVERY_MS = 1000;
/** Long enough for a server, or the only worker, to be restarted. */
const PATIENCE_MS = 30_000;
const MAX_TASK_ATTEMPTS = 3;
const CLOSING_MS = 2000;

interface Job {
  home: string;
  runId: string;
  turn: Turn;
  maxHistory: number;
}

/** Signals a run's workflow, which is started if need be, and follows the journal to its closing line. */
export async function carry(server: Server, job: Job, { signal, onEvent }: Controls): Promise<RunResult> {
  const { home, runId } = job;
  const earlier = readRun(home, runId);
  const follower = new Follower(home, earlier);
  const broadcast = new Broadcast(runId, onEvent);
  try {
    const handle = await proceed(server, job);
    const narrated = onEvent && narrate(home, earlier, follower, broadcast);
    await watch(server, handle, follower, signal);
    await narrated;
    const { head, end } = readRun(home, runId);
    if (end!.outcome.status !== 'paused') await clearScratch(server, handle, job);
    broadcast.finish(end!.outcome);
    return { run_id: runId, head, ...end!.outcome };
  } catch (error) {
    throw withWayBack(error, runId);
  }
}

async function proceed(server: Server, { home, runId, turn, maxHistory }: Job): Promise<WorkflowHandle> {
  await server.check();
  const options = {
    workflowId: runId,
    taskQueue: server.settings.taskQueue,
    args: [{ maxHistory } satisfies WorkflowInput],
    signal: PROCEED,
    signalArgs: [turn],
  };
  return server.call(() => server.clientFor(home).workflow.signalWithStart(WORKFLOW, options));
}

/** The core is run here too, on the outcomes that workers record, only for the events that it emits. */
async function narrate(
  home: string,
  earlier: Journal,
  follower: Follower,
  broadcast: Broadcast,
): Promise<void> {
  const { start, effects, entries } = earlier;
  const emit = (event: RunEvent): void => broadcast.emit(event);
  emit({ type: 'run_started', run_id: start.run_id });
  if (entries.length > 1) emit(resumption(earlier));
  try {
    const spec = readSpec(new BlobStore(home), start.spec, journalOf(home, start.run_id));
    const port = broadcast.port(follower.port, (path) => effects.has(path));
    await conduct({ spec, request: start.request, emit, port });
  } catch {
    // Nothing depends on progress, and the workflow reports the same fault.
  }
}

async function watch(
  server: Server,
  handle: WorkflowHandle,
  follower: Follower,
  signal?: AbortSignal,
): Promise<void> {
  let [askedAt, wellAt, isCancelled] = [0, performance.now(), false];
  for (; !follower.end; follower.catchUp()) {
    await sleep(READ_EVERY_MS);
    if (performance.now() - askedAt < ASK_EVERY_MS && (isCancelled || !signal?.aborted)) continue;
    try {
      if (signal?.aborted && !isCancelled) isCancelled = await cancel(server, handle);
      const { status, raw } = await server.call(() => handle.describe());
      if (status.name !== 'RUNNING' && status.name !== 'CONTINUED_AS_NEW') {
        follower.catchUp();
        if (!follower.end) throw await failureOf(server, handle);
      }
      await server.check();
      if ((raw.pendingWorkflowTask?.attempt ?? 0) > MAX_TASK_ATTEMPTS) throw stuck(handle.workflowId);
      wellAt = performance.now();
    } catch (error) {
      const mayPass = FabricError.is(error) && !error.details.some(({ type }) => type === ENGINE_FAILED);
      if (!mayPass || performance.now() - wellAt > PATIENCE_MS) throw error;
      await sleep(ASK_EVERY_MS);
    }
    askedAt = performance.now();
  }
}

async function cancel(server: Server, handle: WorkflowHandle): Promise<true> {
  try {
    await server.call(() => handle.signal(CANCEL));
  } catch (error) {
    // It has ended already.
    if (!(error instanceof WorkflowNotFoundError)) throw error;
  }
  return true;
}

async function failureOf(server: Server, handle: WorkflowHandle): Promise<FabricError> {
  const cause: unknown = await server.call(() => handle.result()).catch((error: unknown) => error);
  const reported = reportedIn(cause);
  const msg = `The run's workflow has stopped${cause && !reported ? `: ${messageOf(cause)}` : ''}.`;
  const details = [...(reported?.details ?? []), { loc: [], type: ENGINE_FAILED, msg }];
  return new FabricError(reported?.category ?? 'dependency', reported?.message ?? msg, details, { cause });
}

/** Until the workflow has closed, a worker may need its payloads to replay it. */
async function clearScratch(server: Server, handle: WorkflowHandle, { home, runId }: Job): Promise<void> {
  for (const until = performance.now() + CLOSING_MS; performance.now() < until; await sleep(READ_EVERY_MS)) {
    const found = await server.call(() => handle.describe()).catch(() => undefined);
    if (found?.status.name === 'COMPLETED')
      return rmSync(scratchOf(home, runId), { recursive: true, force: true });
  }
}

function withWayBack(error: unknown, runId: string): unknown {
  if (!FabricError.is(error)) return error;
  const last = error.details.at(-1)!;
  const hint = `${last.hint ? `${last.hint}. ` : ''}To go on: heddle resume ${runId} --engine temporal`;
  return new FabricError(error.category, error.message, error.details.with(-1, { ...last, hint }), {
    cause: error,
  });
}
