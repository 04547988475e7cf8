import type { LoadedSpecs } from '../../adapters/specs/loaded-specs.ts';
import type { Profile } from '../../core/contracts/artifact.ts';
import { describeDetail, FabricError, type ErrorDetail } from '../../core/errors/fabric-error.ts';
import type { Expected } from '../../core/plan/binding.ts';
import { checkPlan } from '../../core/plan/check.ts';
import type { Inspect, Inspection } from '../../core/plan/checking.ts';
import { referenceIn, referencesIn } from '../../core/plan/references.ts';
import type { RequestOf } from '../../core/runtime/effects.ts';
import { own, valueAt, type Json } from '../../core/values/json.ts';
import { checkPaths, type Roots } from './paths.ts';
import type { Workshop } from './workshop.ts';

type Surroundings = Roots & Pick<LoadedSpecs, 'brokenSkills'>;

/** The core's check of a plan, with the packs' code to look at ports and columns. Paths need `around`. */
export async function check(
  workshop: Workshop,
  around: Surroundings | undefined,
  request: RequestOf<'check'>,
): Promise<ErrorDetail[]> {
  const { spec, artifacts } = workshop;
  const inputs: [string, Expected][] = [];
  for (const [name, ref] of Object.entries(request.inputs)) {
    const hash = 'hash' in ref ? ref.hash : JSON.stringify(ref.value);
    inputs.push([name, { type: ref.type, hash, profile: await artifacts.profileOf(ref) }]);
  }
  const checking = {
    spec,
    inputs: Object.fromEntries(inputs),
    inspect: ((step) => inspect(workshop, around, step)) satisfies Inspect,
    isModelWritten: () => request.model_written,
    question: request.question,
    offered: request.offered,
    earlier: request.earlier,
  };
  const problems = await checkPlan(
    request.plan,
    checking,
    request.model_written ? { maxSteps: spec.limits.plan_steps } : 'person',
  );
  return around ? problems.map((problem) => explainBroken(problem, request.plan, around)) : problems;
}

function explainBroken(problem: ErrorDetail, plan: Json, { brokenSkills }: Surroundings): ErrorDetail {
  const name = problem.type === 'unknown_component' ? String(valueAt(plan, problem.loc)) : '';
  const [cause] = own(brokenSkills, name) ?? [];
  return cause ? { ...problem, msg: `"${name}" did not load.`, hint: describeDetail(cause) } : problem;
}

async function inspect(
  { artifacts, code }: Workshop,
  roots: Roots | undefined,
  step: Inspection,
): ReturnType<Inspect> {
  const { skill, params, inputs, modelWritten } = step;
  // A path that a reference will supply is checked when the step runs.
  const isStated = ({ loc }: ErrorDetail): boolean => !referenceIn(valueAt({ params }, loc));
  const problems = modelWritten && roots ? [...checkPaths(skill, params, roots)].filter(isStated) : [];
  for (const [name, { type, constraints }] of Object.entries(skill.inputs)) {
    const profile = own(inputs, name);
    if (profile)
      problems.push(...(artifacts.typeNamed(type).check?.({ name, constraints, params, profile }) ?? []));
  }
  if (skill.runtime !== 'code' || !step.complete) return { problems, outputs: {} };

  let outputs: Record<string, Profile> = {};
  try {
    const { module } = await code.component(skill.name);
    const predicted = module.predict?.({ params: structuredClone(params), inputs, modelWritten });
    problems.push(...(predicted?.problems ?? []));
    outputs = predicted?.outputs ?? {};
  } catch (error) {
    const isBroken = FabricError.is(error) && error.category === 'spec';
    // A prediction may trip on a reference, which is still text. The run then checks what it could not.
    const isDeferred = [...referencesIn(params)].length > 0;
    if (!FabricError.is(error) && !isDeferred) throw error;
    if (FabricError.is(error) && (isBroken || !isDeferred)) problems.push(...error.details);
  }
  const distinct = new Map(problems.map((problem) => [describeDetail(problem), problem]));
  return { problems: [...distinct.values()], outputs };
}
