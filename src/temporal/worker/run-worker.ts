import { DefaultLogger, NativeConnection, Runtime, Worker } from '@temporalio/worker';
import { prepareHome } from '../../adapters/store/home.ts';
import type { HostOptions } from '../../fabric/documents/host-code.ts';
import type { Workspace } from '../../fabric/workspace.ts';
import { Server } from '../client/server.ts';
import { blobCodec } from '../codec.ts';
import type { Settings } from '../settings.ts';
import { activitiesOf } from './activities.ts';
import { workflowCode } from './bundles.ts';
import { Pulse } from './pulse.ts';

export interface RunningWorker {
  /** Settles when the worker has stopped, or has failed. */
  finished: Promise<void>;
  /** Takes no more work, and waits for what is in hand. */
  stop(): Promise<void>;
}

const CONCURRENCY = 32;
/** Each holds its run's state in memory. Any other is replayed when it is next needed. */
const CACHED_WORKFLOWS = 64;

export async function runWorker(
  workspace: Workspace,
  settings: Settings,
  { concurrency = CONCURRENCY, ...host }: HostOptions & { concurrency?: number | undefined },
): Promise<RunningWorker> {
  const { home } = workspace;
  const { address, namespace, taskQueue } = settings;
  const server = new Server(settings);
  await server.reach().finally(() => server.close());
  prepareHome(home);
  installRuntime();
  const code = await workflowCode(home);
  const connection = await NativeConnection.connect({ address });
  const pulse = await Pulse.start(settings);
  const release = async (): Promise<void> => void (await Promise.all([pulse.stop(), connection.close()]));
  const worker = await Worker.create({
    connection,
    namespace,
    taskQueue,
    workflowBundle: { code },
    activities: activitiesOf(workspace, host, pulse),
    dataConverter: { payloadCodecs: [blobCodec(home)] },
    maxConcurrentActivityTaskExecutions: concurrency,
    maxCachedWorkflows: CACHED_WORKFLOWS,
    // How long a workflow waits for the worker that last had it, which may be dead.
    stickyQueueScheduleToStartTimeout: '2s',
  }).catch(async (error: unknown) => {
    await release();
    throw error;
  });
  const finished = worker.run().finally(release);
  return {
    finished,
    stop() {
      if (worker.getState() === 'RUNNING') worker.shutdown();
      return finished;
    },
  };
}

function installRuntime(): void {
  try {
    Runtime.install({
      logger: new DefaultLogger('ERROR'),
      telemetryOptions: { logging: { filter: { core: 'ERROR', other: 'ERROR' } } },
      shutdownSignals: [],
    });
  } catch {
    // A process has one runtime, and an earlier worker or the host has installed it.
  }
}
