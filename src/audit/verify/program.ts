import { shortHash } from '../../adapters/store/hash.ts';
import { journalFile } from '../../adapters/store/home.ts';
import type { EffectEntry } from '../../adapters/store/journal-format.ts';
import type { Program, ProgramCode } from '../../core/contracts/program.ts';
import { describeError, FabricError } from '../../core/errors/fabric-error.ts';
import type { Interrupts, StateView } from '../../core/runtime/effects.ts';
import { misfitsOf } from '../../fabric/answers.ts';
import { evaluateFunction, IMPURE_HINT, NO_PROGRAM } from '../../fabric/handlers/program-code.ts';
import { isThreadFault } from '../../fabric/handlers/thread-faults.ts';
import { outcomeOf } from '../../fabric/handlers/workshop.ts';
import {
  changeIn,
  describeWorkflow,
  findProgram,
  missingProgram,
  type Host,
} from '../../fabric/programs/find-program.ts';
import { formatNamed } from '../../formats/known-formats.ts';
import { effectsOf } from '../record/effects.ts';
import type { RunRecord } from '../record/open.ts';
import type { Comparer } from './comparer.ts';
import { different, finding } from './finding.ts';
import { sameFailure, wasCutShort } from './recompute.ts';
import type { Replay } from './replay.ts';

/** The workflow that the auditor names. It is binding on the run itself, and a last resort for those that it cites. */
export interface Named {
  program: Program | string | undefined;
  isBinding: boolean;
}

export interface AuditedCode {
  program: ProgramCode;
  /** Says so if the module is not the one that made the run. */
  change?: string | undefined;
}

/** The auditor's own copy of a run's functions. Nothing is loaded for a run that called none, unless it is named. */
export async function codeFor(
  record: RunRecord,
  host: Host,
  named: Named,
  compare: Comparer,
): Promise<AuditedCode> {
  const { target } = record.journal.start.request;
  const given = named.isBinding ? named.program : undefined;
  const isNeeded = given !== undefined || effectsOf(record, 'evaluate').length > 0;
  if (target.kind !== 'tree' || !isNeeded) return { program: NO_PROGRAM };
  if (target.origin && given === undefined)
    return { program: { functions: (await formatNamed(target.origin.format)).functions, tools: {} } };

  const ownRunId = record.file === journalFile(host.home, record.id) ? record.id : undefined;
  const found =
    (await findProgram(host, { target, given, ownRunId }).catch((error) => unloadable(error, given))) ??
    (await findProgram(host, { target, given: named.program }));
  if (!found) throw FabricError.of('journal', missingProgram(target));
  const difference = changeIn(target, found.program);
  if (difference)
    throw different(['request', 'target'], difference, 'Verify with the code that made the run.');

  const [was, is] = [target.source?.hash, found.source?.hash];
  const change =
    was && is && was !== is
      ? `The code of ${describeWorkflow(target)} has changed, from ${shortHash(was)} to ${shortHash(is)}.`
      : undefined;
  if (change) compare.note(`${change} Its functions give identical results.`);
  return { program: { functions: found.program.functions, tools: {} }, change };
}

/** A wrong name is the auditor's slip, but code that has gone missing or broken is a finding. */
function unloadable(error: unknown, given: Named['program']): never {
  if (!FabricError.is(error) || (given !== undefined && error.category === 'usage')) throw error;
  const hint = 'Name the module that made the run with --workflow FILE.';
  throw finding('missing_code', [], `The workflow cannot be loaded. ${describeError(error.toJSON())}`, hint);
}

/** Calls a function again, and holds the record to its value and to what it read. */
export async function reevaluate(
  replay: Replay,
  { path, request, outcome }: EffectEntry<'evaluate'>,
  state: StateView,
  interrupts: Interrupts,
): Promise<void> {
  const { workshop, compare, programChange } = replay;
  if (
    'error' in outcome &&
    (isThreadFault(outcome.error) || wasCutShort(replay, outcome.error, interrupts))
  ) {
    return compare.note(
      `${path} did not run to its end, so it was not called again: ${outcome.error.message}`,
    );
  }
  const fresh = await outcomeOf(() => evaluateFunction(workshop, request, state));
  const hint = programChange
    ? `${programChange} Verify with the code that made the run.`
    : `The record was altered, or the function "${request.call}" is not pure. ${IMPURE_HINT}`;
  if ('value' in fresh) {
    if ('error' in outcome) throw different([path], 'It failed then, but gives a value here.', hint);
    return compare.same([path], outcome.value, fresh.value, hint);
  }
  if ('value' in outcome)
    throw different([path], `It gave a value then, but fails here: ${fresh.error.message}`, hint);
  compare.same([path, 'error', 'category'], outcome.error.category, fresh.error.category, hint);
  sameFailure(replay, path, outcome.error, fresh.error);
}

/** An answer cannot be had again, but a run accepts only one that fits. */
export function recheckAnswer({ path, request, outcome }: EffectEntry<'answer'>): void {
  const [problem] = 'value' in outcome ? misfitsOf(request, outcome.value) : [];
  if (problem) throw different([path], `The recorded answer does not fit its question: ${problem.msg}`);
}
