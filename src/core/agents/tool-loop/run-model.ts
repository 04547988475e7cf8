import { z } from 'zod';
import type { Formula } from '../../contracts/formula.ts';
import type { Attachment, Message } from '../../contracts/model.ts';
import type { ModelNode } from '../../contracts/plan-tree.ts';
import { errorFrom, FabricError, under } from '../../errors/fabric-error.ts';
import { suggest } from '../../errors/suggest.ts';
import { validate } from '../../errors/validate.ts';
import { evaluate, evaluateText } from '../../runtime/formula.ts';
import type { Execution } from '../../runtime/graph.ts';
import { isFinished, type NodeOutcome } from '../../runtime/outcome.ts';
import { userWords } from '../../runtime/place.ts';
import { findNode, Resolver, stateOf } from '../../runtime/scope.ts';
import { evidenceFor } from '../answers/evidence.ts';
import { roomFor, section, sections } from '../prompts/layout.ts';
import { Findings } from './findings.ts';
import { runLoop } from './loop.ts';

const HISTORY = z.array(z.object({ role: z.enum(['system', 'user', 'assistant']), content: z.string() }));

const ATTACHMENTS = z.array(
  z
    .strictObject({
      media_type: z.string(),
      name: z.string().optional(),
      max_tokens: z.int().positive().optional(),
      data: z.string().optional(),
      url: z.string().optional(),
    })
    .refine(({ data, url }) => (data === undefined) !== (url === undefined), 'Give either "data" or "url".'),
);

/** Runs a model node: works out its texts, and hands them to the loop. */
export async function runModel(node: ModelNode, execution: Execution): Promise<NodeOutcome> {
  const { resolver, place } = execution;
  const authored: string[] = [];
  const system = node.system ? await textOf(node.system, execution, authored) : '';
  const message = await textOf(node.prompt, execution, authored);
  const history = node.history && (await listOf(node.history, 'history', HISTORY, execution));
  const attachments =
    node.attachments && (await listOf(node.attachments, 'attachments', ATTACHMENTS, execution));
  authored.push(...(history ?? []).flatMap(({ role, content }) => (role === 'user' ? [content] : [])));

  const findings = new Findings(place, roomFor(place, 'prompt', node, 'results'));
  const cited = await describeCited(node.cite ?? [], findings, execution);
  const evidence = await evidenceFor(place, {}, node.grounding ? Object.values(resolver.scope.inputs) : []);
  const briefing = {
    purpose: 'prompt' as const,
    name: 'reply',
    system,
    message,
    prompt: sections(cited, message),
    ...(history && { history: history as Message[] }),
    ...(attachments && { attachments: attachments as Attachment[] }),
    evidence: { ...evidence, quotable: [...evidence.quotable, ...authored] },
    question: [...userWords(place.run), ...authored].join('\n'),
    findings,
  };
  return runLoop(node, briefing, execution);
}

/** A text that holds nothing which a model or a tool said is as good as the user's, and joins `authored`. */
async function textOf(formula: Formula, { resolver, place }: Execution, authored: string[]): Promise<string> {
  const reader = new Resolver(resolver.scope);
  const text = await evaluateText(formula, reader, place);
  for (const [path, basis] of reader.used) resolver.used.set(path, basis);
  if (!reader.resolvedQuoted) authored.push(text);
  return text;
}

async function listOf<T>(
  formula: Formula,
  name: string,
  schema: z.ZodType<T[]>,
  { resolver, place }: Execution,
): Promise<T[]> {
  const { value, problems } = validate(schema, (await evaluate(formula, resolver, place)) ?? []);
  if (value) return value;
  throw errorFrom('params', [...under([name], problems)], `The model's ${name} is not valid.`);
}

async function describeCited(
  ids: readonly string[],
  findings: Findings,
  { resolver }: Execution,
): Promise<string> {
  const described: string[] = [];
  for (const [index, id] of ids.entries()) {
    const outcome = findNode(resolver.scope, id);
    if (!outcome) {
      const hint = suggest(id, stateOf(resolver.scope).names());
      const msg = `There is no earlier step "${id}".`;
      throw FabricError.of('params', { loc: ['cite', index], type: 'unknown_reference', msg, hint });
    }
    resolver.use(id);
    described.push(isFinished(outcome) ? await findings.add(id, outcome) : `${id} has no result.`);
  }
  return section('Results', sections(...described));
}
