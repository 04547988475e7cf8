import type { PlanStep } from '../contracts/plan.ts';
import type { CallStep, ForEachStep, LoopStep, WrittenStep } from '../contracts/written-step.ts';
import type { Json, Key } from '../values/json.ts';
import { referencesIn } from './references.ts';

/** A list of steps inside a step, and where it is. */
export interface Body {
  loc: Key[];
  steps: WrittenStep[];
}

export function isCall(step: WrittenStep): step is CallStep {
  return 'component' in step;
}

export function bodiesOf(step: WrittenStep): Body[] {
  if (isCall(step)) return [];
  if ('sequence' in step) return [{ loc: ['sequence'], steps: step.sequence }];
  if ('parallel' in step) return [{ loc: ['parallel'], steps: step.parallel }];
  if ('for_each' in step) return [{ loc: ['do'], steps: step.do }];
  if ('loop' in step) return [{ loc: ['loop'], steps: step.loop }];
  const cases = step.cases.map((one, index) => ({ loc: ['cases', index, 'do'], steps: one.do }));
  return step.otherwise ? [...cases, { loc: ['otherwise'], steps: step.otherwise }] : cases;
}

/** Every step at any depth, with the compensations, each with its place below the list. */
export function* allSteps(
  steps: readonly WrittenStep[],
  at: readonly Key[] = [],
): Iterable<{ loc: Key[]; step: WrittenStep }> {
  for (const [index, step] of steps.entries()) {
    const loc = [...at, index];
    yield { loc, step };
    for (const body of bodiesOf(step)) yield* allSteps(body.steps, [...loc, ...body.loc]);
    const undo = compensationOf(step);
    if (undo) yield { loc: [...loc, 'compensate'], step: undo };
  }
}

export function compensationOf({ compensate }: WrittenStep): CallStep | undefined {
  return compensate && { id: 'undo', ...compensate };
}

/** The names that a group gives to the steps inside it. */
export function variablesOf(step: WrittenStep): string[] {
  if ('for_each' in step) return ['item', 'index'];
  return 'loop' in step ? ['previous', 'index'] : [];
}

export function startOf({ start = {} }: LoopStep): { result: Json; outputs: Record<string, string> } {
  const { result = null, ...outputs } = start;
  return { result, outputs: outputs as Record<string, string> };
}

/** What a model passed to a group is still a model's when a step inside reads it by reference. */
export function modelWrittenInside(
  step: ForEachStep | LoopStep,
  isModelWritten: (step: PlanStep) => boolean,
): (step: PlanStep) => boolean {
  const given = 'for_each' in step ? step.for_each : startOf(step).result;
  if (!isModelWritten({ id: step.id, component: '', params: { given } })) return isModelWritten;
  return (inner) => isModelWritten(inner) || [...referencesIn(inner.params ?? {})].length > 0;
}
