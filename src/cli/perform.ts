import type { RunEvent } from '../core/contracts/events.ts';
import type { RunResult } from '../core/contracts/run.ts';
import type { RunOptions } from '../fabric/fabric.ts';
import { EXIT_STATUS } from './exit-status.ts';
import { reportFailure } from './failure.ts';
import type { DocumentFlags, EngineFlags, GlobalFlags } from './flags.ts';
import type { OutRequest } from './delivery/destinations.ts';
import { checkMetricsFile, writeMetrics } from './delivery/metrics.ts';
import { startProgress } from './output/progress.ts';
import { printResult } from './output/result.ts';
import { print, printError, printJson } from './output/streams.ts';
import { printable } from './output/style.ts';
import { runInFlight, sayHowToResume } from './run-in-flight.ts';
import { watchPresses } from './second-press.ts';

type Controls = Required<Pick<RunOptions, 'signal' | 'onEvent'>>;

/** Starts a run with live progress and Ctrl-C, prints its result, and returns the exit status. */
export async function perform(
  start: (controls: Controls) => Promise<RunResult>,
  flags: GlobalFlags & DocumentFlags & EngineFlags,
  out?: OutRequest,
  resumeWords = (result: RunResult): string[] => [result.run_id],
): Promise<number> {
  if (flags.metrics !== undefined) checkMetricsFile(flags.metrics);
  const result = await watch(start);
  const where = [
    ...(flags.fabric ? ['--fabric', flags.fabric] : []),
    ...(flags.engine ? ['--engine', flags.engine] : []),
  ];
  if (flags.json) printJson(result);
  else printResult(result, [...resumeWords(result), ...where]);
  if (result.status === 'cancelled') sayHowToResume(result.run_id);
  if (flags.metrics !== undefined) await writeMetrics(result, flags.metrics);
  const status = wasMisused(result) ? EXIT_STATUS.usage : EXIT_STATUS[result.status];
  return out && result.status !== 'paused' ? Math.max(status, await deliver(result, out, flags)) : status;
}

/** Only a reader knows its options, so a wrong one is found once the run has started. */
function wasMisused({ errors, agents, steps }: RunResult): boolean {
  return agents.length + steps.length === 0 && errors.some(({ category }) => category === 'usage');
}

/** The run's result has been printed, so with `--json` all else goes to standard error. */
async function deliver(result: RunResult, out: OutRequest, { json }: GlobalFlags): Promise<number> {
  const { writeOut } = await import('./delivery/write.ts');
  try {
    await writeOut(result, out, (line) => (json ? printError : print)(printable(line)));
    return EXIT_STATUS.ok;
  } catch (error) {
    return reportFailure(error, false);
  }
}

async function watch(start: (controls: Controls) => Promise<RunResult>): Promise<RunResult> {
  const progress = await startProgress();
  const controller = new AbortController();
  const isSecondPress = watchPresses();
  runInFlight.stopProgress = () => progress.stop();
  const onEvent = (event: RunEvent): void => {
    if (event.type === 'run_started') runInFlight.id = event.run_id;
    progress.show(event);
  };
  const interrupt = (): void => {
    if (isSecondPress()) {
      progress.stop();
      if (runInFlight.id) sayHowToResume(runInFlight.id);
      process.exit(EXIT_STATUS.cancelled);
    }
    progress.say('Cancelling (Ctrl-C again to leave at once)');
    controller.abort();
  };
  process.on('SIGINT', interrupt);
  try {
    return await start({ signal: controller.signal, onEvent });
  } finally {
    process.off('SIGINT', interrupt);
    runInFlight.id = runInFlight.stopProgress = undefined;
    progress.stop();
  }
}
