import { CancellationScope, condition, sleep } from '@temporalio/workflow';
import type { Clock } from '../../fabric/handlers/clock.ts';

export const WORKFLOW_CLOCK: Clock = {
  now: () => Date.now(),

  // The sandbox's own `clearTimeout` breaks the workflow if its timer has fired.
  after(ms, then) {
    const scope = new CancellationScope();
    const fire = (): void => void (scope.consideredCancelled || then());
    scope.run(() => sleep(Math.max(1, Math.ceil(ms)))).then(fire, () => {});
    return () => scope.cancel();
  },

  // A condition is tried at once, and again when all else has run.
  nextTurn(then) {
    let isLater = false;
    void condition(() => isLater).then(then);
    isLater = true;
  },
};
