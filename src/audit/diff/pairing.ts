import type { InputRecord, StepRecord } from '../../core/contracts/run.ts';
import { firstDifference, type JsonObject } from '../../core/values/json.ts';
import type { EndedRun } from '../record/ended.ts';
import { ancestorsOf } from '../record/paths.ts';
import { acceptedPlans } from '../save/accepted-plans.ts';
import { payloadOf, Shapes } from '../trace/shapes.ts';
import { lineageIn } from '../why/lineage.ts';
import { comparableParams, paramChanges, renameInReferences, renamesBetween } from './params.ts';
import { feedersOf } from '../../core/runtime/step-facts.ts';

/** One of the two runs, and what stands for each of its parts in the other. */
export interface Side {
  run: EndedRun;
  shapes: Shapes;
  hasOtherPayload: boolean;
  params: ReadonlyMap<StepRecord, JsonObject>;
  steps: ReadonlyMap<StepRecord, StepRecord>;
  inputs: ReadonlyMap<InputRecord, InputRecord>;
}

type Likeness<T> = (a: T, b: T) => boolean;

export function pairRuns(a: EndedRun, b: EndedRun): [Side, Side] {
  const params = new Map(
    [a, b].flatMap((run) => {
      const plans = acceptedPlans(run);
      return run.outcome.steps.map((step) => [step, comparableParams(run, step, plans)] as const);
    }),
  );
  const changed = (x: StepRecord, y: StepRecord): number =>
    paramChanges(params.get(x)!, params.get(y)!).length;
  const sameFeed: Likeness<StepRecord> = (x, y) => feedOf(a, x, params) === feedOf(b, y, params);
  const likenesses: Likeness<StepRecord>[] = [
    (x, y) => x.path === y.path && changed(x, y) === 0 && sameFeed(x, y),
    (x, y) => changed(x, y) === 0 && sameFeed(x, y),
    (x, y) => x.id === y.id && changed(x, y) === 0,
    (x, y) => changed(x, y) === 0,
    (x, y) => x.path === y.path,
    (x, y) => x.id === y.id,
    (x, y) => changed(x, y) === 1,
    () => true,
  ];
  const shapes = [new Shapes(a), new Shapes(b)] as const;
  const [left, right] = [lastAttempts(a), lastAttempts(b)];
  const steps = pair(
    left,
    right,
    likenesses.map((isLike) => (x, y) => x.component === y.component && isLike(x, y)),
    pairByPath(
      left.filter(({ path }) => shapes[0].at(path) ?? path.includes('[')),
      right,
    ),
  );
  const inputs = pair(a.outcome.inputs, b.outcome.inputs, [
    (x, y) => x.name === y.name,
    (x, y) => x.hash === y.hash,
    (x, y) => x.type === y.type,
  ]);
  for (const [step, partner] of steps) {
    const used = step.uses.flatMap((path) => lineageIn(a).stepAt(path) ?? []).filter((one) => steps.has(one));
    const renames = new Map(
      used.flatMap((one) => [...renamesBetween(params.get(one)!, params.get(steps.get(one)!)!)]),
    );
    const renamed = renameInReferences(params.get(step)!, renames);
    if (paramChanges(renamed, params.get(partner)!).length < changed(step, partner))
      params.set(step, renamed);
  }
  const hasOtherPayload = firstDifference(payloadOf(a), payloadOf(b)) !== undefined;
  return [
    { run: a, shapes: shapes[0], hasOtherPayload, params, steps, inputs },
    { run: b, shapes: shapes[1], hasOtherPayload, params, steps: inverse(steps), inputs: inverse(inputs) },
  ];
}

/** A step that a later plan or attempt replaced is no part of the answer. */
export function lastAttempts({ outcome: { steps } }: EndedRun): StepRecord[] {
  const placeOf = ({ path }: StepRecord): string => path.replace(/#\d+$/, '');
  const last = new Map(steps.map((step) => [placeOf(step), step]));
  const replaced = new Set(steps.flatMap((step) => (last.get(placeOf(step)) === step ? [] : step.path)));
  return steps.filter(({ path }) => ![path, ...ancestorsOf(path)].some((one) => replaced.has(one)));
}

/** Where an author named the steps, or they are iterations, the path says which is which. */
function pairByPath(left: readonly StepRecord[], right: readonly StepRecord[]): Map<StepRecord, StepRecord> {
  const byPath = new Map(right.map((step) => [step.path, step]));
  return new Map(
    left.flatMap((step) => {
      const other = byPath.get(step.path);
      return other?.component === step.component ? [[step, other] as const] : [];
    }),
  );
}

/** What the steps that feed this one do, which tells apart two that are alike in themselves. */
function feedOf(run: EndedRun, fed: StepRecord, params: Side['params']): string {
  const feeders = feedersOf(fed).flatMap((path) => lineageIn(run).stepAt(path) ?? []);
  return JSON.stringify(feeders.map((step) => [step.component, params.get(step)]));
}

/** Pairs by the strongest likeness first, and among equals in order. */
function pair<T>(
  left: readonly T[],
  right: readonly T[],
  likenesses: readonly Likeness<T>[],
  pairs = new Map<T, T>(),
): Map<T, T> {
  const free = new Set(right);
  for (const taken of pairs.values()) free.delete(taken);
  for (const isLike of likenesses) {
    for (const one of left.filter((item) => !pairs.has(item))) {
      const other = [...free].find((item) => isLike(one, item));
      if (other === undefined) continue;
      pairs.set(one, other);
      free.delete(other);
    }
  }
  return pairs;
}

function inverse<T>(pairs: ReadonlyMap<T, T>): Map<T, T> {
  return new Map([...pairs].map(([one, other]) => [other, one]));
}
