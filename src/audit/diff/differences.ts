import { shortHash } from '../../adapters/store/hash.ts';
import { skillOf } from '../../core/agents/step-lines.ts';
import type { CodeIdentity } from '../../core/contracts/component.ts';
import type { InputRecord, StepRecord, ValueRecord } from '../../core/contracts/run.ts';
import { count } from '../../core/grounding/count.ts';
import { firstDifference, mapValues, own, type Json } from '../../core/values/json.ts';
import { effectsOf, loadOf, valuesOf } from '../record/effects.ts';
import type { EndedRun } from '../record/ended.ts';
import { codeOf, lineageIn } from '../why/lineage.ts';
import type { Side } from './pairing.ts';
import { describeChange, paramChanges } from './params.ts';
import { declarationChanges, ownChange, readsOtherValues } from './programs.ts';
import type { Difference, Found, Pair } from './types.ts';

export function inputDifferences([a, b]: Pair<EndedRun>, inputs: Pair<InputRecord>): Difference[] {
  const [old, now] = inputs;
  const [before, after] = [loadOf(a, old.name), loadOf(b, now.name)];
  const hasEffect = firstDifference(before?.handle, after?.handle) !== undefined;
  const found: Found[] = [];
  if (old.hash !== now.hash)
    found.push({ kind: 'data', text: `The input ${describeInput(old)} became ${describeInput(now)}.` });
  // In another file, a setting that was guessed follows from the data.
  const settings = (run: EndedRun, input: InputRecord): Record<string, Json> => ({
    ...(old.hash === now.hash && input.settings),
    ...run.journal.start.request.inputs.find(({ name }) => name === input.name)?.options,
  });
  for (const { name, ...change } of paramChanges(settings(a, old), settings(b, now)))
    found.push({
      kind: 'data',
      text: `${now.file ?? now.name} was read with ${name} ${describeChange(change)}.`,
    });
  found.push(...codeChange(`The reader of ${now.file ?? now.name}`, before?.code, after?.code));
  return found.map((difference) => ({ ...difference, at: now.name, has_effect: hasEffect }));
}

export function describeInput({ name, file, hash, rows }: InputRecord): string {
  const size = rows === undefined ? '' : `${count(rows, 'row')}, `;
  return `${file ?? name} (${size}${shortHash(hash)})`;
}

export function stepDifferences([a, b]: Pair<Side>, steps: Pair<StepRecord>): Difference[] {
  const [old, now] = steps;
  const hasEffect = firstDifference(productOf(old), productOf(now)) !== undefined;
  const found: Found[] = [
    ...(isWiredAlike(a, b, steps) ? [] : [rewiring(old, now)]),
    ...paramDifferences([a, b], steps),
    ...(firstDifference(readBy(a.run, old), readBy(b.run, now))
      ? [{ kind: 'data' as const, text: `${now.id} read something else from outside the run.` }]
      : []),
    ...codeChange(`The code of ${now.component}`, codeOf(a.run, old.path), codeOf(b.run, now.path)),
  ];
  const isFedAlike = !firstDifference(
    [contentsOf(old.inputs), old.params],
    [contentsOf(now.inputs), now.params],
  );
  if (found.length === 0 && hasEffect && isFedAlike) found.push(...unexplained([a, b], steps));
  return found.map((difference) => ({ ...difference, at: now.path, has_effect: hasEffect }));
}

/** A closure leaves no reference in the params that it fills, so they count only if it read the same. */
function paramDifferences(sides: Pair<Side>, steps: Pair<StepRecord>): Found[] {
  const [[a, b], [old, now]] = [sides, steps];
  const declared = declarationChanges(sides, steps);
  if (declared.length > 0) return declared;
  if (b.shapes.at(now.path) && (!old.basis || !now.basis || readsOtherValues(sides, steps))) return [];
  return paramChanges(a.params.get(old)!, b.params.get(now)!).map(({ name, ...change }) => ({
    kind: 'params',
    text: `${now.id} (${now.component}) has ${name} ${describeChange(change)}.`,
  }));
}

function productOf({ result, outputs, basis }: StepRecord): unknown {
  return [basis, result, contentsOf(outputs)];
}

function contentsOf(values: Readonly<Record<string, ValueRecord>>): unknown {
  return mapValues(values, ({ hash, value }) => hash ?? value);
}

function readBy(run: EndedRun, { path }: StepRecord): unknown {
  return valuesOf(effectsOf(run, 'read', path)).at(-1);
}

/** Steps that only one run has are reported as such, and not again at each step that they feed. */
function isWiredAlike(a: Side, b: Side, [old, now]: Pair<StepRecord>): boolean {
  if (!old.basis || !now.basis) return true;
  const feederOf = ({ run }: Side, { from }: ValueRecord): InputRecord | StepRecord | undefined =>
    'input' in from
      ? run.outcome.inputs.find(({ name }) => name === from.input)
      : lineageIn(run).stepAt(from.path);
  const partnerOf = ({ inputs, steps }: Side, part: InputRecord | StepRecord | undefined): unknown =>
    part && ('path' in part ? steps.get(part) : inputs.get(part));
  return Object.keys({ ...old.inputs, ...now.inputs }).every((port) => {
    const [before, after] = [own(old.inputs, port), own(now.inputs, port)];
    if (!before || !after) return false;
    const [x, y] = [feederOf(a, before), feederOf(b, after)];
    return !partnerOf(a, x) || !partnerOf(b, y) || partnerOf(a, x) === y;
  });
}

function rewiring(old: StepRecord, now: StepRecord): Found {
  const sources = ({ inputs }: StepRecord): string =>
    Object.values(inputs)
      .map(({ from }) => ('input' in from ? from.input : `${from.path}.${from.port}`))
      .join(' and ');
  return {
    kind: 'plan',
    text: `${now.id} takes ${sources(now) || 'nothing'} instead of ${sources(old) || 'nothing'}.`,
  };
}

function codeChange(subject: string, old?: CodeIdentity | null, now?: CodeIdentity | null): Found[] {
  if (!old || !now || old.hash === now.hash) return [];
  const describe = ({ package: name, version, hash }: CodeIdentity): string =>
    `${[name, version].filter(Boolean).join(' ')} (${shortHash(hash)})`;
  return [{ kind: 'code', text: `${subject} went from ${describe(old)} to ${describe(now)}.` }];
}

/** Two steps that were given the same, and gave something else. */
function unexplained(sides: Pair<Side>, steps: Pair<StepRecord>): Found[] {
  const [old, now] = steps;
  const runtime = skillOf(sides[1].run.spec.skills, now)?.runtime;
  if (runtime === 'pipeline') return [];
  if (!old.basis || !now.basis) {
    const isOwnFault = [old, now].some(({ status }) => status === 'failed');
    return isOwnFault ? [{ kind: 'code', text: `${now.id} went from ${old.status} to ${now.status}.` }] : [];
  }
  if (now.kind || runtime === 'prompt') return ownChange(sides, steps);
  return old.path === now.path
    ? [{ kind: 'code', text: `${now.component} gave another result from the same inputs and params.` }]
    : [{ kind: 'plan', text: `${old.path} became ${now.path}, and a step's path sets its random seed.` }];
}
