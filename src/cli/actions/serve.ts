import { describeError, FabricError } from '../../core/errors/fabric-error.ts';
import { serve } from '../../serve/server.ts';
import { serveOptionsOf, type ServeFlags } from '../arguments/serve-options.ts';
import { EXIT_STATUS } from '../exit-status.ts';
import { print, printError, printJson } from '../output/streams.ts';
import { printable } from '../output/style.ts';
import { signalled } from '../second-press.ts';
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

function logFault(error: unknown): void {
  const stack = error instanceof Error ? error.stack : undefined;
  printError(printable(FabricError.is(error) ? describeError(error.toJSON()) : (stack ?? String(error))));
}
