import { parentPort, workerData } from 'node:worker_threads';
import { Connection, isGrpcServiceError } from '@temporalio/client';
import type { Settings } from '../settings.ts';

/** With a token, an activity has begun. Without, it has ended. */
export interface PulseOrder {
  id: number;
  taskToken?: Uint8Array;
}

/** Also how soon an activity hears that it is cancelled. */
const BEAT_MS = 500;
const GRPC_NOT_FOUND = 5;

const { address, namespace } = workerData as Settings;
const { workflowService } = Connection.lazy({ address, interceptors: [] });
const timers = new Map<number, NodeJS.Timeout>();

async function isUnwanted(taskToken: Uint8Array): Promise<boolean> {
  try {
    return (await workflowService.recordActivityTaskHeartbeat({ namespace, taskToken })).cancelRequested;
  } catch (error) {
    return isGrpcServiceError(error) && Number(error.code) === GRPC_NOT_FOUND;
  }
}

parentPort!.on('message', ({ id, taskToken }: PulseOrder) => {
  clearInterval(timers.get(id));
  timers.delete(id);
  if (!taskToken) return;
  const beat = (): void => void isUnwanted(taskToken).then((is) => is && parentPort!.postMessage(id));
  timers.set(id, setInterval(beat, BEAT_MS));
});
parentPort!.postMessage('ready');
