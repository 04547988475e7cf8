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

export function keyConflict(): FabricError {
  const msg = 'This idempotency key has been used for another request.';
  return refusal('idempotency_conflict', msg, 'Give each request a key of its own.');
}

export function notOffered(name: string | undefined): FabricError {
  const subject = name === undefined ? "the run's workflow" : JSON.stringify(name);
  const hint = 'Its operator can offer it with --workflow or --document, or use heddle resume.';
  return refusal('not_offered', `This server does not offer ${subject}, so the run is left as it was.`, hint);
}

export function interrupted(id: string): FabricError {
  const msg = `The run ${id} was not started by a server, and its process has died.`;
  return refusal('run_interrupted', msg, `Go on with it: heddle resume ${id}`);
}
