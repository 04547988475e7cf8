import {
  CancellationScope,
  condition,
  continueAsNew,
  defineSignal,
  setHandler,
  workflowInfo,
} from '@temporalio/workflow';
import type { Turn } from '../../fabric/engine.ts';
import { CANCEL, PROCEED, type Order, type WorkflowInput } from '../protocol.ts';
import { asFailure, faultOf } from './failures.ts';
import { takeTurn } from './take-turn.ts';

/** A paused run is all in its journal, so a later answer simply starts the workflow again. */
const MAX_WAIT = '30 days';

/** One run, turn by turn. Between turns it waits for a signal. */
export async function heddleRun({ maxHistory, carried }: WorkflowInput): Promise<void> {
  const orders: Order[] = carried ? [carried] : [];
  let isWithdrawn = false;
  CancellationScope.current().cancelRequested.catch(() => (isWithdrawn = true));
  setHandler(defineSignal<[Turn]>(PROCEED), (turn) => {
    if (!orders.some((order) => order.turn.id === turn.id)) orders.push({ turn, elapsed: 0 });
  });
  setHandler(defineSignal(CANCEL), () => {
    for (const order of orders) order.isCancelled = true;
  });

  await condition(() => orders.length > 0, MAX_WAIT);
  for (let order = orders[0]; order; order = orders[0]) {
    const isCancelled = (): boolean => isWithdrawn || order.isCancelled === true;
    const setting = { ...order, runId: workflowInfo().workflowId, maxHistory, isCancelled };
    // Even a cancelled run must close its journal.
    const end = await CancellationScope.nonCancellable(() => takeTurn(setting)).catch((error: unknown) => {
      // A resumption that did not wait has taken the journal over, and goes on from it.
      if (orders.length > 1) return { status: 'failed' as const };
      throw asFailure(faultOf(error));
    });
    if ('elapsed' in end)
      return continueAsNew<typeof heddleRun>({ maxHistory, carried: { ...order, ...end } });
    orders.shift();
    // With an empty history, waiting needs none of the run's payloads, and survives an upgrade.
    if (end.status === 'paused' && orders.length === 0 && !isWithdrawn)
      return continueAsNew<typeof heddleRun>({ maxHistory });
  }
}
