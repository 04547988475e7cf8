import type { Answer } from '../contracts/answer.ts';
import { PLAN_TREE_VERSION } from '../contracts/plan-tree.ts';
import type { RunTarget } from '../contracts/run.ts';
import { FabricError } from '../errors/fabric-error.ts';
import { execute } from '../runtime/executor.ts';
import { finished, isFault, isFinished, producerOf, type Finished, type Values } from '../runtime/outcome.ts';
import type { Place } from '../runtime/place.ts';
import { valueAt } from '../values/json.ts';
import { answerByRules, answerOfStep } from './answers/by-rules.ts';
import { NO_ANSWER, quoteAnswer } from './answers/compose.ts';
import { outline } from './answers/outline.ts';
import { retell } from './answers/retell.ts';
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
  place.frame.warnings.push(...(target.warnings ?? []));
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
  if (isFault(outcome)) return agentFailure(outcome.error);
  if (!isFinished(outcome)) return { status: 'ok', answer: NO_ANSWER, outputs, output: null, errors: [] };
  const field = target.tree.answer;
  return {
    status: 'ok',
    answer: await (field ? answerIn(field, place, outcome) : answerOf(place, outcome)),
    outputs,
    output: outcome.result,
    errors: [],
  };
}

async function answerIn(field: string, place: Place, outcome: Finished): Promise<Answer> {
  const told = valueAt(outcome.result, [field]);
  if (told === undefined) return answerOf(place, outcome);
  if (typeof told === 'string' || producerOf(outcome, ['result', field]).basis === 'quoted')
    return retell(outline(told), outcome);
  // Under its own key, so that each claim still leads to its place in the result.
  return answerOf(place, { ...outcome, result: { [field]: told } });
}

async function answerOf(place: Place, outcome: Finished): Promise<Answer> {
  const { answer, component, path, result } = outcome;
  if (answer) return answer;
  const id = /(\w+)$/.exec(path)?.[1] ?? 'output';
  if (component) return answerOfStep(place, id, outcome);
  if (producerOf(outcome, ['result']).basis === 'quoted') return quoteAnswer(outline(result), path);
  if (typeof result !== 'string') return answerOfStep(place, id, { ...outcome, parts: undefined });

  // Code that wrote a text is called again by verify, so its numbers are as good as any other value that it gives.
  const { text, claims } = quoteAnswer(result, path);
  const source = { basis: 'computed' as const, ref: `${id}.result`, at: ['result'] };
  return { text, claims: claims.map((claim) => ({ ...claim, ...source })) };
}
