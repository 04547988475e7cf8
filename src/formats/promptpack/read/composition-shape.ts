import { z } from 'zod';
import { isObject, type Json } from '../../../core/values/json.ts';
import { anyObject, anyValue, count, identifier, text, texts } from './shape-parts.ts';

const operator = z.enum([
  'equals',
  'not_equals',
  'in',
  'not_in',
  'less_than',
  'less_than_or_equals',
  'greater_than',
  'greater_than_or_equals',
]);

export type Predicate =
  | { path: string; op: z.output<typeof operator>; value: Json }
  | { path: string; exists: boolean }
  | { all_of: Predicate[] }
  | { any_of: Predicate[] }
  | { not: Predicate };

/** The keys that each form of predicate needs, by the key that marks it. */
const FORMS = {
  op: ['path', 'op', 'value'],
  exists: ['path', 'exists'],
  all_of: ['all_of'],
  any_of: ['any_of'],
  not: ['not'],
};

// One object rather than a union, so that a problem is worded for the form that the author meant.
const predicate: z.ZodType<Predicate> = z.lazy(
  () =>
    z
      .object({
        path: text,
        op: operator,
        value: anyValue,
        exists: z.boolean(),
        all_of: z.array(predicate),
        any_of: z.array(predicate),
        not: predicate,
      })
      .partial()
      .superRefine(requireOneForm, { when: ({ value }) => isObject(value) }) as z.ZodType<Predicate>,
);

function requireOneForm(given: object, context: z.RefinementCtx): void {
  const forms = Object.entries(FORMS).filter(([mark]) => mark in given);
  if (forms.length !== 1) {
    const message = 'A predicate takes exactly one of "op", "exists", "all_of", "any_of" and "not".';
    context.addIssue({ code: 'custom', message });
    return;
  }
  for (const key of forms[0]![1].filter((needed) => !(needed in given))) {
    context.addIssue({ code: 'invalid_type', expected: 'nonoptional', path: [key] });
  }
}

const common = z.object({
  id: identifier,
  description: text.optional(),
  depends_on: texts.optional(),
  modifiers: z
    .object({ retry: z.object({ max_attempts: count.default(1) }).optional(), eval: texts.default([]) })
    .prefault({}),
});

const asksModel = common.extend({
  prompt_task: text,
  input: z.union([text, anyObject]).optional(),
  output_schema: text.optional(),
});

const promptStep = asksModel.extend({ kind: z.literal('prompt') });

const agentStep = asksModel.extend({
  kind: z.literal('agent'),
  tools: texts.optional(),
  termination: z
    .object({ max_steps: count, tool_called: text })
    .partial()
    .refine((given) => Object.keys(given).length > 0, 'Give "max_steps", "tool_called" or both.'),
});

const toolStep = common.extend({ kind: z.literal('tool'), tool: text, args: anyObject.default({}) });

const branchStep = common.extend({ kind: z.literal('branch'), predicate, then: text, else: text.optional() });

export type PromptStep = z.output<typeof promptStep>;
export type AgentStep = z.output<typeof agentStep>;
export type ToolStep = z.output<typeof toolStep>;
export type BranchStep = z.output<typeof branchStep>;
export interface ParallelStep extends z.output<typeof common> {
  kind: 'parallel';
  branches: Step[];
  /** In a checked pack, `strategy` is "barrier", "append" or "replace". */
  reduce: { strategy: string; into: string };
}
export type Step = PromptStep | AgentStep | ToolStep | BranchStep | ParallelStep;

const step: z.ZodType<Step> = z.lazy(() =>
  z.discriminatedUnion('kind', [
    promptStep,
    agentStep,
    toolStep,
    branchStep,
    common.extend({
      kind: z.literal('parallel'),
      branches: z.array(step).min(2),
      reduce: z.object({ strategy: text, into: text }),
    }),
  ]),
);

export const compositionShape = z.strictObject({
  version: z.literal(1),
  description: text.optional(),
  steps: z.array(step).min(1),
  output: text.optional(),
  input_schema: text.optional(),
  output_schema: text.optional(),
  engine: anyObject.optional(),
});
