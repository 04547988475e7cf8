import { z } from 'zod';
import { budgetSchema } from '../../core/contracts/budget-schema.ts';
import { isObject, type Json, type JsonObject } from '../../core/values/json.ts';

const json = z.unknown() as z.ZodType<Json>;
// A zod record would drop a key named "__proto__" in silence.
const object = json.refine(isObject, 'Expected an object.').meta({ type: 'object' }) as z.ZodType<JsonObject>;
const name = z.string().min(1).max(256);
const digits = z.string().regex(/^\d{1,15}$/, 'Expected a whole number.');

export const runPath = z.strictObject({
  id: z
    .string()
    .regex(/^\w[\w-]{0,63}$/, "This is not a run's id, which has only letters, digits and hyphens.")
    .describe("A run's whole id."),
});

export const uploadQuery = z.strictObject({
  name: name.describe("The file's name, without a folder. Its extension chooses the reader."),
});

const inputId = z.string().describe('An id from POST /inputs.');

export const runRequest = z
  .strictObject({
    question: z.string().describe('Alone, it goes to the root agent. With a target, it is the instruction.'),
    target: z
      .union([z.string(), z.looseObject({})], 'Expected a name from /catalog, or a plan.')
      .describe('A name from /catalog, or a plan.') as z.ZodType<string | JsonObject>,
    params: object.describe("A skill's params, a payload's fields or a prompt's variables."),
    payload: json.describe("A workflow's whole payload."),
    inputs: z.record(
      z.string(),
      z.union([inputId, z.strictObject({ id: inputId, options: object.optional() })]),
    ),
    conversation: name,
    tenant: name,
    budget: budgetSchema.partial().describe("It may only lower the fabric's."),
    as_of: z.iso.date('Expected a date, as YYYY-MM-DD.'),
    wait: z.boolean().describe('Reply with the result, once the run ends or pauses.'),
  })
  .partial();

export const runHeaders = z.object({
  'idempotency-key': name.optional().describe('A repeat of the request with this key gives the same run.'),
});

export const answerHeaders = z.object({
  'idempotency-key': name.optional().describe('A repeat of the request with this key answers nothing more.'),
});

export const listQuery = z.strictObject({
  limit: z
    .string()
    .regex(/^([1-9]\d?|[1-4]\d\d|500)$/, 'Expected a whole number from 1 to 500.')
    .optional(),
  cursor: name.optional().describe('The next_cursor of the page before.'),
  tenant: name.optional().describe("Only this tenant's runs."),
});

export const eventHeaders = z.object({
  'last-event-id': digits.optional().describe('Only later events are sent.'),
});

export const whyQuery = z.strictObject({
  number: z.string().min(1).describe('A number as the answer shows it, or a reference.'),
});

export const answerRequest = z.strictObject({
  answer: json.refine((given) => given !== undefined),
  question: z.string().optional().describe("The question's path. Needed when several are waiting."),
  wait: runRequest.shape.wait,
});

export const verifyRequest = z.strictObject({
  head: z.string().optional().describe("The run's hash as it was kept elsewhere."),
});
