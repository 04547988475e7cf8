import type { PipelineAgent, PlannerAgent } from '../../contracts/agent.ts';
import type { Answer } from '../../contracts/answer.ts';
import { isFinished, type Parts } from '../../runtime/outcome.ts';
import { mapValues } from '../../values/json.ts';
import { answerByModel } from '../answers/by-model.ts';
import { NO_ANSWER } from '../answers/compose.ts';
import { evidenceFor, sourcesOf, valuesIn } from '../answers/evidence.ts';
import { describeEarlierAnswers, describeTask, earlierSources } from '../prompts/conversation.ts';
import { section, sections } from '../prompts/layout.ts';
import type { StepPolicy } from '../steps/step-runner.ts';
import type { AgentOutcome, Assignment } from './assignment.ts';
import { NO_MODEL } from './fallback.ts';
import { errorsIn, statusOf, type Executed } from './run-plan.ts';

type Executing = PlannerAgent | PipelineAgent;

export function policyOf({ repair, fail_policy: onFailure }: Executing, objective: string): StepPolicy {
  return { objective, repair, onFailure };
}

export interface Interpreting {
  byRules(): Promise<Answer>;
  /** False when the model is absent, or has just failed. */
  canUseModel: boolean;
}

/** Turns a plan's results into an agent's outcome. If the model's answer fails, the one by rules stands in. */
export async function interpret(
  { agent, instruction, inputs, place }: Assignment<Executing>,
  { parts, outputs }: Executed,
  { byRules, canUseModel }: Interpreting,
): Promise<AgentOutcome> {
  const sources = await sourcesOf(place, parts, outputs);
  const errors = errorsIn(parts);
  const outcome = (answer: Answer, status = statusOf(parts)): AgentOutcome => {
    const output = { answer: answer.text, step_results: mapValues(sources, ({ result }) => result) };
    return { status, answer, sources, output, outputs, errors };
  };
  if (agent.interpret === 'none' || Object.keys(sources).length === 0) return outcome(NO_ANSWER);
  if (agent.interpret === 'llm' && !place.run.request.has_model) place.frame.warnings.push(NO_MODEL);
  if (agent.interpret === 'rules' || !canUseModel) return outcome(await byRules());

  const { run } = place;
  const citable = { ...earlierSources(run), ...sources };
  const written = await answerByModel(place, {
    // A planner's own `model` is for its plans.
    agent: agent.kind === 'planner' ? { ...agent, model: undefined } : agent,
    brief: sections(
      `Today is ${run.request.as_of}.`,
      describeEarlierAnswers(run),
      describeTask(run, instruction),
      section('What the plan set out to compute', place.frame.agent?.plans.at(-1)?.objective ?? ''),
      describeUnfinished(parts),
    ),
    evidence: await evidenceFor(place, citable, [...Object.values(inputs), ...valuesIn(parts)]),
  });
  if ('value' in written) return outcome(written.value);
  errors.push(written.error);
  place.frame.warnings.push('The model gave no usable answer, so rules wrote this one.');
  return outcome(await byRules(), 'partial');
}

function describeUnfinished(parts: Parts): string {
  const lines = [...parts].flatMap(([id, part]) => {
    // A group's steps speak for it, unless it failed.
    if (isFinished(part) || !(part.component ?? part.error)) return [];
    return [
      `- ${id} (${part.component ?? 'group'}) ${part.status}: ${part.error?.message ?? 'its condition did not hold.'}`,
    ];
  });
  return section('Steps with no result', lines.join('\n'));
}
