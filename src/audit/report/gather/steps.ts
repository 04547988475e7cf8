import { shortHash } from '../../../adapters/store/hash.ts';
import type { EffectEntry } from '../../../adapters/store/journal-format.ts';
import { isRecalled, skillOf } from '../../../core/agents/step-lines.ts';
import type { Claim } from '../../../core/contracts/answer.ts';
import type { View } from '../../../core/contracts/artifact.ts';
import type { StepRecord } from '../../../core/contracts/run.ts';
import { count } from '../../../core/grounding/count.ts';
import { formatValue } from '../../../core/grounding/formats.ts';
import { plainPath } from '../../../core/runtime/paths.ts';
import { rowCounts } from '../../../core/runtime/step-facts.ts';
import { groupBy } from '../../../core/values/group-by.ts';
import { effectsOf } from '../../record/effects.ts';
import { ancestorsOf, frameOf } from '../../record/paths.ts';
import type { Chart, ReportInput, ReportStep, ResultTable } from '../model.ts';
import { pathIn, type Scope } from './scope.ts';
import { tableOfView, tablesOf, type Citations } from './tables.ts';

type Views = ReadonlyMap<string, View>;

export function inputsOf({ record, findings, inputIds, earlierRun }: Scope): ReportInput[] {
  return record.journal.start.request.inputs.flatMap(({ name, file, hash, bytes, options }) => {
    const id = inputIds.get(name);
    const read = findings.inputs.find((input) => input.name === name);
    const unread = { name, file, hash, type: null, settings: options, notes: [] };
    return id ? { ...(read ?? unread), id, bytes, earlierRun } : [];
  });
}

export function stepsOf(scope: Scope, claims: readonly Claim[]): ReportStep[] {
  const { record, ids, earlierRun } = scope;
  const views = viewsOf(scope);
  // A step that was tried again is described by its last attempt.
  const computed = new Map(effectsOf(record, 'compute').map((effect) => [frameOf(effect), effect]));
  const called = new Map(effectsOf(record, 'tool').map((effect) => [frameOf(effect), effect]));
  const citations = groupBy(
    claims.map((claim, index) => ({ index, at: claim.at ?? [], path: pathIn(scope, claim) })),
    ({ path }) => path,
  );
  const agents = new Set(scope.findings.agents.map(({ path }) => path));
  return scope.steps.map((step) => {
    const { path, status, params } = step;
    const effect = computed.get(path);
    const skill = skillOf(record.spec.skills, step);
    const cited = citations.get(path) ?? [];
    // A pipeline's result only repeats those of its steps.
    const isRepeat = skill?.runtime === 'pipeline' && cited.length === 0;
    return {
      id: ids.get(path)!,
      name: nameOf(step, agents),
      path,
      component: workOf(step),
      version: skill?.version ?? null,
      code: codeOf(effect),
      status,
      params,
      rows: rowsOf(step),
      ms: (effect ?? called.get(path))?.ms ?? null,
      cached: effect?.cached ?? false,
      error: step.error ?? null,
      tables: isRepeat ? [] : resultTables(step, views, cited),
      earlierRun,
    };
  });
}

const WORK = { model: 'model', value: 'value', ask: 'question' };

export function workOf(step: StepRecord): string {
  const { id, kind, component } = step;
  if (isRecalled(step)) return 'from memory';
  if (!kind) return component;
  if (kind !== 'tool') return WORK[kind];
  return id === component ? 'tool' : `tool ${component}`;
}

/** A step's path below its agent, such as `compare/fit`. */
function nameOf({ path }: StepRecord, agents: ReadonlySet<string>): string {
  const agent = ancestorsOf(path).find((outer) => agents.has(outer));
  return plainPath(agent === undefined ? path : path.slice(agent.length + 1));
}

export function chartsOf(scope: Scope): Chart[] {
  const views = viewsOf(scope);
  const charts = new Map<View, Chart>();
  for (const { path, outputs } of scope.steps) {
    for (const { hash } of Object.values(outputs)) {
      const image = views.get(hash ?? '');
      if (image?.kind === 'image') charts.set(image, { path, image });
    }
  }
  return [...charts.values()];
}

/** The fullest view of each artifact, by its hash. */
function viewsOf({ record }: Scope): Views {
  const effects = effectsOf(record, 'view').sort((a, b) => a.request.rows - b.request.rows);
  return new Map(
    effects.flatMap(({ request: { artifact }, outcome }) =>
      'hash' in artifact && 'value' in outcome ? [[artifact.hash, outcome.value] as const] : [],
    ),
  );
}

function resultTables(
  { result, outputs, params }: StepRecord,
  views: Views,
  cited: Citations,
): ResultTable[] {
  const ofOutputs = Object.entries(outputs).flatMap(([port, { hash, value }]) => {
    const view = views.get(hash ?? '');
    if (view?.kind === 'table') return tableOfView(view, port, cited);
    const shown = view?.kind === 'value' ? view.value : value;
    return shown === undefined ? [] : tablesOf(shown, port, cited);
  });
  return [
    ...(result === null ? [] : tablesOf(result, 'result', cited)),
    ...ofOutputs,
    ...(cited.some(({ at }) => at[0] === 'params') ? tablesOf(params, 'params', cited) : []),
  ];
}

function codeOf(effect: EffectEntry<'compute'> | undefined): string | null {
  if (!effect || 'error' in effect.outcome) return null;
  const { package: name, version, hash } = effect.outcome.value.code;
  return `${name}${version ? ` ${version}` : ''}, ${shortHash(hash)}`;
}

export function rowsOf({ inputs, outputs }: StepRecord): string | null {
  const [rowsIn, rowsOut] = [rowCounts(inputs), rowCounts(outputs)];
  const numbers = (rows: number[]): string => rows.map((amount) => formatValue(amount)).join(' + ');
  const counted = (rows: number[]): string =>
    rows.length === 1 ? count(rows[0]!, 'row') : `${numbers(rows)} rows`;
  if (rowsOut.length === 0) return rowsIn.length > 0 ? `${counted(rowsIn)} in` : null;
  return rowsIn.length > 0 ? `${numbers(rowsIn)} → ${counted(rowsOut)}` : `${counted(rowsOut)} out`;
}
