import type { AskNode, ToolNode, ValueNode } from '../contracts/plan-tree.ts';
import { isObject } from '../values/json.ts';
import { performTool } from './calls.ts';
import { evaluate, evaluateText } from './formula.ts';
import type { Execution } from './graph.ts';
import { failed, finished, type NodeOutcome } from './outcome.ts';
import { askPerson, refusalOf } from './person.ts';

export async function runValue(node: ValueNode, { resolver, place }: Execution): Promise<NodeOutcome> {
  const at = node.overtime ? { ...place, interrupts: { ...place.interrupts, undoing: true } } : place;
  return finished(place.frame.path, await evaluate(node.value, resolver, at), { basis: resolver.basis });
}

export async function runTool(node: ToolNode, { resolver, place }: Execution): Promise<NodeOutcome> {
  const { path } = place.frame;
  const args = await evaluate(node.args, resolver, place);
  const shown = node.shown ? await evaluate(node.shown, resolver, place) : args;
  const refusal = node.approval ? await refusalOf(place, node.tool, shown) : undefined;
  if (refusal) return failed(path, refusal);
  const called = await performTool(place, node.tool, args);
  if ('error' in called) return failed(path, called.error);
  return finished(path, called.value, { basis: 'quoted', params: isObject(args) ? args : { input: args } });
}

export async function runAsk(node: AskNode, { resolver, place }: Execution): Promise<NodeOutcome> {
  const { path } = place.frame;
  const text = await evaluateText(node.question, resolver, place);
  const answered = await askPerson(place, {
    kind: 'question',
    text,
    ...(node.schema && { schema: node.schema }),
    ...(node.details && { details: await evaluate(node.details, resolver, place) }),
  });
  if ('error' in answered) return failed(path, answered.error);
  return finished(path, answered.value, { basis: 'quoted', params: { question: text } });
}
