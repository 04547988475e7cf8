import { z } from 'zod';
import { isObject } from '../../../core/values/json.ts';
import { compositionShape } from './composition-shape.ts';
import { evalShape, promptShape } from './prompt-shape.ts';
import {
  anyObject,
  anyValue,
  count,
  filled,
  oneOrMore,
  text,
  textLike,
  texts,
  version,
} from './shape-parts.ts';

export const toolShape = z.strictObject({
  name: text,
  description: filled,
  parameters: z
    .object({ type: z.literal('object'), properties: z.record(text, anyObject), required: texts.optional() })
    .catchall(anyValue)
    .optional(),
});

export const artifactShape = z.strictObject({
  type: text,
  description: text.optional(),
  mode: z.enum(['replace', 'append']).default('replace'),
});

export const stateShape = z
  .strictObject({
    prompt_task: text.optional(),
    description: text.optional(),
    on_event: z.record(text, text).default({}),
    orchestration: z.enum(['internal', 'external', 'hybrid', 'composition']).default('internal'),
    composition: text.optional(),
    persistence: text.optional(),
    terminal: z.boolean().default(false),
    max_visits: count.optional(),
    on_max_visits: text.optional(),
    artifacts: z.record(text, artifactShape).default({}),
    skills: text.optional(),
  })
  .superRefine(
    (state, context) => {
      const needed = state.orchestration === 'composition' ? 'composition' : 'prompt_task';
      // A misspelt mode leaves it open which of the two the state needs.
      if (needed in state || context.issues.some(({ path }) => path?.[0] === 'orchestration')) return;
      context.addIssue({ code: 'invalid_type', expected: 'string', path: [needed] });
    },
    { when: ({ value }) => isObject(value) },
  );

export const workflowShape = z.strictObject({
  version: count,
  entry: text,
  states: oneOrMore(stateShape, 'state'),
  engine: z
    .object({
      budget: z
        .strictObject({ max_total_visits: count, max_tool_calls: count, max_wall_time_sec: count })
        .partial()
        .default({}),
    })
    .prefault({}),
});

const memberShape = z.strictObject({
  description: text.optional(),
  tags: texts.default([]),
  input_modes: texts.default(['text/plain']),
  output_modes: texts.default(['text/plain']),
  state: text.optional(),
});

export const pathSkillShape = z.strictObject({ path: text, preload: z.boolean().default(false) });
export const inlineSkillShape = z.strictObject({ name: filled, description: filled, instructions: filled });

const cost = z.number().min(0);

export const packShape = z.strictObject({
  $schema: text.optional(),
  id: textLike(/^[a-z][a-z0-9-]*$/, 'an id of small letters, digits and "-", with a letter first').max(100),
  name: filled.max(200),
  version,
  description: text.max(5000).optional(),
  template_engine: z.strictObject({
    version: text,
    syntax: text,
    features: z
      .array(z.enum(['basic_substitution', 'fragments', 'conditionals', 'loops', 'filters']))
      .default([]),
  }),
  prompts: oneOrMore(promptShape, 'prompt'),
  fragments: z.record(text, text).default({}),
  tools: z.record(text, toolShape).default({}),
  evals: z.array(evalShape).default([]),
  skills: z.array(z.union([text, pathSkillShape, inlineSkillShape])).default([]),
  workflow: workflowShape.optional(),
  compositions: z.record(text, compositionShape).default({}),
  agents: z.strictObject({ entry: text, members: oneOrMore(memberShape, 'member') }).optional(),
  metadata: z
    .looseObject({
      domain: text,
      language: textLike(/^[a-z]{2}$/, 'a two-letter language code such as "en"'),
      tags: texts,
      cost_estimate: z.looseObject({ min_cost_usd: cost, max_cost_usd: cost, avg_cost_usd: cost }).partial(),
    })
    .partial()
    .optional(),
  compilation: z
    .looseObject({ compiled_with: text, created_at: text, schema: text, source: text.optional() })
    .optional(),
});
