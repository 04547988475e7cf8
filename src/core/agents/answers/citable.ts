import type { Answer, Source } from '../../contracts/answer.ts';
import type { View } from '../../contracts/artifact.ts';
import { isFinished, type Finished } from '../../runtime/outcome.ts';
import type { Place } from '../../runtime/place.ts';
import { mapValues } from '../../values/json.ts';
import { sourceOf } from './evidence.ts';

export type Sources = Record<string, Source>;

/** A model's or an agent's outcome also holds the steps behind its answer. */
export interface Reported extends Finished {
  sources?: Readonly<Sources>;
}

/** What a model is told of a finished node. */
export interface Citable {
  /** The node itself under its id, and the steps behind it as `<id>.<step>`. */
  sources: Sources;
  /** What it, or the nodes inside it, said. */
  answers: [id: string, answer: Answer][];
}

export async function citableOf(place: Place, id: string, outcome: Reported): Promise<Citable> {
  const source = await sourceOf(place, outcome, true);
  const citable: Citable = {
    sources: { [id]: { ...source, component: source.component || id } },
    answers: [],
  };
  const gather = ({ answer, sources = {}, parts, component }: Reported, names: string[]): void => {
    if (answer) citable.answers.push([[id, ...names].join('.'), answer]);
    for (const [step, inner] of Object.entries(sources))
      citable.sources[`${id}.${[...names, step].join('_').replaceAll('.', '_')}`] = inner;
    for (const [name, part] of component ? [] : (parts ?? []))
      if (isFinished(part)) gather(part, [...names, name]);
  };
  gather(outcome, []);
  return citable;
}

/** A table with keys is a summary. One with none holds the data's own rows. */
export function holdsRawRows(view: View): boolean {
  return view.kind === 'table' && view.keys.length === 0;
}

/** The sources less their raw rows, but for the tables that `answer` shows. */
export function withoutRawRows(sources: Readonly<Sources>, answer?: Answer): Sources {
  return mapValues(sources, (source) => {
    const isCited = (port: string): boolean =>
      answer?.claims.some(({ path, at }) => path === source.path && at?.[0] === port) ?? false;
    const views = Object.entries(source.views).filter(([port, view]) => !holdsRawRows(view) || isCited(port));
    return { ...source, views: Object.fromEntries(views) };
  });
}
