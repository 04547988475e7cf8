import { locateAnywhere } from '../adapters/code/trace-errors.ts';
import { FabricError, messageOf } from '../core/errors/fabric-error.ts';

/** An error that no step was waiting for, located in the user's code if its stack shows any. */
export function explainUncaught(error: unknown): FabricError {
  if (FabricError.is(error)) return error;
  return FabricError.of('execution', {
    ...locateAnywhere(error),
    type: 'uncaught_error',
    msg: `Nothing caught this error: ${messageOf(error)}`,
    hint: '(Look in your tools and packs for a promise that is not awaited. HEDDLE_DEBUG=1 shows the stack.)',
  });
}
