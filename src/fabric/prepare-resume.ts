import type { BlobStore } from '../adapters/store/blobs.ts';
import { journalFile } from '../adapters/store/home.ts';
import type { Journal } from '../adapters/store/journal-reader.ts';
import { readSpec, type RunRecord } from '../adapters/store/run-record.ts';
import { hasJournal } from '../adapters/store/runs.ts';
import type { Model } from '../core/contracts/model.ts';
import type { ProgramCode } from '../core/contracts/program.ts';
import type { RunRequest } from '../core/contracts/run.ts';
import type { FabricSpec } from '../core/contracts/settings.ts';
import { FabricError } from '../core/errors/fabric-error.ts';
import { isList, isObject, own, type Json } from '../core/values/json.ts';
import { placeAnswer } from './answers.ts';
import { withCheckpoint } from './checkpoint.ts';
import { workshopOf } from './drive-run.ts';
import { NO_PROGRAM } from './handlers/program-code.ts';
import { expectArtifacts } from './handlers/restore.ts';
import { checkChangedCode } from './handlers/same-code.ts';
import type { Workshop } from './handlers/workshop.ts';
import { changeIn, findProgram, missingProgram } from './programs/find-program.ts';
import { rehearse } from './programs/rehearse.ts';
import type { ResumeOptions } from './run-options.ts';
import type { Workspace } from './workspace.ts';

/** A stored run whose lock is held. */
export interface HeldRun {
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

/** Gathers the code, the answers and the model that a stored run needs to go on, or refuses. */
export async function prepareResume(
  workspace: Workspace,
  held: HeldRun,
  options: ResumeOptions,
): Promise<Prepared> {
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
