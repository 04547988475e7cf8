import { journalFile, prepareHome } from '../adapters/store/home.ts';
import { JournalWriter } from '../adapters/store/journal-writer.ts';
import { withRunLock } from '../adapters/store/locks.ts';
import { findRunId, readRun } from '../adapters/store/runs.ts';
import { linkWorkflow } from '../adapters/store/workflow-link.ts';
import { isUnfinished, type RunResult } from '../core/contracts/run.ts';
import { FabricError } from '../core/errors/fabric-error.ts';
import type { Json } from '../core/values/json.ts';
import { questionFor } from './answers.ts';
import { adopt, checkpointAt, isAhead } from './checkpoint.ts';
import { driveRun, versionsOf } from './drive-run.ts';
import { takeBack } from './engine.ts';
import { NO_PROGRAM } from './handlers/program-code.ts';
import { prepareResume, type HeldRun } from './prepare-resume.ts';
import { rememberTurn } from './remember-turn.ts';
import type { ResumeOptions } from './run-options.ts';
import type { Workspace } from './workspace.ts';

/** Goes on with a stored run. Whatever would refuse it does so before its journal is touched. */
export async function resumeRun(
  workspace: Workspace,
  ref: string,
  options: ResumeOptions,
): Promise<RunResult> {
  const { home } = workspace;
  if (options.question !== undefined && options.answer === undefined) {
    const msg = 'A question is named, but there is no answer for it.';
    throw FabricError.of('usage', { loc: ['answer'], type: 'missing', msg });
  }
  const bundled = await checkpointAt(workspace, ref);
  const runId = bundled?.id ?? findRunId(home, ref);
  if (runId === undefined) throw unknownRun(ref, home);
  // Read first, since a turn that is still with an engine may settle the question that the answer is for.
  const seen = bundled?.journal ?? (options.answer === undefined ? undefined : readRun(home, runId));
  const seenOut = await takeBack(workspace, runId, options);
  if (seenOut?.status === 'cancelled') return seenOut;
  prepareHome(home);
  return withRunLock(home, runId, async (blobs) => {
    const checkpoint = bundled && isAhead(home, bundled) ? bundled : undefined;
    const journal = checkpoint?.journal ?? readRun(home, runId);
    const held = { journal, blobs, seen: seen ?? journal, checkpoint };
    const standing = standingResult(held, options);
    const result = standing ?? (await goOn(workspace, held, options));
    // Even for a finished run, whose process may not have lived to do this.
    if (!(standing && checkpoint)) rememberTurn(home, journal.start.request, result);
    return result;
  });
}

/** The recorded result, if there is nothing to add to it. */
function standingResult(held: HeldRun, options: ResumeOptions): RunResult | undefined {
  const { start, head, end } = held.journal;
  if (!end || end.outcome.status === 'cancelled') return undefined;
  const movesOn = options.answer !== undefined || options.signal?.aborted;
  if (end.outcome.status === 'paused' && movesOn) return undefined;
  // With no question open, this refuses any answer.
  if (options.answer !== undefined) questionFor({ ...held, pending: [] }, options.question);
  return { run_id: start.run_id, head, ...end.outcome };
}

/** Refuses what resuming a stored run would refuse, and records nothing. Gives the answer by its question's path. */
export async function checkResume(
  workspace: Workspace,
  runId: string,
  options: ResumeOptions,
): Promise<ReadonlyMap<string, Json>> {
  return withRunLock(workspace.home, runId, async (blobs) => {
    const journal = readRun(workspace.home, runId);
    const held = { journal, blobs, seen: journal, checkpoint: undefined };
    return standingResult(held, options)
      ? new Map()
      : (await prepareResume(workspace, held, options)).answers;
  });
}

async function goOn(workspace: Workspace, held: HeldRun, options: ResumeOptions): Promise<RunResult> {
  const { journal: earlier, blobs, checkpoint } = held;
  const { start } = earlier;
  const { program, workshop, answers, model } = await prepareResume(workspace, held, options);
  if (checkpoint) adopt(workspace.home, blobs, checkpoint);
  if (program.file) linkWorkflow(workspace, start.run_id, program.file);
  const journal = new JournalWriter(journalFile(workspace.home, start.run_id), blobs, earlier);
  journal.append({ type: 'resume', resumed_at: new Date().toISOString(), versions: versionsOf(workspace) });
  const run = { start, workshop, journal, blobs, earlier, answers };
  const result = await driveRun(workspace, run, { ...options, model });
  if (program !== NO_PROGRAM && isUnfinished(result)) workspace.unfinished.set(start.run_id, program);
  else workspace.unfinished.delete(start.run_id);
  return result;
}

function unknownRun(ref: string, home: string): FabricError {
  return FabricError.of('usage', {
    type: 'unknown_run',
    msg: `There is no run ${ref === 'last' ? 'yet' : JSON.stringify(ref)} in ${home}.`,
    hint: 'Give a bundle, or an id, its start, or "last" in the folder or the HEDDLE_HOME where the run was made.',
  });
}
