import { z } from 'zod';
import type { AskNode, PlanNode } from '../core/contracts/plan-tree.ts';
import { defined } from '../core/values/defined.ts';
import type { Json } from '../core/values/json.ts';
import { block, type Block, type Exactly } from './block.ts';
import type { Given } from './lowering.ts';
import { anything, closure, fits, jsonSchemaOf, zodSchema } from './options.ts';
import { checkOf, isAllInJsonSchema } from './schemas.ts';

const optionsSchema = z.strictObject({
  question: z.union([z.string().min(1), closure]),
  answer: zodSchema,
  details: anything,
});

/** Pauses the run until a person answers. The answer is a text, unless `answer` says otherwise. */
export function ask<S, A extends z.ZodType = z.ZodString>(
  question: Given<S, string>,
  options: { answer?: A; details?: Json | ((state: S) => unknown) } = {},
): Block<S, z.output<Exactly<A>>> {
  const { answer = z.string(), details } = options;
  return block((id, lowering): PlanNode => {
    if (!fits(optionsSchema, { ...options, question, answer }, lowering))
      return { kind: 'value', id, value: { value: null } };
    const node = defined<AskNode>({
      kind: 'ask',
      id,
      question: lowering.formula(question),
      schema: jsonSchemaOf(answer, lowering.at('answer')),
      details: details === undefined ? undefined : lowering.at('details').formula(details),
    });
    if (isAllInJsonSchema(answer)) return node;
    return { kind: 'sequence', id, nodes: [node, checkOf(answer, { what: 'answer', owner: id }, lowering)] };
  });
}
