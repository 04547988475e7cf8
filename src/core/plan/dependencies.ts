import type { WrittenStep } from '../contracts/written-step.ts';
import { FabricError } from '../errors/fabric-error.ts';
import { namesIn } from '../expressions/tree.ts';
import type { Json } from '../values/json.ts';
import { bodiesOf, compensationOf, isCall, startOf, variablesOf } from './groups.ts';
import { parseSource, referencesIn } from './references.ts';
import { paramIn, parseWhen } from './when.ts';

/** The steps that a step itself needs: those it names, takes data from, or refers to. */
export function dependenciesOf(step: WrittenStep, maxChars: number): string[] {
  const [sources, values] = takenBy(step);
  const read = [...stepsInValue(values), ...stepsInCondition(step.when, maxChars)];
  return [...new Set([...(step.depends_on ?? []), ...stepsInSources(sources), ...read])];
}

/** The steps outside a step that are read within it, or by its compensation. */
export function readWithin(step: WrittenStep, maxChars: number): string[] {
  const all = (inner: WrittenStep): string[] => [
    ...dependenciesOf(inner, maxChars),
    ...readWithin(inner, maxChars),
  ];
  const members = bodiesOf(step).flatMap(({ steps }) => steps);
  const conditions =
    'cases' in step ? step.cases.map(({ when }) => when) : 'loop' in step ? [step.until] : [];
  const inside = new Set([...members.map(({ id }) => id), ...variablesOf(step), 'as' in step && step.as]);
  const read = [
    ...members.flatMap(all),
    ...conditions.flatMap((when) => stepsInCondition(when, maxChars)),
    ...stepsInSources('parallel' in step ? step.outputs : {}),
  ];
  const undo = compensationOf(step);
  const toUndo = undo ? all(undo).filter((id) => id !== step.id) : [];
  return [...new Set([...read.filter((id) => !inside.has(id)), ...toUndo])];
}

function takenBy(step: WrittenStep): [sources: Record<string, string> | undefined, values: Json] {
  if (isCall(step)) return [step.inputs, step.params ?? {}];
  if ('for_each' in step) return [{}, step.for_each];
  return 'loop' in step ? [startOf(step).outputs, startOf(step).result] : [{}, null];
}

function stepsInSources(sources: Record<string, string> = {}): string[] {
  return Object.values(sources).flatMap((text) => {
    const source = parseSource(text);
    return source && 'step' in source ? [source.step] : [];
  });
}

function stepsInValue(value: Json): string[] {
  return [...referencesIn(value)].map(({ keys }) => String(keys[0]));
}

function stepsInCondition(when: string | undefined, maxChars: number): string[] {
  try {
    const names = when === undefined ? [] : namesIn(parseWhen(when, maxChars));
    return names.filter((keys) => !paramIn(keys)).map(([id]) => String(id));
  } catch (error) {
    // The plan's check reports a condition that does not parse.
    if (FabricError.is(error)) return [];
    throw error;
  }
}
