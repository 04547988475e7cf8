import { FabricError, type ErrorReport } from '../../core/errors/fabric-error.ts';
import { firstDifference, own } from '../../core/values/json.ts';

const MESSAGES = {
  step_time_limit: 'It outlasted the time limit of its thread, and was stopped.',
  out_of_memory: 'It ran out of memory, and its thread was stopped.',
  thread_exited: 'Its code ended the thread that it ran in.',
  thread_crashed: 'Its code threw an error that nothing could catch, which ended its thread.',
  thread_unavailable: 'No thread could be kept running for it.',
};

export type ThreadFault = keyof typeof MESSAGES;

/** The failure of work that took its thread with it. Only the hint may vary. */
export function threadFault(type: ThreadFault, hint?: string): FabricError {
  return FabricError.of('execution', { type, msg: MESSAGES[type], hint });
}

/** A verifier cannot safely repeat such a failure, so it accepts one only in these exact words. */
export function isThreadFault(error: ErrorReport): boolean {
  const type = error.details[0]?.type ?? '';
  if (!own(MESSAGES, type)) return false;
  return !firstDifference(error, threadFault(type as ThreadFault, error.details[0]!.hint).toJSON());
}
