import type { Evidence, Source } from '../../contracts/answer.ts';
import { refOf, type View } from '../../contracts/artifact.ts';
import {
  isFinished,
  type Finished,
  type NodeOutcome,
  type Parts,
  type Value,
  type Values,
} from '../../runtime/outcome.ts';
import { perform, userWords, type Place } from '../../runtime/place.ts';

/** The most rows of a table that a model sees and that an answer can show. */
const VIEW_ROWS = 50;

export async function viewOf(place: Place, { handle }: Value, rows = VIEW_ROWS): Promise<View | undefined> {
  if ('value' in handle) return { kind: 'value', value: handle.value };
  // What has been computed is still shown when time has run out.
  const viewed = await perform({ ...place, interrupts: { stops: [] } }, 'view', {
    artifact: refOf(handle),
    rows,
  });
  return 'value' in viewed ? viewed.value : undefined;
}

/**
 * The steps whose outputs are the plan's result: those that it names, and those that feed no other.
 * Only their rows are ever shown. A step that fed one which failed is still not a result.
 */
export function resultSteps(parts: Parts, named: Values = {}): Set<string> {
  const producers = (values: Values): string[] =>
    Object.values(values).flatMap(({ from }) =>
      'path' in from && from.port !== 'result' ? [from.path] : [],
    );
  const feeding = new Set([...parts.values()].flatMap((part) => producers(usedUp(part))));
  const exposed = new Set(producers(named));
  for (const part of parts.values()) if (isFinished(part) && part.interim) feeding.add(part.path);
  const isResult = (part: NodeOutcome): boolean => exposed.has(part.path) || !feeding.has(part.path);
  return new Set([...parts].filter(([, part]) => isResult(part)).map(([id]) => id));
}

/** To picture a table with keys, which is a summary, leaves it a result. Rows with none stay unseen. */
function usedUp(part: NodeOutcome): Values {
  const outputs = isFinished(part) ? Object.values(part.outputs) : [];
  const isPicture = outputs.length > 0 && outputs.every(({ handle }) => handle.profile.picture);
  const inputs = Object.entries(part.inputs ?? {});
  return Object.fromEntries(inputs.filter(([, { handle }]) => !(isPicture && handle.profile.keys?.length)));
}

export async function sourceOf(place: Place, step: Finished, withViews: boolean): Promise<Source> {
  const views: [string, View][] = [];
  const origins = [...step.origins];
  for (const [port, value] of Object.entries(withViews ? step.outputs : {})) {
    const view = await viewOf(place, value);
    if (view) views.push([port, view]);
    const { from } = value;
    if ('path' in from && from.path !== step.path) {
      const basis = origins.find(({ path }) => path === from.path)?.basis ?? step.basis;
      origins.push({ at: [port], path: from.path, from: [from.port], basis });
    }
  }
  const { path, component = '', basis, result, params } = step;
  return { path, component, basis, result, params, views: Object.fromEntries(views), origins };
}

/** Every finished step, and what finished inside a pipeline that failed. */
export async function sourcesOf(place: Place, parts: Parts, named?: Values): Promise<Record<string, Source>> {
  const results = resultSteps(parts, named);
  const sources: [string, Source][] = [];
  for (const [id, part] of parts) {
    if (isFinished(part)) sources.push([id, await sourceOf(place, part, results.has(id))]);
    else if (part.parts) {
      const inner = Object.entries(await sourcesOf(place, part.parts));
      sources.push(...inner.map(([name, source]): [string, Source] => [`${id}_${name}`, source]));
    }
  }
  return Object.fromEntries(sources);
}

/** The texts among `values`, cut to what a view holds. */
async function textsIn(place: Place, values: readonly Value[]): Promise<string[]> {
  const texts: string[] = [];
  for (const value of new Set(values)) {
    const view = value.handle.type === 'text' ? await viewOf(place, value) : undefined;
    if (view?.kind === 'value' && typeof view.value === 'string') texts.push(view.value);
  }
  return texts;
}

/** `values` are the artifacts in play, whose names and columns are not numbers. */
export async function evidenceFor(
  place: Place,
  sources: Evidence['sources'],
  values: readonly Value[],
): Promise<Evidence> {
  const texts = await textsIn(
    place,
    values.filter(({ from }) => 'input' in from),
  );
  return { ...namesAround(place, values), sources, quotable: [...userWords(place.run), ...texts] };
}

export function namesAround({ run }: Place, values: readonly Value[]): Pick<Evidence, 'columns' | 'names'> {
  return {
    columns: [...new Set(values.flatMap(({ handle }) => handle.profile.columns ?? []))],
    names: run.request.inputs.flatMap(({ name, file }) => (file ? [name, file] : [name])),
  };
}

export function valuesIn(parts: Parts): Value[] {
  return [...parts.values()].flatMap((part) => [
    ...Object.values(part.inputs ?? {}),
    ...Object.values(isFinished(part) ? part.outputs : {}),
    ...valuesIn(part.parts ?? new Map()),
  ]);
}
