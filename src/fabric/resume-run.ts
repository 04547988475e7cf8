import type { BlobStore } from '../adapters/store/blobs.ts';
import { journalFile, prepareHome } from '../adapters/store/home.ts';
import type { Journal } from '../adapters/store/journal-reader.ts';
import { JournalWriter } from '../adapters/store/journal-writer.ts';
import { withRunLock } from '../adapters/store/locks.ts';
import { readSpec, type RunRecord } from '../adapters/store/run-record.ts';
import { findRunId, hasJournal, readRun } from '../adapters/store/runs.ts';
import { linkWorkflow } from '../adapters/store/workflow-link.ts';
import type { Model } from '../core/contracts/model.ts';
import type { ProgramCode } from '../core/contracts/program.ts';
import { isUnfinished, type RunRequest, type RunResult } from '../core/contracts/run.ts';
import type { FabricSpec } from '../core/contracts/settings.ts';
import { FabricError } from '../core/errors/fabric-error.ts';
import { isList, isObject, own, type Json } from '../core/values/json.ts';
import { placeAnswer, questionFor } from './answers.ts';
import { adopt, checkpointAt, isAhead, withCheckpoint } from './checkpoint.ts';
import { driveRun, versionsOf, workshopOf } from './drive-run.ts';
import { takeBack } from './engine.ts';
import { NO_PROGRAM } from './handlers/program-code.ts';
import { expectArtifacts } from './handlers/restore.ts';
import { checkChangedCode } from './handlers/same-code.ts';
import type { Workshop } from './handlers/workshop.ts';
import { changeIn, findProgram, missingProgram } from './programs/find-program.ts';
import { rehearse } from './programs/rehearse.ts';
import { rememberTurn } from './remember-turn.ts';
import type { ResumeOptions } from './run-options.ts';
import type { Workspace } from './workspace.ts';

/** A stored run whose lock is held. */
interface HeldRun {
  journal: Journal;
  blobs: BlobStore;
  /** The journal as it was when the caller asked. */
  seen: Journal;
  /** Set when `journal` is a bundle's, and so not yet in this home. */
  checkpoint: RunRecord | undefined;
}

interface Prepared {
  program: ProgramCode & { file?: string | undefined };
  workshop: Workshop;
  answers: ReadonlyMap<string, Json>;
  model: Model | undefined;
}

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
    return standingResult(held, options) ? new Map() : (await prepare(workspace, held, options)).answers;
  });
}

async function prepare(workspace: Workspace, held: HeldRun, options: ResumeOptions): Promise<Prepared> {
  const { journal: earlier, blobs, checkpoint } = held;
  const { start, effects } = earlier;
  const spec = checkpoint?.spec ?? readSpec(blobs, start.spec, journalFile(workspace.home, start.run_id));
  const program = await programOf(workspace, held, spec, options);
  const workshop = workshopOf(
    workspace,
    spec,
    checkpoint ? withCheckpoint(blobs, checkpoint) : blobs,
    program,
  );
  expectArtifacts(workshop, effects.values());
  await checkChangedCode(workshop, effects.values());
  const needsRehearsal = program !== NO_PROGRAM || options.answer !== undefined;
  const pending = needsRehearsal ? await rehearse(workshop, earlier) : [];
  const answers = await placeAnswer(workshop, { ...held, pending }, options);
  return { program, workshop, answers, model: modelOf(workspace, spec, start.request, options) };
}

async function goOn(workspace: Workspace, held: HeldRun, options: ResumeOptions): Promise<RunResult> {
  const { journal: earlier, blobs, checkpoint } = held;
  const { start } = earlier;
  const { program, workshop, answers, model } = await prepare(workspace, held, options);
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

async function programOf(
  workspace: Workspace,
  { journal: { start }, checkpoint }: HeldRun,
  spec: FabricSpec,
  options: ResumeOptions,
): Promise<ProgramCode & { file?: string | undefined }> {
  const { program: given, tools, validators, evals } = options;
  const { target } = start.request;
  if (target.kind !== 'tree' || (!target.code && given === undefined)) return NO_PROGRAM;
  const ownRunId = checkpoint && !hasJournal(workspace.home, start.run_id) ? undefined : start.run_id;
  const namesCode = (given ?? tools ?? validators ?? evals) !== undefined;
  const kept = !namesCode && ownRunId !== undefined && workspace.unfinished.get(ownRunId);
  if (kept) return kept;
  if (target.origin && given === undefined) {
    const { storedCode } = await import('./documents/stored-code.ts');
    return storedCode(workspace, { target, origin: target.origin, spec, ownRunId }, options);
  }
  const found = await findProgram(workspace, { target, given, ownRunId });
  if (!found) throw FabricError.of('usage', missingProgram(target));
  const { program, file } = found;
  const msg = changeIn(target, program);
  if (msg === undefined) return { functions: program.functions, tools: program.tools, file };
  const hint =
    'Resume with the workflow as it was when the run started (--workflow FILE), or start a new run.';
  throw FabricError.of('usage', { type: 'code_changed', msg, hint });
}

function modelOf(
  workspace: Workspace,
  spec: FabricSpec,
  request: RunRequest,
  options: ResumeOptions,
): Model | undefined {
  const model = options.model ?? workspace.modelFor(spec.llm);
  if (!model && mayCallModel(spec, request)) {
    throw FabricError.of('usage', {
      type: 'no_llm_backend',
      msg: 'This run started with a model, and none is configured now.',
      hint: 'Set HEDDLE_BASE_URL as it was when the run started.',
    });
  }
  return model;
}

function mayCallModel({ skills }: FabricSpec, { has_model: hasModel, target }: RunRequest): boolean {
  const isCode = (name: unknown): boolean => own(skills, String(name))?.runtime === 'code';
  const usesModel = (part: unknown): boolean => {
    if (!isObject(part)) return isList(part) && part.some(usesModel);
    if (part.kind === 'model' || part.kind === 'agent') return true;
    return (part.kind === 'step' && !isCode(part.component)) || Object.values(part).some(usesModel);
  };
  if (target.kind === 'tree') return hasModel && usesModel(target.tree);
  return hasModel && !(target.kind === 'skill' && isCode(target.name));
}

function unknownRun(ref: string, home: string): FabricError {
  return FabricError.of('usage', {
    type: 'unknown_run',
    msg: `There is no run ${ref === 'last' ? 'yet' : JSON.stringify(ref)} in ${home}.`,
    hint: 'Give a bundle, or an id, its start, or "last" in the folder or the HEDDLE_HOME where the run was made.',
  });
}
