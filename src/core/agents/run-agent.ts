import { inlineHandle } from '../contracts/artifact.ts';
import { FabricError, type ErrorDetail } from '../errors/fabric-error.ts';
import { suggest } from '../errors/suggest.ts';
import { perform } from '../runtime/place.ts';
import { own } from '../values/json.ts';
import { agentFailure, type AgentOutcome, type Assignment, type Blackboard } from './kinds/assignment.ts';
import { runFunctionAgent } from './kinds/function-agent.ts';
import { runLlmAgent } from './kinds/llm-agent.ts';
import { runPipelineAgent } from './kinds/pipeline-agent.ts';
import { runPlannerAgent } from './kinds/planner-agent.ts';
import { runRemoteAgent } from './kinds/remote-agent.ts';
import { runSupervisor } from './kinds/supervisor-agent.ts';

/** Runs an agent of any kind on the blackboard's `keys`, and posts what it produced. */
export async function runAgent(
  assignment: Omit<Assignment, 'inputs'>,
  keys: readonly string[],
): Promise<AgentOutcome> {
  const { agent, instruction, place } = assignment;
  const { frame, run } = place;
  const { path } = frame;
  const { name, kind, backend } = agent;
  // An agent that the budget turns away never ran, so it leaves no record but its error.
  const admitted = await perform(place, 'admit', { agent: name, instruction, depth: assignment.depth });
  if ('error' in admitted) return agentFailure(admitted.error);
  // It stays `cancelled` only if the run halts before it ends.
  frame.agent = { path, agent: name, kind, instruction, status: 'cancelled', backend, plans: [], text: '' };
  run.emit({ type: 'agent_started', path, agent: name });
  const outcome = await runKind(assignment, keys);
  const { status, answer, sources, errors, output, outputs } = outcome;
  Object.assign(frame.agent, { status, text: answer.text });
  run.emit({ type: 'agent_finished', path, agent: name, status });
  if (status === 'failed') return outcome;

  const ranOnlyCode =
    (kind === 'planner' || kind === 'pipeline') &&
    Object.values(sources).every((source) =>
      [source, ...source.origins].every(({ basis }) => basis !== 'quoted'),
    );
  const posting = {
    ...(!ranOnlyCode && { quoted: true as const }),
    handle: inlineHandle('json', output),
    from: { path, port: 'result' },
    report: { answer, sources, errors },
  };
  const exposed = Object.entries(outputs).map(([port, value]) => [`${path}.${port}`, value] as const);
  return { ...outcome, posted: { ...outcome.posted, [path]: posting, ...Object.fromEntries(exposed) } };
}

async function runKind(given: Omit<Assignment, 'inputs'>, keys: readonly string[]): Promise<AgentOutcome> {
  const { agent, board } = given;
  const inputs = pick(board, keys);
  const mapped = 'input_map' in agent ? Object.values(agent.input_map).filter((key) => !own(board, key)) : [];
  const missing = [...new Set([...keys, ...mapped])]
    .filter((key) => !own(inputs, key))
    .map((key) => missingInput(agent.name, key, board));
  if (missing.length > 0) return agentFailure(new FabricError('agent', missing[0]!.msg, missing).toJSON());

  const assignment = { ...given, inputs };
  switch (agent.kind) {
    case 'llm':
      return runLlmAgent({ ...assignment, agent }, runAgent);
    case 'function':
      return runFunctionAgent({ ...assignment, agent });
    case 'pipeline':
      return runPipelineAgent({ ...assignment, agent });
    case 'planner':
      return runPlannerAgent({ ...assignment, agent });
    case 'remote':
      return runRemoteAgent({ ...assignment, agent });
    case 'supervisor':
      return runSupervisor({ ...assignment, agent }, runAgent);
  }
}

/** An agent that names one input takes the run's only one, whatever its file is called. */
function pick(board: Blackboard, keys: readonly string[]): Blackboard {
  const [only, ...others] = new Set(Object.values(board).filter(({ from }) => 'input' in from));
  const absent = keys.filter((key) => !own(board, key));
  const isSpare = others.length === 0 && absent.length === 1 && !keys.some((key) => own(board, key) === only);
  return Object.fromEntries(
    keys.flatMap((key) => {
      const value = own(board, key) ?? (isSpare && !key.includes('/') ? only : undefined);
      return value ? [[key, value]] : [];
    }),
  );
}

function missingInput(agent: string, key: string, board: Blackboard): ErrorDetail {
  const advice = key.includes('/')
    ? 'The agent that posts it must finish first.'
    : `Pass it with --input ${key}=FILE.`;
  const hint = [advice, suggest(key, Object.keys(board))].filter(Boolean).join(' ');
  return { loc: ['inputs', key], type: 'missing_input', msg: `"${agent}" needs the input "${key}".`, hint };
}
