import { setImmediate as breathe } from 'node:timers/promises';

let last: Promise<void> = Promise.resolve();

/**
 * Lets one caller through in each turn of the event loop, in order. Work that waits for the disk goes
 * through it, or a burst of requests would leave every other connection unanswered until all were done.
 */
export function ownTurn(): Promise<void> {
  return (last = last.then(() => breathe()));
}
