import { z } from 'zod';
import { idSchema } from '../../core/contracts/plan.ts';
import { flag, json, jsonObject, prose, temperature, withoutNulls } from './fields.ts';

export const AGENT_KINDS = ['llm', 'function', 'pipeline', 'planner', 'supervisor', 'remote'] as const;

const names = z.array(prose);

const MAX_TIMEOUT_SEC = 86_400;

// A card's address is recorded with each run, so it must hold no credential.
const cardUrl = z
  .string()
  .regex(/^https?:\/\/[^\s/?#@]+(\/[^\s?#]*)?$/, {
    error: 'Expected an http or https address with no password or query. A token goes in "token_env".',
    abort: true,
  })
  .refine((url) => URL.canParse(url), 'This is not a valid address.');

export const optionsSchema = z
  .object({
    check_grounding: flag.optional(),
    repair: flag.optional(),
    direct: flag.optional(),
    fail_policy: z.enum(['continue', 'fail_fast']).optional(),
    input_map: z.record(z.string(), prose).optional(),
    params: jsonObject.optional(),
    max_replans: z.int().min(0).optional(),
  })
  .catchall(json);

export const agentSchema = z.strictObject({
  name: idSchema.optional(),
  kind: z.enum(AGENT_KINDS),
  description: prose.optional(),
  role: prose.optional(),
  goal: prose.optional(),
  backstory: prose.optional(),
  backend: prose.optional(),
  fallback: prose.optional(),
  model: prose.optional(),
  temperature: temperature.optional(),
  max_retries: z.int().min(1).max(6).optional(),
  inputs: names.optional(),
  capabilities: names.optional(),
  options: z.preprocess(withoutNulls, optionsSchema).optional(),
  output_schema: prose.optional(),
  // Their items are checked one by one, so that a fault in one hides none in the others.
  tools: z.array(json).optional(),
  context: z.array(json).optional(),
  gate: jsonObject.optional(),
  max_rounds: z.int().min(1).optional(),
  function: prose.optional(),
  pipeline: prose.optional(),
  domains: names.optional(),
  interpret: z.enum(['rules', 'llm', 'none']).optional(),
  sub_agents: names.optional(),
  strategy: z.enum(['router', 'sequential']).optional(),
  synthesize: flag.optional(),
  max_delegations: z.int().min(1).optional(),
  card: cardUrl.optional(),
  token_env: z
    .string()
    .regex(
      /^[A-Z_][A-Z\d_]*$/,
      'Expected the name of an environment variable, in capitals, and not the token.',
    )
    .optional(),
  timeout_sec: z.number().positive().max(MAX_TIMEOUT_SEC).optional(),
  send_files: flag.optional(),
});

export type AgentFields = Partial<z.output<typeof agentSchema>>;
