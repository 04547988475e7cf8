import { HEDDLE_VERSION } from '../../adapters/code/installation.ts';
import { versionKey } from '../../adapters/specs/packs.ts';
import { conduct } from '../../core/agents/conduct.ts';
import type { RunOutcome } from '../../core/contracts/run.ts';
import type { Limits } from '../../core/contracts/settings.ts';
import { FabricError } from '../../core/errors/fabric-error.ts';
import type { EffectKind } from '../../core/runtime/effects.ts';
import { firstDifference, mapValues, own } from '../../core/values/json.ts';
import type { Host } from '../../fabric/programs/find-program.ts';
import type { Workspace } from '../../fabric/workspace.ts';
import { citedRuns } from '../record/earlier.ts';
import type { RunRecord } from '../record/open.ts';
import { emptyWorkshop } from '../record/workshop.ts';
import { CheckingPort } from './checking-port.ts';
import { Comparer } from './comparer.ts';
import { failedWith, problemOf } from './finding.ts';
import { checkBlobs, finalOutcome } from './integrity.ts';
import { meteredRun } from './metered-run.ts';
import { checkPins } from './pins.ts';
import { codeFor, type Named } from './program.ts';
import type { Replay } from './replay.ts';
import { checkSkills } from './skills.ts';
import { substanceOfRun } from './substance.ts';
import { checkCarriedPaths, checkTurn } from './turns.ts';
import type { Tally, Verification, VerifyOptions } from './verification.ts';

/** Whoever checks a run: their fabric, and by default this version of Heddle. */
export type Auditor = Host & Pick<Workspace, 'specs' | 'code'> & { version?: string };

/** Rejects only for wrong options. Whatever is wrong with the record is in the result. */
export async function verifyRecord(
  record: RunRecord,
  auditor: Auditor,
  options: VerifyOptions = {},
): Promise<Verification> {
  const notes = new Map<string, string[]>();
  try {
    await checkPins(record, options, auditor.cwd);
    const outcome = await checkRun(record, auditor, { program: options.program, isBinding: true }, notes);
    return {
      run_id: record.id,
      head: record.journal.head,
      ok: true,
      status: 'verified',
      problem: null,
      notes: [...notes].flatMap(([id, texts]) =>
        texts.map((text) => (id === record.id ? text : inRun(id, text))),
      ),
      checked: tally(record, outcome, notes.size - 1),
    };
  } catch (error) {
    if (FabricError.is(error) && error.category === 'usage') throw error;
    return failedWith(error, record);
  }
}

/** Checks a run and those that it cites. `notes` gets an entry for each run that has passed. */
async function checkRun(
  record: RunRecord,
  auditor: Auditor,
  named: Named,
  notes: Map<string, string[]>,
): Promise<RunOutcome> {
  const blobs = checkBlobs(record);
  const recorded = finalOutcome(record);
  const turns = record.journal.start.request.conversation?.turns ?? [];
  checkCarriedPaths(turns);

  const replay = await replayOf({ ...record, blobs }, auditor, named);
  const { compare } = replay;
  const fresh = await conductAgain(replay);
  checkSkills(replay, fresh.steps);
  compareOutcomes(compare, recorded, fresh);

  for (const { turn, run } of citedRuns(record)) {
    if (!notes.has(run.id))
      await checkRun(run, auditor, { ...named, isBinding: false }, notes).catch((error) =>
        rethrowIn(run.id, error),
      );
    checkTurn(compare, turns.indexOf(turn), turn, run, finalOutcome(run));
  }
  notes.set(record.id, compare.notes);
  return fresh;
}

function compareOutcomes(compare: Comparer, recorded: RunOutcome, fresh: RunOutcome): void {
  if (!firstDifference(recorded, fresh)) return;
  compare.same(['outcome'], substanceOfRun(recorded), substanceOfRun(fresh));
  compare.worded('its method lines', ['outcome', 'method'], recorded.method, fresh.method);
  compare.worded('its warnings', ['outcome', 'warnings'], recorded.warnings, fresh.warnings);
  compare.worded('its other wording', ['outcome'], withoutProse(recorded), withoutProse(fresh));
}

async function conductAgain(replay: Replay): Promise<RunOutcome> {
  const port = new CheckingPort(replay);
  let outcome: RunOutcome;
  try {
    outcome = await conduct(meteredRun(replay.record, port));
  } catch (error) {
    throw port.firstFailure() ?? FabricError.of('journal', problemOf(error));
  }
  const swallowed = port.firstFailure();
  if (swallowed) throw swallowed;
  port.checkAllWereAsked();
  return outcome;
}

async function replayOf(record: RunRecord, auditor: Auditor, named: Named): Promise<Replay> {
  const { specs, code } = auditor;
  // A record may not grant itself more of this machine than the auditor's own fabric allows.
  const limits = mapValues({ ...specs.spec.limits }, (limit, name) =>
    Math.min(limit, own({ ...record.spec.limits }, name) ?? limit),
  ) as unknown as Limits;
  const compare = new Comparer(otherRelease(record, auditor));
  const { program, change } = await codeFor(record, auditor, named, compare);
  return {
    record,
    workshop: { ...emptyWorkshop(record, code), program, spec: { ...record.spec, limits } },
    installed: specs,
    compare,
    programChange: change,
  };
}

/** The release of Heddle or of a pack that worked on the run, if another is installed. */
function otherRelease(
  { journal }: RunRecord,
  { specs, version = HEDDLE_VERSION }: Auditor,
): string | undefined {
  for (const entry of journal.entries) {
    if (entry.type !== 'start' && entry.type !== 'resume') continue;
    const { heddle, packs } = entry.versions;
    if (heddle !== version) return `heddle@${heddle}`;
    for (const pack of specs.packs) {
      const recorded = own(packs, versionKey(pack, specs.packs));
      if (!pack.builtIn && recorded && recorded !== pack.version) return `${pack.package}@${recorded}`;
    }
  }
  return undefined;
}

function withoutProse({ method, warnings, ...rest }: RunOutcome): object {
  return rest;
}

function inRun(id: string, text: string): string {
  return `In the earlier run ${id}: ${text}`;
}

function rethrowIn(id: string, error: unknown): never {
  const problem = problemOf(error);
  throw FabricError.of('journal', { ...problem, msg: inRun(id, problem.msg) });
}

function tally({ journal }: RunRecord, outcome: RunOutcome, earlierRuns: number): Tally {
  const done = [...journal.effects.values()].filter((entry) => 'value' in entry.outcome);
  const count = (...kinds: EffectKind[]): number => done.filter(({ kind }) => kinds.includes(kind)).length;
  return {
    inputs: count('load'),
    steps: count('compute'),
    functions: count('evaluate'),
    claims: outcome.answer.claims.length,
    earlier_runs: earlierRuns,
    model_calls: count('model', 'embed'),
    outside_calls: count('read', 'function', 'recall', 'search', 'remember'),
    tool_calls: count('tool'),
    answers: count('answer'),
  };
}
