import type { RunRequest } from '../../../core/contracts/run.ts';
import { valueAt } from '../../../core/values/json.ts';
import type { RunRecord } from '../../record/open.ts';
import { payloadOf } from '../../trace/shapes.ts';
import type { Report, RunSummary } from '../model.ts';
import { activityOf } from './activity.ts';
import { assumptionsOf } from './assumptions.ts';
import { claimsOf } from './claims.ts';
import { layOut } from './layout.ts';
import { outlineOf } from './outline.ts';
import { scopesOf } from './scope.ts';
import { chartsOf, inputsOf, stepsOf } from './steps.ts';

/** Reads a record into what its report shows. It runs no pack's code. */
export function gatherReport(record: RunRecord): Report {
  const scopes = scopesOf(record);
  const [own] = scopes;
  const { answer, errors, warnings, usage, pending = [] } = own.findings;
  const outlines = scopes.map(outlineOf);
  return {
    run: summaryOf(record),
    answer: { text: answer.text, claims: claimsOf(answer.claims, scopes) },
    pending,
    payload: payloadOf(record),
    errors,
    warnings,
    assumptions: assumptionsOf(own.findings),
    charts: chartsOf(own),
    graph: layOut({
      nodes: outlines.flatMap(({ nodes }) => nodes),
      groups: outlines.flatMap(({ groups }) => groups),
      edges: outlines.flatMap(({ edges }) => edges),
    }),
    inputs: scopes.flatMap(inputsOf),
    steps: scopes.flatMap((scope) => stepsOf(scope, answer.claims)),
    ...activityOf(own),
    usage,
  };
}

function summaryOf({ id, bundle, journal, outcome }: RunRecord): RunSummary {
  const { request, started_at: startedAt, versions } = journal.start;
  const packs = Object.entries(versions.packs).flatMap(([name, version]) =>
    version && version !== versions.heddle ? `${name} ${version}` : [],
  );
  const lastMoment = [...journal.effects.values()].reduce((last, { at, ms }) => Math.max(last, at + ms), 0);
  return {
    id,
    ...(bundle !== undefined && { bundle }),
    head: journal.head,
    title: request.question || titleOf(request),
    status: outcome?.status ?? 'unfinished',
    startedAt,
    asOf: request.as_of,
    ms: Math.max(journal.end?.at ?? 0, lastMoment),
    versions: [`Heddle ${versions.heddle}`, `Node ${versions.node}`, ...packs],
  };
}

function titleOf({ target, inputs }: RunRequest): string {
  const objective = target.kind === 'plan' && valueAt(target.plan, ['objective']);
  if (typeof objective === 'string' && objective) return objective;
  const subject = ('name' in target && target.name) || 'A plan';
  return inputs.length > 0
    ? `${subject} on ${inputs.map(({ name, file }) => file ?? name).join(', ')}`
    : subject;
}
