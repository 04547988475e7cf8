import type { PipelineAgent } from '../../contracts/agent.ts';
import { withDefaults } from '../../contracts/params.ts';
import type { PipelineSkill } from '../../contracts/skill.ts';
import { inputSources } from '../../plan/references.ts';
import { isFinished } from '../../runtime/outcome.ts';
import { runPipeline } from '../../runtime/steps.ts';
import { answerOfStep } from '../answers/by-rules.ts';
import { stepRunners } from '../steps/step-runner.ts';
import { agentFailure, type AgentOutcome, type Assignment } from './assignment.ts';
import { interpret, policyOf } from './interpret.ts';
import { feedPorts, namedInputs } from './plan-inputs.ts';
import { checkOnce, fromOnlyStep } from './run-plan.ts';

/** The pipeline's steps are the agent's own, so an answer cites them by their ids. */
export async function runPipelineAgent(assignment: Assignment<PipelineAgent>): Promise<AgentOutcome> {
  const { agent, instruction, place } = assignment;
  const skill = place.run.spec.skills[agent.pipeline] as PipelineSkill;
  const inputs = feedPorts(skill.inputs, namedInputs(assignment));
  const bindings = inputSources(inputs);
  const step = { id: 'pipeline', component: skill.name, params: agent.params, inputs: bindings };
  const refusal = await checkOnce(place, { objective: instruction, steps: [step] }, inputs, {
    relocate: fromOnlyStep,
  });
  if (refusal) return agentFailure(refusal);

  const policy = policyOf(agent, instruction);
  const call = { params: withDefaults(skill.params, agent.params), inputs, modelWritten: false, place };
  const outcome = await runPipeline(skill, call, stepRunners(policy), policy.onFailure);
  return interpret(
    assignment,
    { parts: outcome.parts ?? new Map(), outputs: isFinished(outcome) ? outcome.outputs : {} },
    {
      byRules: () => answerOfStep(place, skill.name, { ...outcome, component: skill.name }),
      canUseModel: place.run.request.has_model,
    },
  );
}
