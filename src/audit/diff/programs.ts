import { isRecalled, skillOf } from '../../core/agents/step-lines.ts';
import type { StepRecord } from '../../core/contracts/run.ts';
import { plainName } from '../../core/runtime/paths.ts';
import { firstDifference, isObject, type Json, type JsonObject } from '../../core/values/json.ts';
import { effectsOf } from '../record/effects.ts';
import type { EndedRun } from '../record/ended.ts';
import { payloadOf } from '../trace/shapes.ts';
import { lineageIn } from '../why/lineage.ts';
import type { Side } from './pairing.ts';
import { describeChange, paramChanges } from './params.ts';
import type { Difference, Found, Pair } from './types.ts';

/** Any step may read the payload, so these lie above them all. */
export function payloadDifferences(a: EndedRun, b: EndedRun): Difference[] {
  const [old, now] = [payloadOf(a), payloadOf(b)];
  const changes =
    isObject(old) && isObject(now) ? paramChanges(old, now) : paramChanges({ '': old }, { '': now });
  if (changes.length === 0) return [];
  const hasEffect = firstDifference(productsOf(a), productsOf(b)) !== undefined;
  return changes.map(({ name, ...change }) => ({
    kind: 'data',
    at: 'payload',
    text: `The payload ${name ? `has ${name}` : 'is'} ${describeChange(change)}.`,
    has_effect: hasEffect,
  }));
}

function productsOf({ outcome }: EndedRun): unknown {
  return outcome.steps.map(({ status, result }) => [status, result]);
}

/** What changed in how a program declares a step: a prompt's text, a literal, a retry policy. */
export function declarationChanges([a, b]: Pair<Side>, [old, now]: Pair<StepRecord>): Found[] {
  const [before, after] = [a.shapes.at(old.path), b.shapes.at(now.path)];
  if (!before || !after) return [];
  const fieldsOf = ({ id, compensate, ...fields }: typeof before.node): JsonObject => {
    const { params, ...rest } = fields as JsonObject;
    return { ...rest, ...(isObject(params) && params) };
  };
  const bare = (value: Json | undefined): Json | undefined =>
    isObject(value) && Object.keys(value).join() === 'value' ? value.value : value;
  return paramChanges(fieldsOf(before.node), fieldsOf(after.node)).map(({ name, ...change }) => ({
    kind: 'params',
    text: `${plainName(now.path)} has ${name} ${describeChange({ old: bare(change.old), new: bare(change.new) })}.`,
  }));
}

/** Whether the payload, or any result that a step read, differs. That is then told where it arose. */
export function readsOtherValues(sides: Pair<Side>, steps: Pair<StepRecord>): boolean {
  return sides[0].hasOtherPayload || usesOtherResults(sides, steps);
}

function usesOtherResults([a, b]: Pair<Side>, [old, now]: Pair<StepRecord>): boolean {
  const read = ({ run }: Side, step: StepRecord): unknown => {
    const lineage = lineageIn(run);
    const parts = lineage.partsUsedBy(step);
    return [...step.uses, ...parts].map((path) => lineage.stepAt(path)?.result);
  };
  return firstDifference(read(a, old), read(b, now)) !== undefined;
}

/** Why a model, a tool, a person or a closure gave something else. Nothing if the cause lies above it. */
export function ownChange(sides: Pair<Side>, steps: Pair<StepRecord>): Found[] {
  const [[a, b], [old, now]] = [sides, steps];
  const name = plainName(now.path);
  const change = describeChange({ old: old.result, new: now.result });
  if (now.kind === 'ask') return [{ kind: 'data', text: `A person answered ${name} with ${change}.` }];
  if (isRecalled(now)) return [{ kind: 'data', text: `Memory gave ${now.id} ${change}.` }];
  if (now.kind === 'tool')
    return [{ kind: 'data', text: `The tool ${now.component} gave ${change}, for the same arguments.` }];
  if (now.kind === 'value') {
    if (readsOtherValues(sides, steps)) return [];
    return effectsOf(b.run, 'evaluate', now.path).length > 0
      ? [{ kind: 'code', text: `The code of ${name} gave ${change}, from the same values.` }]
      : [{ kind: 'params', text: `${name} is ${change}.` }];
  }
  if (firstDifference(skillOf(a.run.spec.skills, old), skillOf(b.run.spec.skills, now)))
    return [{ kind: 'code', text: `The prompt skill ${now.component} changed.` }];
  const sent = ({ run }: Side, { path }: StepRecord): unknown =>
    effectsOf(run, 'model', path)[0]?.request.messages;
  if (usesOtherResults(sides, steps)) return [];
  if (!firstDifference(sent(a, old), sent(b, now)))
    return [{ kind: 'data', text: `The model gave ${name} another reply.` }];
  return readsOtherValues(sides, steps) ? [] : [{ kind: 'data', text: `${name} was sent another prompt.` }];
}
