import { CommanderError } from 'commander';
import type { RunOutcome } from '../core/contracts/run.ts';
import { describeError, FabricError, messageOf, type ErrorReport } from '../core/errors/fabric-error.ts';
import { failedOutcome } from '../fabric/failed-outcome.ts';
import { usageError } from './arguments/usage-error.ts';
import { EXIT_STATUS } from './exit-status.ts';
import { printError, printJson } from './output/streams.ts';
import { printable, styleOf } from './output/style.ts';

/** Prints an error that left no run's result to show, and returns the exit status. */
export function reportFailure(error: unknown, asJson: boolean, runId?: string): number {
  if (error instanceof CommanderError && error.exitCode === 0) return EXIT_STATUS.ok;
  const report = explain(error).toJSON();
  if (asJson) printJson({ ...resultOfNoRun(report), run_id: runId ?? null });
  const showedHelp = error instanceof CommanderError && error.code === 'commander.help';
  if (!showedHelp) printError(`${styleOf(process.stderr).red('Error:')} ${printable(describeError(report))}`);
  if (process.env.HEDDLE_DEBUG === '1' && error instanceof Error) printError(printable(error.stack ?? ''));
  return report.category === 'usage' || report.category === 'spec' ? EXIT_STATUS.usage : EXIT_STATUS.failed;
}

function explain(error: unknown): FabricError {
  if (FabricError.is(error)) return error;
  if (error instanceof CommanderError) return fromCommander(error);
  return FabricError.of('execution', {
    type: 'internal_error',
    msg: `This is a bug in Heddle or in a pack: ${messageOf(error)}`,
    hint: '(Set HEDDLE_DEBUG=1 to see where, and please report it.)',
  });
}

function fromCommander({ code, message }: CommanderError): FabricError {
  const seeHelp = 'See "heddle --help".';
  if (code === 'commander.help') return usageError('bad_usage', 'No command was given.', seeHelp);
  const [problem = '', nearName] = message.replace(/^error: /, '').split('\n');
  const sentence = `${problem.charAt(0).toUpperCase()}${problem.slice(1).replace(/\.$/, '')}.`;
  return usageError('bad_usage', sentence, nearName?.replace(/^\((.*)\)$/, '$1') ?? seeHelp);
}

function resultOfNoRun(error: ErrorReport): RunOutcome & { run_id: null; head: null } {
  return { run_id: null, head: null, ...failedOutcome(error) };
}
