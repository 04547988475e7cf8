import type { Answer } from '../contracts/answer.ts';
import { PLAN_TREE_VERSION } from '../contracts/plan-tree.ts';
import type { RunTarget } from '../contracts/run.ts';
import { FabricError } from '../errors/fabric-error.ts';
import { execute } from '../runtime/executor.ts';
import { finished, isFinished, producerOf, type Finished, type Values } from '../runtime/outcome.ts';
import type { Place } from '../runtime/place.ts';
import { answerByRules, answerOfStep } from './answers/by-rules.ts';
import { NO_ANSWER, quoteAnswer } from './answers/compose.ts';
import { outline } from './answers/outline.ts';
import { agentFailure } from './kinds/assignment.ts';
import { errorsIn, statusOf } from './kinds/run-plan.ts';
import { runAgent } from './run-agent.ts';
import type { Ending } from './summary.ts';
import { treeRunners } from './tree-runners.ts';

type TreeTarget = Extract<RunTarget, { kind: 'tree' }>;

/** Runs a program. Its payload is also the first node's `input`. */
export async function runTree(place: Place, target: TreeTarget, inputs: Values): Promise<Ending> {
  const { version, root } = target.tree;
  if (version !== PLAN_TREE_VERSION) {
    const msg = `The plan is of version ${String(version)}, and this Heddle runs version ${PLAN_TREE_VERSION}.`;
    return agentFailure(FabricError.of('plan', { loc: ['version'], type: 'unknown_format', msg }).toJSON());
  }
  const payload = finished('', target.payload ?? null, { uses: new Map() });
  const nodes = new Map([
    ['payload', payload],
    ['input', payload],
  ]);
  const runners = treeRunners(place.run.request.question, { runAgent, depth: 0 });
  const outcome = await execute(root, { inputs, nodes }, place, runners);
  const outputs = isFinished(outcome) ? outcome.outputs : {};
  if (root.kind === 'graph') {
    const parts = outcome.parts ?? new Map([[root.id, outcome]]);
    const answer = await answerByRules(place, parts, outputs);
    return { status: statusOf(parts), answer, outputs, errors: errorsIn(parts) };
  }
  if (!isFinished(outcome))
    return { status: 'failed', answer: NO_ANSWER, outputs, errors: outcome.error ? [outcome.error] : [] };
  return {
    status: 'ok',
    answer: await answerOf(place, outcome),
    outputs,
    output: outcome.result,
    errors: [],
  };
}

async function answerOf(place: Place, outcome: Finished): Promise<Answer> {
  const { answer, component, path, result } = outcome;
  if (answer) return answer;
  if (!component && (typeof result === 'string' || producerOf(outcome, ['result']).basis === 'quoted'))
    return quoteAnswer(outline(result), path);
  const { parts, ...whole } = outcome;
  return answerOfStep(place, /(\w+)$/.exec(path)?.[1] ?? 'output', component ? outcome : whole);
}
