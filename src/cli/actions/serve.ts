import { describeError, FabricError } from '../../core/errors/fabric-error.ts';
import { serve } from '../../serve/server.ts';
import { serveOptionsOf, type ServeFlags } from '../arguments/serve-options.ts';
import { EXIT_STATUS } from '../exit-status.ts';
import { print, printError, printJson } from '../output/streams.ts';
import { printable } from '../output/style.ts';
import { watchPresses } from '../second-press.ts';
import { openAndWarn } from '../workspace.ts';

export async function serveUntilStopped(flags: ServeFlags): Promise<number> {
  const options = serveOptionsOf(flags);
  const { model, engine } = await openAndWarn(flags);
  const stopped = signalled();
  const server = await serve({ ...options, engine, onError: logFault });
  // One run's stray promise must not end everyone else's.
  process.on('unhandledRejection', logFault);
  if (flags.json) printJson({ url: server.url });
  else print(`Heddle is serving at ${server.url}`);
  if (!model) printError('No model is configured (HEDDLE_BASE_URL), so rules answer.');
  await stopped;
  printError('Stopping. Unfinished runs go on at the next start.');
  await server.close();
  return EXIT_STATUS.ok;
}

/** A second signal ends the process at once. */
function signalled(): Promise<void> {
  const isSecondPress = watchPresses();
  return new Promise((resolve) => {
    const stop = (): void => {
      if (isSecondPress()) process.exit(EXIT_STATUS.cancelled);
      resolve();
    };
    process.on('SIGINT', stop).on('SIGTERM', stop);
  });
}

function logFault(error: unknown): void {
  const stack = error instanceof Error ? error.stack : undefined;
  printError(printable(FabricError.is(error) ? describeError(error.toJSON()) : (stack ?? String(error))));
}
