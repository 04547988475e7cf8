import { formattedValues } from '../../core/contracts/params.ts';
import type { PlanStep } from '../../core/contracts/plan.ts';
import type { StepRecord } from '../../core/contracts/run.ts';
import { FabricError } from '../../core/errors/fabric-error.ts';
import { formatExpression } from '../../core/expressions/format.ts';
import { parseExpression } from '../../core/expressions/parse.ts';
import { referenceIn, substitute } from '../../core/plan/references.ts';
import {
  firstDifference,
  isList,
  isObject,
  mapValues,
  own,
  valueAt,
  type Json,
  type JsonObject,
} from '../../core/values/json.ts';
import { formatKeyPath } from '../../core/values/key-path.ts';
import type { EndedRun } from '../record/ended.ts';
import { parentOf } from '../record/paths.ts';
import { finalParams, type AcceptedPlan } from '../save/accepted-plans.ts';
import { briefJson } from '../trace/brief-json.ts';
import { lineageIn } from '../why/lineage.ts';

const MAX_VALUE_CHARS = 200;

/**
 * A step's params without what is only spelling: an expression's spaces and quotes, and the id in a
 * reference. A reference stays unfilled, since a change in its value is a change in another step.
 */
export function comparableParams(
  run: EndedRun,
  step: StepRecord,
  plans: readonly AcceptedPlan[],
): JsonObject {
  if (step.kind) return step.params;
  const written = writtenStep(run, step, plans);
  const params = withReferences(step.params, written && finalParams(run, written, step)) as JsonObject;
  const declared = own(run.spec.skills, step.component)?.params ?? {};
  const expressions = new Set(
    [...formattedValues(declared, params)].flatMap(({ format, value }) =>
      format === 'expression' ? [value] : [],
    ),
  );
  return substitute(params, (text) => (expressions.has(text) ? respelt(text) : undefined));
}

function writtenStep(
  run: EndedRun,
  { id, path }: StepRecord,
  plans: readonly AcceptedPlan[],
): PlanStep | undefined {
  const parent = parentOf(path);
  const agent = run.outcome.agents.find((other) => other.path === parent);
  const plan = plans.find(({ owner }) => owner === parent)?.plan;
  const caller = agent?.kind === 'pipeline' ? plan?.steps[0] : lineageIn(run).stepAt(parent);
  const skill = caller && own(run.spec.skills, caller.component);
  return (skill?.runtime === 'pipeline' ? skill : plan)?.steps.find((step) => step.id === id);
}

function withReferences(resolved: Json, written: Json | undefined): Json {
  const keys = referenceIn(written);
  if (keys) return `{{${formatKeyPath(keys.slice(1))}}}`;
  if (isList(resolved)) return resolved.map((item, index) => withReferences(item, valueAt(written, [index])));
  if (!isObject(resolved)) return resolved;
  return mapValues(resolved, (item, key) => withReferences(item, valueAt(written, [key])));
}

function respelt(expression: string): string {
  try {
    return formatExpression(parseExpression(expression, Infinity));
  } catch (error) {
    // A step may have failed for this very reason.
    if (FabricError.is(error)) return expression;
    throw error;
  }
}

/** The names that `to` has for what `from` calls otherwise, as when `avg: mean(x)` becomes `mean_x: mean(x)`. */
export function renamesBetween(from: JsonObject, to: JsonObject): Map<string, string> {
  const renames = new Map<string, string>();
  for (const [param, named] of Object.entries(from)) {
    const others = own(to, param);
    if (!isObject(named) || !isObject(others)) continue;
    for (const [name, value] of Object.entries(named)) {
      if (typeof value !== 'string' || own(others, name) === value) continue;
      const other = Object.keys(others).find((key) => others[key] === value && own(named, key) !== value);
      if (other !== undefined) renames.set(name, other);
    }
  }
  return renames;
}

/** A reference to a value that only changed its name is the same reference. */
export function renameInReferences(params: JsonObject, renames: ReadonlyMap<string, string>): JsonObject {
  return substitute(params, (text) => {
    const keys = referenceIn(text)?.map((key) => renames.get(String(key)) ?? key);
    return keys && `{{${formatKeyPath(keys)}}}`;
  });
}

export interface ParamChange {
  name: string;
  old: Json | undefined;
  new: Json | undefined;
}

export function paramChanges(a: JsonObject, b: JsonObject): ParamChange[] {
  const renames = renamesBetween(a, b);
  const renamed = (value: Json | undefined): Json | undefined =>
    isObject(value)
      ? Object.fromEntries(Object.entries(value).map(([key, item]) => [renames.get(key) ?? key, item]))
      : value;
  return [...new Set([...Object.keys(a), ...Object.keys(b)])]
    .map((name) => ({ name, old: own(a, name), new: own(b, name) }))
    .filter((change) => firstDifference(renamed(change.old) ?? null, change.new ?? null));
}

export function describeChange(change: Omit<ParamChange, 'name'>): string {
  const show = (value: Json | undefined): string =>
    value === undefined ? 'not set' : briefJson(value, MAX_VALUE_CHARS);
  return `${show(change.new)} instead of ${show(change.old)}`;
}
