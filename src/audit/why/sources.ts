import type { Origin, Source } from '../../core/contracts/answer.ts';
import type { View } from '../../core/contracts/artifact.ts';
import type { StepRecord, ValueRecord } from '../../core/contracts/run.ts';
import { resolve, type Miss, type Target } from '../../core/grounding/resolve.ts';
import { isObject, own, valueAt, type Key } from '../../core/values/json.ts';
import { effectsOf, valuesOf } from '../record/effects.ts';
import type { EndedRun } from '../record/ended.ts';
import { parentOf } from '../record/paths.ts';
import { lineageIn } from './lineage.ts';

/** A step as references see it, with the rows of its tables that the journal holds. */
export function sourceOf(run: EndedRun, step: StepRecord): Source {
  const { path, component, basis = 'computed', result, params } = step;
  const outputs = Object.entries(step.outputs);
  const views = outputs.flatMap(([port, value]) => viewsOf(run, value).map((view) => [port, view] as const));
  const passedOn = outputs.flatMap(([port, { from }]): Origin[] =>
    'path' in from && from.path !== path ? [{ at: [port], path: from.path, from: [from.port], basis }] : [],
  );
  const origins = [...innerOrigins(run, step, ['result']), ...passedOn];
  return { path, component, basis, result, params, views: Object.fromEntries(views), origins };
}

/** Follows a reference that starts with `id`. */
export function resolveIn(source: Source, id: string, reference: string): Target | Miss {
  return resolve(reference, { sources: { [id]: source }, quotable: [], columns: [], names: [] });
}

/** Shortest first, so that the fullest wins. */
function viewsOf(run: EndedRun, { value, hash }: ValueRecord): View[] {
  if (value !== undefined) return [{ kind: 'value', value }];
  const views = effectsOf(run, 'view').filter(
    ({ request: { artifact } }) => 'hash' in artifact && artifact.hash === hash,
  );
  return valuesOf(views.sort((a, b) => a.request.rows - b.request.rows));
}

function innerOrigins(run: EndedRun, pipeline: StepRecord, prefix: readonly Key[]): Origin[] {
  const results = valueAt(pipeline.result, ['step_results']);
  if (!isObject(results)) return [];
  const lineage = lineageIn(run);
  return lineage
    .inside(pipeline.path)
    .map((path) => lineage.stepAt(path)!)
    .filter(({ id, path }) => parentOf(path) === pipeline.path && own(results, id) !== undefined)
    .flatMap((step) => {
      const at = [...prefix, 'step_results', step.id];
      const origin = { at, path: step.path, from: ['result'], basis: step.basis ?? 'computed' };
      return [origin, ...innerOrigins(run, step, at)];
    });
}
