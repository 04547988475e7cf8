import type { Claim } from '../../../core/contracts/answer.ts';
import type { Provenance, StepRecord } from '../../../core/contracts/run.ts';
import { FabricError } from '../../../core/errors/fabric-error.ts';
import { Lineage, lineageOf } from '../../../core/runtime/lineage.ts';
import { EARLIER_RUN } from '../../../fabric/conversation.ts';
import type { RunRecord } from '../../record/open.ts';
import { findingsOf, type Findings } from './unfinished.ts';

/** One run's part in a report: all of the run reported on, or the cited part of an earlier one. */
export interface Scope {
  record: RunRecord;
  findings: Findings;
  earlierRun: string | null;
  /** Starts the path of each claim that this run computed. */
  prefix: string;
  steps: StepRecord[];
  lineage: Lineage;
  /** The element id of each input, by its name. */
  inputIds: Map<string, string>;
  /** The element id of each step and agent, by its path. */
  ids: Map<string, string>;
}

export function scopesOf(record: RunRecord): [Scope, ...Scope[]] {
  const findings = findingsOf(record);
  const earlier = (record.journal.start.request.conversation?.turns ?? []).flatMap(({ run_id }, index) =>
    earlierScope(record, run_id, findings.answer.claims, `q${index + 1}-`),
  );
  const names = record.journal.start.request.inputs.map(({ name }) => name);
  const { steps, agents } = findings;
  const paths = [...steps, ...agents].map(({ path }) => path);
  const ids = { inputIds: numbered(names, 'input-'), ids: numbered(paths, 'step-') };
  return [
    { record, findings, earlierRun: null, prefix: '', steps, lineage: new Lineage(steps), ...ids },
    ...earlier,
  ];
}

function earlierScope(later: RunRecord, earlierRun: string, claims: Claim[], stem: string): Scope[] {
  const prefix = `${EARLIER_RUN}${earlierRun}/`;
  const cited = claims.flatMap(({ path }) => (path?.startsWith(prefix) ? path.slice(prefix.length) : []));
  const record = cited.length > 0 ? openEarlier(later, earlierRun) : undefined;
  if (!record) return [];
  const findings = findingsOf(record);
  const steps = lineageOf(findings.steps, cited);
  const names = sourcesOf(steps).flatMap((from) => ('input' in from ? from.input : []));
  const paths = steps.map(({ path }) => path);
  const ids = { inputIds: numbered(names, `${stem}input-`), ids: numbered(paths, `${stem}step-`) };
  return [{ record, findings, earlierRun, prefix, steps, lineage: new Lineage(steps), ...ids }];
}

/** An earlier run may have been pruned. Its claims then say that their steps are not in the record. */
function openEarlier(record: RunRecord, runId: string): RunRecord | undefined {
  try {
    return record.earlier(runId);
  } catch (error) {
    if (FabricError.is(error)) return undefined;
    throw error;
  }
}

function numbered(keys: readonly string[], stem: string): Map<string, string> {
  return new Map([...new Set(keys)].map((key, index) => [key, `${stem}${index + 1}`]));
}

export function sourcesOf(steps: readonly StepRecord[]): Provenance[] {
  return steps.flatMap(({ inputs }) => Object.values(inputs).map(({ from }) => from));
}

/** The path within this scope of the step that made a claim. */
export function pathIn({ prefix, ids, lineage }: Scope, { path }: Claim): string | undefined {
  const local = path?.startsWith(prefix) ? path.slice(prefix.length) : undefined;
  return local !== undefined && (ids.has(local) || lineage.inside(local).length > 0) ? local : undefined;
}
