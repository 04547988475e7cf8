// The thread in which a pack's code runs.
import { parentPort, workerData } from 'node:worker_threads';
import { FabricError, messageOf } from '../../core/errors/fabric-error.ts';
import { openWorkspace, type Workspace } from '../../fabric/workspace.ts';
import { audit } from './audits.ts';
import { ownerOf, trackOwners } from './ownership.ts';
import type { Done, Notice, Order, ThreadData } from './protocol.ts';
import { openSession, type Session } from './session.ts';

type Work = Extract<Order, { task: unknown }>;

const { fabric, running } = workerData as ThreadData;
let workspace: Workspace;
const sessions = new Map<number, Session>();
const controllers = new Map<number, AbortController>();

function tell(notice: Notice): void {
  try {
    parentPort!.postMessage(notice);
  } catch {
    // A pack's profile may hold what cannot be copied. A journal would keep only its JSON too.
    parentPort!.postMessage(JSON.parse(JSON.stringify(notice)));
  }
}

async function perform(order: Work, signal: AbortSignal): Promise<Done> {
  if (order.type === 'audit') {
    const value = await audit(fabric, order.task, (steps) => tell({ type: 'steps', job: order.job, steps }));
    return { value, cached: false };
  }
  const { run, task, recipes } = order;
  if (!sessions.has(run.key)) sessions.set(run.key, openSession(workspace, run));
  return sessions.get(run.key)!.perform(task, recipes, signal);
}

async function work(order: Work): Promise<void> {
  const { job } = order;
  const controller = new AbortController();
  controllers.set(job, controller);
  try {
    tell({ type: 'done', job, ...(await perform(order, controller.signal)) });
  } catch (thrown) {
    const error = FabricError.is(thrown)
      ? thrown
      : FabricError.of('execution', { type: 'code_error', msg: messageOf(thrown) });
    tell({ type: 'failed', job, error: error.toJSON() });
  } finally {
    controllers.delete(job);
  }
}

function obey(order: Order): void {
  if (order.type === 'release') return void sessions.delete(order.run);
  Atomics.store(running, 0, order.job);
  if (order.type === 'abort') controllers.get(order.job)?.abort();
  else void work(order);
}

function crash(error: unknown, job: number): never {
  tell({ type: 'lost', cause: 'thread_crashed', detail: messageOf(error), job });
  process.exit(1);
}

export async function startWorking(): Promise<void> {
  workspace = await openWorkspace(fabric);
  trackOwners(running);
  process.on('uncaughtException', (error) => crash(error, running[0]!));
  process.on('unhandledRejection', (error, promise) => crash(error, ownerOf(promise)));
  parentPort!.on('message', obey);
  tell({ type: 'ready' });
}
