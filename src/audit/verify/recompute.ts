import { shortHash } from '../../adapters/store/hash.ts';
import type { EffectEntry } from '../../adapters/store/journal-format.ts';
import type { CodeIdentity } from '../../core/contracts/component.ts';
import { describeError, type ErrorReport, type FabricError } from '../../core/errors/fabric-error.ts';
import { wasInterrupted, type Interrupts, type Outcome, type ValueOf } from '../../core/runtime/effects.ts';
import { firstDifference } from '../../core/values/json.ts';
import { compute } from '../../fabric/handlers/compute.ts';
import { load } from '../../fabric/handlers/load.ts';
import type { PureKind } from '../../fabric/handlers/performers.ts';
import { isThreadFault } from '../../fabric/handlers/thread-faults.ts';
import { outcomeOf } from '../../fabric/handlers/workshop.ts';
import { differenceOf } from './comparer.ts';
import { different, finding } from './finding.ts';
import type { Replay } from './replay.ts';
import { substanceOfEffect } from './substance.ts';

type PureEntry = EffectEntry<Exclude<PureKind, 'evaluate'>>;
type Done = Outcome<ValueOf<PureEntry['kind']>>;

/** Does a pure effect afresh, and holds the record to it. */
export async function recompute(replay: Replay, entry: PureEntry, interrupts: Interrupts): Promise<Done> {
  const { compare } = replay;
  const { path, outcome: recorded } = entry;
  if ('error' in recorded && didNotRun(replay, entry, recorded.error, interrupts)) {
    compare.note(`${path} did not run to its end, so it was not computed again: ${recorded.error.message}`);
    return recorded;
  }
  const fresh = await outcomeOf(() => perform(replay, entry));
  const was = codeOf(recorded);
  const is = codeOf(fresh) ?? (await installedCode(replay, entry, was));
  const found = differenceOf(substanceOfEffect(recorded), substanceOfEffect(fresh));
  const failure = 'error' in fresh ? fresh.error : undefined;
  if (found && (failure?.category === 'spec' || (was && was.package !== is?.package))) {
    throw missingCode(entry, was, failure);
  }

  const change = was && is && describeChange(replay, entry, was, is);
  if (found) {
    const msg =
      failure && 'value' in recorded ? `It finished then, but fails here: ${failure.message}` : found.msg;
    throw different([path, ...found.keys.slice(1)], msg, explain(replay, was, change));
  }
  if ('error' in recorded) return sameFailure(replay, path, recorded.error, failure!);
  compare.worded("steps' notes and warnings", [path], partsOf(recorded), partsOf(fresh), change || undefined);
  if (change) compare.note(`${change} Its results are identical.`);
  return fresh;
}

function perform({ workshop }: Replay, entry: PureEntry): Promise<ValueOf<PureEntry['kind']>> {
  switch (entry.kind) {
    case 'load':
      return load(workshop, entry.request);
    case 'compute':
      return compute(workshop, entry.request, entry.path);
    case 'view':
      return workshop.artifacts.view(entry.request.artifact, entry.request.rows);
  }
}

/** Whether a step failed for a cause outside its code and data, and one that could have applied to it. */
function didNotRun(replay: Replay, entry: PureEntry, error: ErrorReport, interrupts: Interrupts): boolean {
  if (isThreadFault(error)) return true;
  if (entry.kind !== 'compute') return false;
  if (error.category === 'spec') return true;
  if (error.details[0]?.type === 'path_not_allowed') return entry.request.model_written;
  return wasCutShort(replay, error, interrupts);
}

/** Whether a failure is an interruption, and one that could have applied here. */
export function wasCutShort(
  { record }: Replay,
  error: ErrorReport,
  { stops, deadline }: Interrupts,
): boolean {
  if (!wasInterrupted(error)) return false;
  if (error.category === 'budget') return record.spec.budget.max_wall_time_sec !== null;
  return error.category === 'cancelled' ? stops.length > 0 : deadline !== undefined;
}

/** A failure names files of the machine that it happened on, and a crash is worded by the engine. */
export function sameFailure(
  { compare }: Replay,
  path: string,
  recorded: ErrorReport,
  fresh: ErrorReport,
): Done {
  const isCrash = fresh.details[0]?.type === 'code_error';
  const portable = ({ message, details }: ErrorReport): object => ({
    message: isCrash ? '' : message,
    details: details.map(({ loc, type, msg }) => ({ loc, type, msg: isCrash ? '' : msg })),
  });
  compare.worded("steps' errors", [path, 'error'], portable(recorded), portable(fresh));
  return { error: recorded };
}

function codeOf(outcome: Done): CodeIdentity | undefined {
  return ('value' in outcome && 'code' in outcome.value && outcome.value.code) || undefined;
}

function partsOf(outcome: Done): object {
  return 'value' in outcome ? { ...outcome.value, code: null } : outcome;
}

/** The code that failed here, which a failure does not name. */
async function installedCode(
  { workshop: { code } }: Replay,
  entry: PureEntry,
  was: CodeIdentity | undefined,
): Promise<CodeIdentity | undefined> {
  if (entry.kind === 'view') return undefined;
  if (entry.kind === 'compute') {
    return code.component(entry.request.component).then(
      ({ identity }) => identity,
      () => undefined,
    );
  }
  const readers = await Promise.all(Object.values(code.readers).map((reader) => reader.identity()));
  const kin = readers.filter((reader) => reader.package === was?.package);
  return kin.find(({ hash }) => hash === was?.hash) ?? kin[0];
}

function subjectOf(entry: PureEntry): string {
  if (entry.kind === 'load') return `the reader of ${entry.request.file ?? entry.request.name}`;
  return entry.kind === 'compute'
    ? `"${entry.request.component}"`
    : `the type ${entry.request.artifact.type}`;
}

function releaseOf({ package: name, version }: CodeIdentity): string {
  return version === null ? name : `${name}@${version}`;
}

function describeChange({ compare }: Replay, entry: PureEntry, was: CodeIdentity, is: CodeIdentity): string {
  const subject = `The code of ${subjectOf(entry)}`;
  if (was.hash === is.hash) {
    const hasMoved = compare.otherRelease === undefined && firstDifference(was, is);
    return hasMoved ? `${subject} has moved, from ${releaseOf(was)} to ${releaseOf(is)}.` : '';
  }
  const [then, now] = [was, is].map((code) => `${releaseOf(code)} (${shortHash(code.hash)})`);
  return `${subject} has changed, from ${then} to ${now}.`;
}

function explain(
  { record, workshop }: Replay,
  was: CodeIdentity | undefined,
  change = '',
): string | undefined {
  if (was && change) return `${change} Verify with the code that made the run.`;
  const [limit] = firstDifference(record.spec.limits, workshop.spec.limits) ?? [];
  if (limit !== undefined) return `The run had a higher limits.${limit}. If you trust it, raise yours.`;
  return was && 'The code is the same, so the record was altered, or the code is not deterministic.';
}

function missingCode(entry: PureEntry, was?: CodeIdentity, failure?: ErrorReport): FabricError {
  const isBroken = failure?.category === 'spec' && failure.details[0]?.type !== 'unknown_component';
  return finding(
    'missing_code',
    [entry.path],
    `The code of ${subjectOf(entry)} is not installed here.${isBroken ? ` ${describeError(failure)}` : ''}`,
    was?.version
      ? `If you trust it, install ${releaseOf(was)} and add it to your fabric.`
      : `Get ${was ? `the folder "${was.package}"` : 'it'} from the run's author, and name its fabric with --fabric.`,
  );
}
