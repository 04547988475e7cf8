import { Client, Connection, isGrpcServiceError } from '@temporalio/client';
import { FabricError } from '../../core/errors/fabric-error.ts';
import { blobCodec } from '../codec.ts';
import { noWorker, unknownNamespace, unreachable } from '../problems.ts';
import type { Settings } from '../settings.ts';

const DEADLINE_MS = 10_000;
/** A worker's poll lasts up to a minute. */
const POLL_SILENCE_MS = 70_000;
const WORKFLOW_QUEUE = 1;
const GRPC = { deadlineExceeded: 4, notFound: 5, unavailable: 14 };

/** A Temporal server, as its client sees it. No call waits for ever. */
export class Server {
  readonly #connection: Connection;

  constructor(readonly settings: Settings) {
    // Without the SDK's own retries, a refused connection is reported at once.
    this.#connection = Connection.lazy({ address: settings.address, interceptors: [] });
  }

  clientFor(home: string): Client {
    const { namespace } = this.settings;
    return new Client({
      connection: this.#connection,
      namespace,
      dataConverter: { payloadCodecs: [blobCodec(home)] },
    });
  }

  async call<T>(request: () => Promise<T>): Promise<T> {
    try {
      return await this.#connection.withDeadline(Date.now() + DEADLINE_MS, request);
    } catch (error) {
      const code = codeOf(error);
      throw code === GRPC.unavailable || code === GRPC.deadlineExceeded ? unreachable(this.settings) : error;
    }
  }

  /** Throws unless the server answers and has the namespace. */
  async reach(): Promise<void> {
    const { namespace } = this.settings;
    try {
      await this.call(() => this.#connection.workflowService.describeNamespace({ namespace }));
    } catch (error) {
      if (codeOf(error) === GRPC.notFound) throw unknownNamespace(this.settings);
      if (!isGrpcServiceError(error)) throw error;
      const msg = `The Temporal server at ${this.settings.address} refused: ${error.details}`;
      throw FabricError.of('dependency', { type: 'temporal_refused', msg });
    }
  }

  /** Throws unless a worker has asked for work of late. */
  async check(): Promise<void> {
    await this.reach();
    const { namespace, taskQueue: name } = this.settings;
    const { pollers } = await this.call(() =>
      this.#connection.workflowService.describeTaskQueue({
        namespace,
        taskQueue: { name },
        taskQueueType: WORKFLOW_QUEUE,
      }),
    );
    const seen = pollers.map(({ lastAccessTime }) => Number(lastAccessTime?.seconds ?? 0) * 1000);
    if (!seen.some((time) => Date.now() - time < POLL_SILENCE_MS)) throw noWorker(this.settings);
  }

  close(): Promise<void> {
    return this.#connection.close();
  }
}

function codeOf(error: unknown): number | undefined {
  if (isGrpcServiceError(error)) return error.code;
  return error instanceof Error ? codeOf(error.cause) : undefined;
}
