import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { CancelledFailure, CompleteAsyncError, Context } from '@temporalio/activity';
import { FabricError } from '../../core/errors/fabric-error.ts';
import { HEARTBEAT_TIMEOUT_MS } from '../protocol.ts';
import type { Settings } from '../settings.ts';
import { asFailure } from '../workflow/failures.ts';
import { pulseCode } from './bundles.ts';
import type { PulseOrder } from './pulse-thread.ts';

/**
 * Sends activities' heartbeats from a thread. A heavy step can keep the main one busy for minutes,
 * and a busy worker must not be taken for a dead one.
 */
export class Pulse {
  #lastId = 0;
  readonly #running = new Map<number, AbortController>();

  private constructor(private readonly thread: Worker) {
    thread.on('message', (id: number) => this.#running.get(id)?.abort());
  }

  static async start(settings: Settings): Promise<Pulse> {
    const thread = new Worker(await pulseCode(), { eval: true, workerData: settings, execArgv: [] });
    await once(thread, 'message');
    return new Pulse(thread);
  }

  /** Does the current activity's work. The signal aborts once nobody waits for it. */
  async during<T>(work: (signal: AbortSignal) => T | Promise<T>): Promise<T> {
    const context = Context.current();
    const { taskToken, currentAttemptScheduledTimestampMs: scheduledAt } = context.info;
    const isOld = (): boolean => Date.now() - scheduledAt > HEARTBEAT_TIMEOUT_MS / 2;
    const [id, controller] = [++this.#lastId, new AbortController()];
    this.#running.set(id, controller);
    this.thread.postMessage({ id, taskToken: new Uint8Array(taskToken) } satisfies PulseOrder);
    try {
      // This throws if the task waited so long behind a heavy step that another worker was given it.
      if (isOld()) await context.client.activity.heartbeat(taskToken);
      const result = await work(controller.signal);
      return isOld() ? await completeDirectly(context, result) : result;
    } catch (error) {
      if (error instanceof CompleteAsyncError) throw error;
      if (controller.signal.aborted) throw new CancelledFailure('CANCELLED');
      const thrown = FabricError.is(error) ? asFailure(error) : error;
      if (!isOld()) throw thrown;
      await context.client.activity.fail(taskToken, thrown).catch(() => {});
      throw new CompleteAsyncError();
    } finally {
      this.#running.delete(id);
      this.thread.postMessage({ id } satisfies PulseOrder);
    }
  }

  async stop(): Promise<void> {
    await this.thread.terminate();
  }
}

/** The SDK has seen no heartbeat, so it may have given the activity up, and would drop its result. */
async function completeDirectly({ client, info }: Context, result: unknown): Promise<never> {
  const serializationContext = {
    type: 'activity' as const,
    namespace: info.namespace,
    workflowId: info.workflowExecution!.workflowId,
    isLocal: false,
  };
  await client.activity.complete(info.taskToken, result, { serializationContext });
  throw new CompleteAsyncError();
}
