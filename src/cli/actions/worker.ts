import { settingsOf } from '../../temporal/settings.ts';
import { workIn } from '../../temporal/start-worker.ts';
import { usageError } from '../arguments/usage-error.ts';
import { EXIT_STATUS } from '../exit-status.ts';
import type { WorkerFlags } from '../flags.ts';
import { print, printError, printJson } from '../output/streams.ts';
import { signalled } from '../second-press.ts';
import { openAndWarn } from '../workspace.ts';

export async function worker(flags: WorkerFlags): Promise<number> {
  const concurrency = flags.concurrency === undefined ? undefined : Number(flags.concurrency);
  if (concurrency !== undefined && !(Number.isInteger(concurrency) && concurrency >= 2))
    throw usageError('value_error', '--concurrency must be a whole number, at least 2.');
  const workspace = await openAndWarn(flags);
  const { home, env } = workspace;
  const running = await workIn(workspace, {
    concurrency,
    tools: flags.tools,
    allowCommands: flags.allowCommands,
  });
  const { address, namespace, taskQueue } = settingsOf({}, env);
  if (flags.json) printJson({ address, namespace, task_queue: taskQueue, home });
  else print(`Working on the queue "${taskQueue}" at ${address}, with runs in ${home}`);

  void signalled().then(() => {
    printError('Finishing the work in hand (Ctrl-C again to leave it to other workers)');
    running.stop().catch(() => {});
  });
  await running.finished;
  return EXIT_STATUS.ok;
}
