import type { PlanNode, StepNode } from '../../contracts/plan-tree.ts';
import type { Skill } from '../../contracts/skill.ts';
import { FabricError } from '../../errors/fabric-error.ts';
import { chosenConstants } from '../../plan/constants.ts';
import type { Call, Runners } from '../../runtime/executor.ts';
import { asQuoted, failed, isFinished, type NodeOutcome } from '../../runtime/outcome.ts';
import { userWords } from '../../runtime/place.ts';
import { runCode, runPipeline, type SkillCall } from '../../runtime/steps.ts';
import { firstDifference, own } from '../../values/json.ts';
import { admitStep } from './admit-step.ts';
import { runPrompt } from './prompt-step.ts';
import { repairParams } from './repair-params.ts';

export interface StepPolicy {
  /** What the plan is for, which prompt steps and repairs are told. */
  objective: string;
  /** Whether a model may fix a failed step's params, once. */
  repair: boolean;
  onFailure: 'continue' | 'fail_fast';
}

/** Runners for a plan that holds only skills. */
export function stepRunners(policy: StepPolicy): Runners {
  const refuse = ({ id }: PlanNode, { place }: Call): Promise<NodeOutcome> => {
    const msg = `This plan can run only skills, and "${id}" is not one.`;
    return Promise.resolve(
      failed(place.frame.path, FabricError.of('plan', { type: 'unknown_agent', msg }).toJSON()),
    );
  };
  const runners: Runners = {
    step: (node, call) => runStep(node, call, { policy, runners }),
    agent: refuse,
    model: refuse,
  };
  return runners;
}

interface Stepping {
  policy: StepPolicy;
  runners: Runners;
}

async function runStep(node: StepNode, call: Call, stepping: Stepping): Promise<NodeOutcome> {
  const { run, frame } = call.place;
  const skill = own(run.spec.skills, node.component);
  if (!skill) {
    const msg = `There is no component "${node.component}".`;
    return failed(frame.path, FabricError.of('plan', { type: 'unknown_component', msg }).toJSON());
  }
  const outcome = await runWritten(skill, node, call, stepping);
  const { repair, objective } = stepping.policy;
  // A pipeline's own steps were offered their repair already.
  if (outcome.status !== 'failed' || !repair || !run.request.has_model || skill.runtime !== 'code')
    return outcome;
  const { error } = outcome;
  // A component that throws a plain error may well be objecting to its params.
  const wasThrown = error?.details[0]?.type === 'code_error' && Object.keys(skill.params).length > 0;
  if (!error || !(error.recoverable || wasThrown)) return outcome;

  const params = call.resolver.withParams(node.params ?? {});
  const fixed = await repairParams(node, skill, { params, error, objective }, call);
  if (!fixed || !firstDifference(fixed, params)) return outcome;
  const second = await runWritten(skill, { ...node, params: fixed, model_written: true }, call, stepping);
  if (!isFinished(second)) return second;
  frame.warnings.push(
    `${node.id}: a model changed its params to ${JSON.stringify(fixed)} after: ${error.message}`,
  );
  return { ...second, status: 'repaired' };
}

async function runWritten(
  skill: Skill,
  node: StepNode,
  call: Call,
  stepping: Stepping,
): Promise<NodeOutcome> {
  const { inputs, resolver, place } = call;
  const written = node.params ?? {};
  const admitted = await admitStep(skill, written, call);
  if ('error' in admitted) return failed(place.frame.path, admitted.error);
  const params = admitted.value;
  const modelWritten = node.model_written ?? false;
  const paramsQuoted = resolver.resolvedQuoted;
  const outcome = await runSkill(skill, { params, paramsQuoted, inputs, modelWritten, place }, stepping);
  if (!isFinished(outcome)) return outcome;

  if (modelWritten) {
    const question = userWords(place.run).join('\n');
    const when = node.when && 'kind' in node.when ? node.when : undefined;
    outcome.constants = chosenConstants(skill, { written, resolved: params, when }, question);
  }
  // Arithmetic on what a model said does not make it computed. A pipeline's steps each see their own ports.
  const takesQuoted = skill.runtime === 'code' && Object.values(inputs).some(({ quoted }) => quoted);
  return paramsQuoted || takesQuoted ? asQuoted(outcome) : outcome;
}

function runSkill(skill: Skill, call: SkillCall, { policy, runners }: Stepping): Promise<NodeOutcome> {
  switch (skill.runtime) {
    case 'code':
      return runCode(skill, call);
    case 'prompt':
      return runPrompt(skill, call, policy.objective);
    case 'pipeline':
      return runPipeline(skill, call, runners, policy.onFailure);
  }
}
