import type { Answer } from '../contracts/answer.ts';
import type { ModelUsage } from '../contracts/model.ts';
import type { InputRecord, RunOutcome, RunStatus, StepRecord, Usage } from '../contracts/run.ts';
import type { ErrorReport } from '../errors/fabric-error.ts';
import { recordsOf, type Values } from '../runtime/outcome.ts';
import type { Place } from '../runtime/place.ts';
import { warningsOf } from '../runtime/step-facts.ts';
import type { Json } from '../values/json.ts';
import { describeMethod } from './method.ts';

export interface Ending {
  status: RunStatus;
  answer: Answer;
  outputs: Values;
  output?: Json;
  errors: ErrorReport[];
}

/** Gathers what happened in every frame, in declared order. */
export function summarizeRun({ run, frame }: Place, inputs: InputRecord[], ending: Ending): RunOutcome {
  const frames = frame.all();
  const { answer, output } = ending;
  const errors = [...ending.errors, ...frames.flatMap((one) => one.errors)];
  const status = ending.status === 'ok' && errors.length > ending.errors.length ? 'partial' : ending.status;
  const hasOutput = run.request.target.kind === 'tree' && (status === 'ok' || status === 'partial');
  const agents = frames.flatMap(({ agent }) => agent ?? []);
  const steps = frames.flatMap(({ step }) => step ?? []);
  const overridden = Object.entries(run.request.overrides ?? {})
    .filter(([skill]) => steps.some(({ kind, component }) => !kind && component === skill))
    .map(([skill, warning]) => `${skill}: ${warning}`);
  const raised = frames.flatMap(({ step, warnings }) => [...labelledWarnings(step), ...warnings]);
  return {
    status,
    answer,
    method: describeMethod(run.spec.skills, { answer, inputs, agents, steps }, run.request.target),
    inputs,
    agents,
    steps,
    outputs: recordsOf(ending.outputs),
    ...(hasOutput && output !== undefined && { output }),
    ...(status === 'paused' && { pending: frames.flatMap(({ pending }) => pending ?? []) }),
    warnings: [...new Set([...overridden, ...raised])],
    errors,
    usage: totalUsage(frames.flatMap(({ calls }) => calls)),
  };
}

function labelledWarnings(step: StepRecord | undefined): string[] {
  return step ? warningsOf(step).map((warning) => `${step.id}: ${warning}`) : [];
}

export function totalUsage(calls: readonly ModelUsage[]): Usage {
  const total = (part: (usage: ModelUsage) => number): number =>
    calls.reduce((sum, usage) => sum + part(usage), 0);
  // A request that was turned away used nothing, so its lack of a price hides no cost.
  const charged = calls.filter((usage) => usage.input_tokens + usage.output_tokens > 0);
  const isPriced = charged.length > 0 && charged.every((usage) => usage.cost_usd !== null);
  return {
    llm_calls: calls.length,
    input_tokens: total((usage) => usage.input_tokens),
    output_tokens: total((usage) => usage.output_tokens),
    cost_usd: isPriced ? total((usage) => usage.cost_usd ?? 0) : null,
    ...(calls.some((usage) => usage.estimated) && { estimated: true }),
  };
}
