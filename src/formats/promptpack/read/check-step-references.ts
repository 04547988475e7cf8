import type { ErrorDetail } from '../../../core/errors/fabric-error.ts';
import { suggest } from '../../../core/errors/suggest.ts';
import { pathsIn, wholePath } from '../compositions/references.ts';
import { mustName, type Place } from './place.ts';
import { kindOf, type Steps } from './steps.ts';

/** Checks each `${…}` in a step's input, arguments or predicate. */
export function* checkStepReferences(step: Place, steps: Steps): Iterable<ErrorDetail> {
  const kind = kindOf(step);
  if (kind === 'parallel') return;
  const places =
    kind === 'branch' ? pathsOf(step.at('predicate')) : step.at(kind === 'tool' ? 'args' : 'input').leaves();
  for (const place of places) {
    if (place.text === undefined) continue;
    if (kind === 'branch' && wholePath(place.text) === undefined) {
      const msg = `Expected one reference, such as "\${step.output.field}", but got ${JSON.stringify(place.text)}.`;
      yield place.finding('bad_reference', msg);
      continue;
    }
    for (const path of new Set(pathsIn(place.text))) {
      const [first] = checkReference(place, path, step, steps);
      if (first) yield first;
    }
  }
}

function pathsOf(predicate: Place): Place[] {
  if (predicate.value === undefined) return [];
  const parts = [...predicate.at('all_of').items(), ...predicate.at('any_of').items(), predicate.at('not')];
  return [predicate.at('path'), ...parts.flatMap(pathsOf)];
}

function* checkReference(place: Place, path: string, user: Place, steps: Steps): Iterable<ErrorDetail> {
  const [id = '', output, field, branch] = path.split('.');
  if (id === 'input') return;
  yield* mustName(place, 'step', ['input', ...(steps.ids ?? [])], id);
  yield* steps.mustGiveOutput(place, id);
  yield* steps.mustPrecede(place, id, user);
  if (output !== 'output') {
    yield place.finding(
      'bad_reference',
      `\${${path}} does not read the step's output.`,
      `Start it with "${id}.output".`,
    );
  }
  const source = steps.named(id);
  if (!source || kindOf(source) !== 'parallel' || field === undefined) return;
  const into = source.at('reduce', 'into').text;
  if (into !== undefined && field !== into) {
    yield place.finding(
      'bad_reference',
      `The output of "${id}" has no ${JSON.stringify(field)}.`,
      suggest(field, [into]),
    );
  }
  if (branch !== undefined && source.at('reduce', 'strategy').text === 'barrier') {
    const branches = source
      .at('branches')
      .items()
      .flatMap((inner) => inner.at('id').text ?? []);
    yield* mustName(place, 'branch', branches, branch);
  }
}
