import { isProgram, stopIfLoading } from '../adapters/code/load-workflows.ts';
import type { Plan } from '../core/contracts/plan.ts';
import type { Program } from '../core/contracts/program.ts';
import type { ProgramResult, RunResult } from '../core/contracts/run.ts';
import { FabricError } from '../core/errors/fabric-error.ts';
import {
  ASK_OPTIONS,
  checkOptions,
  DOCUMENT_OPTIONS,
  FABRIC_OPTIONS,
  RESUME_OPTIONS,
  RUN_OPTIONS,
} from './check-options.ts';
import { findDocument } from './documents/document-ref.ts';
import type { DocumentOptions } from './documents/open-document.ts';
import { isModuleRef, openProgram } from './programs/open-program.ts';
import { startProgram, type ProgramOptions } from './programs/start-program.ts';
import { resumeRun } from './resume-run.ts';
import type { ResumeOptions, RunOptions } from './run-options.ts';
import { startRun } from './start-run.ts';
import { rootTarget, targetOf } from './targets.ts';
import { openWorkspace, type FabricOptions, type Workspace } from './workspace.ts';

export type { Input } from './inputs.ts';
export type { RunOptions } from './run-options.ts';

type Target = string | Plan | Program;

/**
 * A run that starts always ends in a result, whose `status` and `errors` say how it went. A method
 * rejects only when no run can start, or when its journal cannot be written.
 */
export interface Fabric {
  /** Runs the root agent. */
  ask(question: string, options?: RunOptions): Promise<RunResult>;
  /** Runs a workflow. */
  run<Payload, Output>(
    program: Program<Payload, Output>,
    options?: Omit<ProgramOptions, 'payload'> & { payload?: NoInfer<Payload> },
  ): Promise<ProgramResult<Output>>;
  /**
   * Runs a skill or an agent by name, a plan or its JSON file, a module's workflow as `FILE[#export]`,
   * or a PromptPack or an org-chart as `FILE[#name]`.
   */
  run(target: string | Plan, options?: ProgramOptions & DocumentOptions): Promise<RunResult>;
  /**
   * Goes on with a paused, cancelled or crashed run: an id, its start, `last`, or a bundle's path.
   * A finished run gives its result, and so does a paused one that is given no answer.
   */
  resume(run: string, options?: ResumeOptions): Promise<RunResult>;
}

export async function loadFabric(options: FabricOptions = {}): Promise<Fabric> {
  checkOptions('loadFabric', FABRIC_OPTIONS, options);
  return fabricOf(await openWorkspace(options));
}

export function fabricOf(workspace: Workspace): Fabric {
  return {
    ask: (question, options = {}) => stopIfLoading(undefined) ?? ask(workspace, question, options),
    run: ((target: Target, options: ProgramOptions = {}) =>
      stopIfLoading(target) ?? run(workspace, target, options)) as Fabric['run'],
    resume: (ref, options = {}) => stopIfLoading(options?.program) ?? resume(workspace, ref, options),
  };
}

async function ask(workspace: Workspace, question: string, options: RunOptions): Promise<RunResult> {
  checkOptions('ask', ASK_OPTIONS, options);
  refuseOwnModel(workspace, options);
  if (typeof question !== 'string' || !question.trim()) {
    throw FabricError.of('usage', { loc: ['question'], type: 'missing', msg: 'There is no question.' });
  }
  return startRun(workspace, rootTarget(workspace), question, options);
}

async function resume(workspace: Workspace, ref: string, options: ResumeOptions): Promise<RunResult> {
  checkOptions('resume', RESUME_OPTIONS, options);
  refuseOwnModel(workspace, options);
  return resumeRun(workspace, ref, options);
}

/** An object cannot be sent to a worker, which would call another model in its place. */
function refuseOwnModel({ engine }: Workspace, { model }: Pick<RunOptions, 'model'>): void {
  if (!engine || !model) return;
  const msg = 'On an engine, a run calls the model of its workers.';
  throw FabricError.of('usage', {
    loc: ['model'],
    type: 'extra_forbidden',
    msg,
    hint: 'Give it to startWorker.',
  });
}

async function run(
  workspace: Workspace,
  target: Target,
  options: ProgramOptions & DocumentOptions,
): Promise<RunResult> {
  const chosen = typeof target === 'string' ? await findDocument(workspace, target) : undefined;
  checkOptions('run', { ...RUN_OPTIONS, ...(chosen && DOCUMENT_OPTIONS) }, options);
  refuseOwnModel(workspace, options);
  if (chosen || (isProgram(target) && target.origin)) {
    const { openDocument, startDocument } = await import('./documents/start-document.ts');
    const opened = chosen ? await openDocument(workspace, chosen, options) : { program: target as Program };
    return startDocument(workspace, opened, options);
  }
  if (isProgram(target) || (typeof target === 'string' && isModuleRef(target))) {
    return startProgram(workspace, await openProgram(workspace, target), options);
  }
  if (
    typeof target === 'object' &&
    target !== null &&
    'build' in target &&
    typeof target.build === 'function'
  ) {
    const msg = 'This workflow has not been built.';
    throw FabricError.of('usage', { type: 'unknown_workflow', msg, hint: 'End it with .build().' });
  }
  const { params = {}, instruction = '', payload } = options;
  const found = await targetOf(workspace, target, params);
  if (payload !== undefined) {
    const msg = 'Only a workflow takes a payload.';
    throw FabricError.of('usage', { loc: ['payload'], type: 'extra_forbidden', msg });
  }
  return startRun(workspace, found, instruction, options);
}
