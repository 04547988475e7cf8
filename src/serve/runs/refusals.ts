import { FabricError } from '../../core/errors/fabric-error.ts';

export function refusal(type: string, msg: string, hint?: string): FabricError {
  return FabricError.of('usage', { type, msg, hint });
}

export function unknownRun(id: string): FabricError {
  return refusal('unknown_run', `There is no run ${JSON.stringify(id)}.`, "Give a run's whole id.");
}

export function shuttingDown(): FabricError {
  const hint = 'Try again when it is back. Unfinished runs will go on.';
  return refusal('shutting_down', 'The server is shutting down.', hint);
}

export function heldElsewhere(id: string): FabricError {
  const msg = `Another process or request is at work on the run ${id}.`;
  return refusal('run_locked', msg, 'Try again, or ask the server that is running it.');
}

export function interrupted(id: string): FabricError {
  const msg = `The run ${id} was not started by a server, and its process has died.`;
  return refusal('run_interrupted', msg, `Go on with it: heddle resume ${id}`);
}
