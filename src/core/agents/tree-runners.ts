import type { Origin } from '../contracts/answer.ts';
import type { AgentNode, StepNode } from '../contracts/plan-tree.ts';
import { FabricError } from '../errors/fabric-error.ts';
import { bindPorts } from '../plan/binding.ts';
import { execute, type Call, type Runners } from '../runtime/executor.ts';
import { evaluateText, variableOf } from '../runtime/formula.ts';
import type { Execution } from '../runtime/graph.ts';
import { failed, finished, handlesOf, type NodeOutcome } from '../runtime/outcome.ts';
import { withName } from '../runtime/scope.ts';
import { isObject, mapValues, own, valueAt } from '../values/json.ts';
import { formatKeyPath } from '../values/key-path.ts';
import type { Reported } from './answers/citable.ts';
import { defaultKeys, type AgentOutcome, type Assignment } from './kinds/assignment.ts';
import { stepRunners } from './steps/step-runner.ts';
import { runModel } from './tool-loop/run-model.ts';

/** `runAgent` is handed in, since an agent's tools may be agents. */
export interface Delegation {
  runAgent(assignment: Omit<Assignment, 'inputs'>, keys: readonly string[]): Promise<AgentOutcome>;
  depth: number;
}

/** Runners for a tree that may hold every kind of node. */
export function treeRunners(objective: string, delegation: Delegation): Runners {
  const steps = stepRunners({ objective, repair: false, onFailure: 'continue' });
  return {
    step: async (node, call) => steps.step(await withArgs(node, call), withPorts(node, call)),
    agent: (node, call) => runAgentNode(node, call, delegation),
    model: (node, call) => runModel(node, { ...call, execute: executorOfTools(objective, delegation) }),
  };
}

/** What a model calls is one level deeper than the model, which bounds an agent that is its own tool. */
export function executorOfTools(objective: string, { runAgent, depth }: Delegation): Execution['execute'] {
  return (node, scope, place) =>
    execute(node, scope, place, treeRunners(objective, { runAgent, depth: depth + 1 }));
}

/** Args become references to one variable, so that text in them is never read as a reference. */
async function withArgs(node: StepNode, { resolver, place }: Call): Promise<StepNode> {
  if (!node.args) return node;
  const args = await variableOf(node.args, resolver.scope, place);
  if (!isObject(args.result)) {
    const msg = `The params of "${node.component}" must be an object.`;
    throw FabricError.of('params', { loc: ['params'], type: 'dict_type', msg });
  }
  resolver.scope = withName(resolver.scope, 'args', args);
  const references = mapValues(args.result, (_, name) => `{{${formatKeyPath(['args', 'result', name])}}}`);
  return { ...node, params: { ...node.params, ...references } };
}

function withPorts(node: StepNode, call: Call): Call {
  const { resolver, place } = call;
  const ports = own(place.run.spec.skills, node.component)?.inputs ?? {};
  return {
    ...call,
    inputs: resolver.bind(bindPorts(ports, node.inputs ?? {}, handlesOf(resolver.scope.inputs))),
  };
}

async function runAgentNode(
  node: AgentNode,
  { inputs, resolver, place }: Call,
  { runAgent, depth }: Delegation,
): Promise<NodeOutcome> {
  const { path } = place.frame;
  const agent = own(place.run.spec.agents, node.agent);
  if (!agent) {
    const msg = `There is no agent "${node.agent}".`;
    return failed(path, FabricError.of('plan', { type: 'unknown_agent', msg }).toJSON());
  }
  const board = { ...resolver.scope.inputs, ...inputs };
  const keys = node.inputs ? Object.keys(inputs) : defaultKeys(agent, board);
  const written = typeof node.instruction === 'string' ? { fill: node.instruction } : node.instruction;
  const instruction = await evaluateText(written, resolver, place);
  const ended = await runAgent({ agent, instruction, board, depth, place }, keys);
  const { status, errors, output, outputs, answer, sources, posted = {} } = ended;
  if (status === 'failed') return failed(path, errors[0]!);
  place.frame.errors.push(...errors);
  const basis = own(posted, path)?.quoted ? 'quoted' : 'computed';
  const result = node.report_text ? { text: answer.text, output } : output;
  const origins = originsOf(ended, node.report_text ? ['result', 'output'] : ['result']);
  const reported: Reported = {
    ...finished(path, result, { outputs, answer, basis, origins }),
    sources,
  };
  return reported;
}

/** An agent that ran a plan lists its steps' results, which are still those steps' own. */
function originsOf({ output, sources }: AgentOutcome, outputAt: readonly string[]): Origin[] {
  return Object.entries(sources).flatMap(([id, { path, basis, result, origins }]) => {
    if (valueAt(output, ['step_results', id]) !== result) return [];
    const at = [...outputAt, 'step_results', id];
    const inner = origins.filter((origin) => origin.at[0] === 'result');
    return [
      { at, path, from: ['result'], basis },
      ...inner.map((origin) => ({ ...origin, at: [...at, ...origin.at.slice(1)] })),
    ];
  });
}
