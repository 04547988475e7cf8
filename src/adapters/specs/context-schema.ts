import { z } from 'zod';
import { idSchema } from '../../core/contracts/plan.ts';
import { flag, json, prose } from './fields.ts';

const toolKeys = {
  name: z
    .string()
    .regex(/^[\w-]{1,64}$/, 'Use up to 64 letters, digits, "_" and "-".')
    .optional(),
  description: prose.optional(),
  approval: flag.optional(),
};

/** Each is known by the key that it is named for. */
export const TOOL_SCHEMAS = {
  component: z.strictObject({ component: prose, ...toolKeys }),
  agent: z.strictObject({ agent: prose, ...toolKeys }),
  mcp: z.strictObject({
    mcp: prose,
    only: z.array(prose).min(1).optional(),
    approval: z.union([flag, z.array(prose)]).optional(),
  }),
};

export const toolSchema = z.union([prose, ...Object.values(TOOL_SCHEMAS)]);

const placing = { slot: z.enum(['system', 'messages']).optional(), cache: flag.optional() };
const triggering = { when: prose.optional(), after: prose.optional() };
const skillName = prose.regex(/^[^/\n]+$/, 'A name is one line with no "/".');
const searching = {
  top_k: z.int().min(1).optional(),
  threshold: z.number().min(0).max(1).optional(),
  embedding_model: prose.optional(),
};

/** Each is known by the key that it is named for. `tool` is what an item of `tools` must fit. */
// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- zod infers it
export function flavourSchemas<Tool extends z.ZodType>(tool: Tool) {
  const tools = z.array(tool).optional();
  const skill = { tools, preload: flag.optional(), ...placing };
  return {
    steering: z.strictObject({ steering: prose, id: prose.optional(), ...placing }),
    instruction: z.strictObject({
      instruction: prose,
      id: prose.optional(),
      tools,
      ...triggering,
      ...placing,
    }),
    skill: z.strictObject({ skill: skillName, description: prose, body: prose.optional(), ...skill }),
    agent_skill: z.strictObject({ agent_skill: skillName, ...skill }),
    fact: z.strictObject({
      fact: idSchema,
      value: json.refine((value) => value !== undefined, { error: '' }),
      description: prose.optional(),
      ...triggering,
      ...placing,
    }),
    memory: z.strictObject({
      memory: prose,
      kind: z.enum(['window', 'summary', 'facts', 'search']),
      scope: z.enum(['conversation', 'tenant']).optional(),
      turns: z.int().min(1).optional(),
      keep_turns: z.int().min(0).optional(),
      extract: flag.optional(),
      ...searching,
      ...triggering,
      ...placing,
    }),
    retrieval: z.strictObject({ retrieval: prose, ...searching, ...triggering, ...placing }),
  };
}

const rule = z.strictObject({
  when: prose,
  then: z.enum(['retry', 'fallback', 'fail']),
  reason: prose.optional(),
});

export const gateSchema = z.strictObject({
  before: z.array(rule.extend({ then: z.enum(['fallback', 'fail']) })).optional(),
  after: z.array(rule).optional(),
  fallback: z.array(prose).optional(),
  max_attempts: z.int().min(1).optional(),
  breaker: z.strictObject({ failures: z.int().min(1), cooldown_ms: z.int().min(0) }).optional(),
});
