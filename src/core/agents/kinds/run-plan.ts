import type { AgentStatus } from '../../contracts/run.ts';
import type { WrittenPlan } from '../../contracts/written-step.ts';
import { errorFrom, type ErrorDetail, type ErrorReport } from '../../errors/fabric-error.ts';
import { lowerPlan } from '../../plan/lower.ts';
import { execute } from '../../runtime/executor.ts';
import { withGroupsOpened } from '../../runtime/members.ts';
import {
  handlesOf,
  isFault,
  isFinished,
  refsOf,
  type NodeOutcome,
  type Parts,
  type Values,
} from '../../runtime/outcome.ts';
import { perform, userWords, type Place } from '../../runtime/place.ts';
import { Resolver } from '../../runtime/scope.ts';
import type { Json } from '../../values/json.ts';
import { offeredSkills } from '../prompts/catalogue.ts';
import { stepRunners, type StepPolicy } from '../steps/step-runner.ts';

/** A plan's steps as they ended, and the outputs that it exposes. */
export interface Executed {
  parts: Parts;
  outputs: Values;
}

export interface CheckOptions {
  /** By a model outside the fabric. No person's words came with its plan, so they ground none of its numbers. */
  modelWritten?: boolean;
  relocate?: (problem: ErrorDetail) => ErrorDetail;
}

/** Checks a plan that has nobody to repair it. */
export async function checkOnce(
  place: Place,
  plan: Json,
  inputs: Values,
  { modelWritten = false, relocate = (problem) => problem }: CheckOptions = {},
): Promise<ErrorReport | undefined> {
  const grounds = modelWritten
    ? { question: '', offered: offeredSkills(place.run.spec, []).map(({ name }) => name) }
    : { question: userWords(place.run).join('\n') };
  const request = { plan, inputs: refsOf(inputs), model_written: modelWritten, ...grounds };
  const checked = await perform(place, 'check', request);
  if ('error' in checked) return checked.error;
  const problems = checked.value.map(relocate);
  if (problems.length === 0) return undefined;
  return errorFrom('plan', problems, `The plan has ${problems.length} problems.`).toJSON();
}

/** Locates a problem of a one-step plan from that step, since the user wrote no plan. */
export function fromOnlyStep(problem: ErrorDetail): ErrorDetail {
  return { ...problem, loc: problem.loc.slice(2) };
}

/** Runs a checked plan. Steps in `reused` have finished already, and are not run again. */
export async function runPlan(
  place: Place,
  plan: WrittenPlan,
  options: { inputs: Values; modelWritten: boolean; policy: StepPolicy; reused?: Parts },
): Promise<Executed> {
  const { inputs, modelWritten, policy, reused = new Map<string, NodeOutcome>() } = options;
  const graph = lowerPlan(
    { steps: plan.steps.filter(({ id }) => !reused.has(id)) },
    { spec: place.run.spec, inputs: handlesOf(inputs), isModelWritten: () => modelWritten },
  );
  const scope = { inputs, nodes: reused };
  const outcome = await execute(
    { ...graph, on_failure: plan.on_failure ?? policy.onFailure },
    scope,
    place,
    stepRunners(policy),
  );
  const parts = new Map([...reused, ...(outcome.parts ?? [])]);
  return {
    parts: withGroupsOpened(parts),
    outputs: new Resolver({ inputs, nodes: parts }).bind(plan.outputs),
  };
}

/** The failures themselves, without the skips that follow from them. */
export function errorsIn(parts: Parts): ErrorReport[] {
  return [...parts.values()].flatMap((part) =>
    isFault(part) && part.status === 'failed' ? [part.error] : [],
  );
}

export function statusOf(parts: Parts): AgentStatus {
  const holdsResult = (part: NodeOutcome): boolean =>
    isFinished(part) || [...(part.parts?.values() ?? [])].some(holdsResult);
  if (![...parts.values()].some(isFault)) return 'ok';
  return [...parts.values()].some(holdsResult) ? 'partial' : 'failed';
}
