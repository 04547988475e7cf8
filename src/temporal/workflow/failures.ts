import { ApplicationFailure } from '@temporalio/common';
import { FabricError, messageOf, type ErrorReport } from '../../core/errors/fabric-error.ts';
import { REPORTED } from '../protocol.ts';

/** A FabricError as Temporal carries it. Trying again would not help. */
export function asFailure(error: FabricError): ApplicationFailure {
  return ApplicationFailure.nonRetryable(error.message, REPORTED, error.toJSON());
}

export function reportedIn(error: unknown): FabricError | undefined {
  if (FabricError.is(error)) return error;
  if (error instanceof ApplicationFailure && error.type === REPORTED)
    return FabricError.fromReport(error.details![0] as ErrorReport);
  return error instanceof Error ? reportedIn(error.cause) : undefined;
}

/** Why a worker could not do its part, which is never an effect's own outcome. */
export function faultOf(error: unknown): FabricError {
  const cause = error instanceof Error && error.cause ? error.cause : error;
  const msg = `The workers could not go on: ${messageOf(cause)}`;
  return reportedIn(error) ?? FabricError.of('dependency', { type: 'worker_failed', msg });
}
