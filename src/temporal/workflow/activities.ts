import { ActivityCancellationType, proxyActivities } from '@temporalio/workflow';
import { HEARTBEAT_TIMEOUT_MS, type Activities } from '../protocol.ts';

/**
 * These retries are for lost workers, and end so that a step which kills each worker cannot go on doing so.
 * A step's own failure is an outcome, and its retries and timeouts are the executor's.
 */
export const activities = proxyActivities<Activities>({
  startToCloseTimeout: '365 days',
  heartbeatTimeout: HEARTBEAT_TIMEOUT_MS,
  retry: { initialInterval: 100, maximumInterval: '1 minute', maximumAttempts: 15 },
  // A tool that is asked to stop may still finish, and the run must know.
  cancellationType: ActivityCancellationType.WAIT_CANCELLATION_COMPLETED,
});
