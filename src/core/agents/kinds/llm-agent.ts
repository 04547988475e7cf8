import type { LlmAgent } from '../../contracts/agent.ts';
import type { Evidence } from '../../contracts/answer.ts';
import { isFinished, type Values } from '../../runtime/outcome.ts';
import { userWords } from '../../runtime/place.ts';
import { Resolver } from '../../runtime/scope.ts';
import { own } from '../../values/json.ts';
import { describeResults } from '../answers/by-model.ts';
import type { Reported } from '../answers/citable.ts';
import { describeReport, mergeNamed } from '../answers/compose.ts';
import { evidenceFor } from '../answers/evidence.ts';
import {
  describeEarlierAnswers,
  describeMemory,
  describeTask,
  earlierSources,
} from '../prompts/conversation.ts';
import { byValue, contentOf } from '../prompts/inputs.ts';
import { roomFor, section, sections } from '../prompts/layout.ts';
import { Findings } from '../tool-loop/findings.ts';
import { hasComponents } from '../tool-loop/computes.ts';
import { runLoop, type Briefing, type Task } from '../tool-loop/loop.ts';
import { executorOfTools, type Delegation } from '../tree-runners.ts';
import { agentFailure, type AgentOutcome, type Assignment } from './assignment.ts';

/** One reply, after any tool calls: text, or an object that fits the agent's output schema. */
export async function runLlmAgent(
  assignment: Assignment<LlmAgent>,
  runAgent: Delegation['runAgent'],
): Promise<AgentOutcome> {
  const { agent, instruction, inputs, depth, place } = assignment;
  const task = taskOf(assignment);
  const handed = mergeNamed(Object.entries(inputs).map(([key, { report }]) => [key, report?.sources ?? {}]));
  const earlier = agent.check_grounding ? earlierSources(place.run) : {};
  const outcome = await runLoop(task, await briefingOf(assignment, { ...earlier, ...handed }), {
    place,
    resolver: new Resolver({ inputs: inputsOfTools(assignment), nodes: new Map() }),
    execute: executorOfTools(instruction, { runAgent, depth }),
  });
  if (!isFinished(outcome)) return agentFailure(outcome.error!);

  const { answer, result, sources } = outcome as Required<Reported>;
  // A reply that rules had to write is the agent's own shortfall, which its supervisor should hear of.
  const errors = place.frame.errors.splice(0);
  return {
    status: errors.length > 0 ? 'partial' : 'ok',
    answer,
    output: task.output ? result : { text: answer.text },
    sources: { ...handed, ...sources },
    outputs: {},
    errors,
  };
}

function taskOf({ agent, place }: Assignment<LlmAgent>): Task {
  const output = own(place.run.spec.schemas, agent.output_schema ?? '');
  return {
    ...agent,
    grounding: agent.check_grounding,
    ...(agent.max_retries !== undefined && { max_attempts: agent.max_retries }),
    ...(output && { output }),
  };
}

/** The data that it was handed, and the run's inputs unless it names its own. */
function inputsOfTools({ agent, inputs, board }: Assignment<LlmAgent>): Values {
  const ofRun = Object.entries(board).filter(([key, { from }]) => 'input' in from && !key.includes('/'));
  const handed = Object.entries(inputs).filter(([, { report }]) => !report);
  return Object.fromEntries(agent.inputs.length > 0 || handed.length > 0 ? handed : ofRun);
}

async function briefingOf(assignment: Assignment<LlmAgent>, citable: Evidence['sources']): Promise<Briefing> {
  const { agent, instruction, inputs, board, place } = assignment;
  // The run's own inputs are in play even when it was handed only another agent's report of them.
  const around = Object.values(board).filter(({ handle }) => handle.profile.columns);
  const evidence = await evidenceFor(place, citable, [...Object.values(inputs), ...around]);
  return {
    purpose: 'answer',
    name: agent.output_schema ?? '',
    system: agent.system,
    message: instruction,
    prompt: sections(
      agent.check_grounding ? describeEarlierAnswers(place.run) : describeMemory(place, 'text'),
      ...(await describeHanded(assignment, agent.check_grounding ? citable : {})),
      Object.keys(citable).length > 0 ? describeResults(place, agent, evidence) : '',
      describeTask(place.run, instruction),
    ),
    evidence,
    question: userWords(place.run).join('\n'),
    findings: new Findings(place, roomFor(place, 'answer', agent, 'results'), citable),
  };
}

async function describeHanded(
  { agent, inputs, place }: Assignment<LlmAgent>,
  citable: Evidence['sources'],
): Promise<string[]> {
  const described: string[] = [];
  for (const [value, [key]] of byValue(inputs)) {
    // The loop describes the tables that its components can read.
    if (value.handle.profile.columns && hasComponents(agent)) continue;
    const content = value.report ? describeReport(value.report, citable) : await contentOf(place, value);
    described.push(section(`Input ${JSON.stringify(key)}`, content));
  }
  return described;
}
