#!/usr/bin/env node
import { flushSpans } from '../adapters/telemetry/tracing.ts';
import { reportFailure } from './failure.ts';
import { flush, ignoreClosedPipes, keepStdoutForResults } from './output/streams.ts';
import { createProgram } from './program.ts';
import { runInFlight, sayHowToResume } from './run-in-flight.ts';
import { explainUncaught } from './uncaught.ts';

const program = createProgram();

function fail(error: unknown): number {
  return reportFailure(error, program.opts().json === true);
}

function crash(error: unknown): number {
  const { id, stopProgress } = runInFlight;
  stopProgress?.();
  const explained = explainUncaught(error);
  if (error instanceof Error && error.stack) explained.stack = error.stack;
  const status = reportFailure(explained, program.opts().json === true, id);
  if (id) sayHowToResume(id);
  return status;
}

// An explicit exit, since a pack may leave a timer or a socket open.
async function exit(status: typeof process.exitCode): Promise<never> {
  await flush();
  await flushSpans();
  process.exit(status);
}

ignoreClosedPipes();
keepStdoutForResults();
process.once('uncaughtException', (error) => void exit(crash(error)));

await exit(await program.parseAsync().then(() => process.exitCode, fail));
