import type { ModelNode } from '../../contracts/plan-tree.ts';
import type { Call } from '../../runtime/executor.ts';
import { evaluateText } from '../../runtime/formula.ts';
import { failed, finished, type NodeOutcome } from '../../runtime/outcome.ts';
import { quoteAnswer } from '../answers/compose.ts';
import { converse } from '../converse.ts';
import { readTextReply } from '../reply-json.ts';

export async function runModel(node: ModelNode, { resolver, place }: Call): Promise<NodeOutcome> {
  const { path } = place.frame;
  const said = await converse(place, {
    purpose: 'prompt',
    tuning: node,
    system: node.system ? await evaluateText(node.system, resolver, place) : '',
    prompt: await evaluateText(node.prompt, resolver, place),
    judge: readTextReply,
  });
  if ('error' in said) return failed(path, said.error);
  return finished(path, said.value, { basis: 'quoted', answer: quoteAnswer(said.value, path) });
}
