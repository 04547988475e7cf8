import { z } from 'zod';

const text = z.string();
const count = z.int().min(0);
const object = z.looseObject({});
const basis = z.enum(['computed', 'quoted', 'assumed']);
const ENDINGS = ['ok', 'partial', 'failed', 'paused', 'cancelled'] as const;

const detail = z.object({
  loc: z.array(z.union([text, z.int()])),
  type: text,
  msg: text,
  hint: text.optional(),
  file: text.optional(),
  line: count.optional(),
  column: count.optional(),
});

const error = z.object({
  category: text,
  message: text,
  recoverable: z.boolean(),
  step_id: text.optional(),
  details: z.array(detail),
});

const claim = z.object({
  text,
  start: count,
  end: count,
  value: z.unknown(),
  basis,
  ref: text.nullable(),
  path: text.nullable(),
});

const step = z.object({
  id: text,
  path: text,
  component: text,
  status: z.enum(['ok', 'repaired', 'failed', 'skipped', 'rolled_back']),
  result: z.unknown(),
  params: object,
  error: error.optional(),
});

const result = z.object({
  run_id: text,
  head: text,
  status: z.enum(ENDINGS),
  answer: z.object({ text, claims: z.array(claim) }),
  method: z.array(text),
  inputs: z.array(object),
  agents: z.array(object),
  steps: z.array(step),
  outputs: object,
  output: z.unknown().optional(),
  pending: z
    .array(z.object({ path: text, kind: z.enum(['question', 'approval']), text, schema: object.optional() }))
    .optional(),
  warnings: z.array(text),
  errors: z.array(error),
  usage: z.object({
    llm_calls: count,
    input_tokens: count,
    output_tokens: count,
    cost_usd: z.number().nullable(),
  }),
});

const summary = z.object({
  run_id: text,
  status: z.enum(['queued', 'running', 'interrupted', ...ENDINGS]),
  created_at: text,
  question: text,
  target: text.nullable(),
  conversation: text.nullable(),
  tenant: text.nullable(),
});

const described = z.object({ name: text, description: text });

/** By the names that they have in the OpenAPI document. */
export const RESPONSES = {
  Error: error,
  Health: z.object({ status: z.literal('ok') }),
  Catalog: z.object({
    root: text,
    skills: z.array(described.extend({ params: object, inputs: object, outputs: object })),
    agents: z.array(described.extend({ kind: text })),
    offers: z.array(described.extend({ kind: text, payload_schema: object.optional() })),
    budget: object,
  }),
  Input: z.object({ id: text, name: text, bytes: count }),
  Result: result,
  RunSummary: summary,
  Run: summary.extend({ result: result.optional() }),
  RunList: z.object({ runs: z.array(summary), next_cursor: text.nullable() }),
  Why: z.object({
    run_id: text,
    query: text,
    matches: z.array(z.object({ value: z.unknown(), basis, origin: text, steps: z.array(object) })),
  }),
  Verification: z.object({
    run_id: text.nullable(),
    head: text.nullable(),
    ok: z.boolean(),
    status: text,
    problem: detail.nullable(),
    notes: z.array(text),
    checked: z.record(text, count).nullable(),
  }),
  Document: object,
};
