import { createHook, executionAsyncResource } from 'node:async_hooks';

const OWNER = Symbol('owner');

type Owned = { [OWNER]?: number };

/** Keeps `running` at the job that set off whatever code runs now, through timers and promises. */
export function trackOwners(running: Int32Array): void {
  createHook({
    init(_id, _type, _trigger, resource: Owned) {
      resource[OWNER] = running[0]!;
    },
    before() {
      Atomics.store(running, 0, ownerOf(executionAsyncResource()));
    },
  }).enable();
}

/** The job that made a promise or a timer, or 0 for the thread's own. */
export function ownerOf(resource: object): number {
  return (resource as Owned)[OWNER] ?? 0;
}
