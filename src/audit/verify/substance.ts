import { refOf, type Handle } from '../../core/contracts/artifact.ts';
import type { RunOutcome, StepRecord } from '../../core/contracts/run.ts';
import type { ErrorReport } from '../../core/errors/fabric-error.ts';
import type { Outcome, ValueOf } from '../../core/runtime/effects.ts';
import { isList, isObject, mapValues, type Json } from '../../core/values/json.ts';
import type { PureKind } from '../../fabric/handlers/performers.ts';

// The substance of a record is what no version may change. The rest is wording.

export function substanceOfRun(outcome: RunOutcome): object {
  return {
    ...pick(outcome, 'status', 'answer', 'outputs', 'output', 'usage'),
    inputs: outcome.inputs.map((input) => pick(input, 'name', 'file', 'hash', 'type', 'rows', 'columns')),
    steps: outcome.steps.map(substanceOfStep),
    agents: outcome.agents.map((agent) =>
      pick(agent, 'path', 'agent', 'kind', 'status', 'backend', 'plans', 'text'),
    ),
    errors: outcome.errors.map(substanceOfError),
  };
}

export function substanceOfEffect(outcome: Outcome<ValueOf<PureKind>>): object {
  if ('error' in outcome) return { error: substanceOfError(outcome.error) };
  const { value } = outcome;
  if ('handle' in value) return { value: { handle: refOf(value.handle) } };
  if (!('result' in value)) return outcome;
  const outputs = mapValues<Handle, object>(value.outputs, refOf);
  return { value: { result: withoutWarnings(value.result), outputs } };
}

function substanceOfStep(step: StepRecord): object {
  const { id, path, kind, component, status, params, inputs, outputs, uses, basis, constants } = step;
  const result = kind ? step.result : withoutWarnings(step.result);
  const error = step.error && substanceOfError(step.error);
  return {
    id,
    path,
    kind,
    component,
    status,
    params,
    inputs,
    outputs,
    uses,
    basis,
    constants,
    result,
    error,
  };
}

function substanceOfError(error: ErrorReport): object {
  return pick(error, 'category', 'step_id');
}

/** A pipeline's result holds those of its steps. */
function withoutWarnings(result: Json): Json {
  if (!isObject(result)) return result;
  const { warnings, step_results: inner, ...rest } = result;
  return {
    ...rest,
    ...(warnings !== undefined && !isList(warnings) && { warnings }),
    ...(inner !== undefined && { step_results: isObject(inner) ? mapValues(inner, withoutWarnings) : inner }),
  };
}

export function pick<T extends object>(record: T, ...keys: (keyof T)[]): object {
  const picked: Partial<T> = {};
  for (const key of keys) if (record[key] !== undefined) picked[key] = record[key];
  return picked;
}
