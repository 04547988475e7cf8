import { z } from 'zod';
import {
  anyObject,
  anyValue,
  count,
  filled,
  identifier,
  text,
  textLike,
  texts,
  version,
} from './shape-parts.ts';

const amount = z.number().min(0);
const penalty = z.number().min(-2).max(2);
const mediaType = textLike(/^[a-z0-9_]+$/, 'a media type of small letters, digits and "_"');

export const variableShape = z.strictObject({
  name: identifier,
  type: text,
  required: z.boolean(),
  default: anyValue.optional(),
  description: text.optional(),
  example: anyValue.optional(),
  validation: z
    .strictObject({
      pattern: text,
      min_length: z.int().min(0),
      max_length: count,
      minimum: z.number(),
      maximum: z.number(),
      enum: z.array(anyValue),
    })
    .partial()
    .optional(),
  binding: z
    .strictObject({
      kind: text.optional(),
      field: text.optional(),
      auto_populate: z.boolean().default(false),
      filter: text.optional(),
    })
    .optional(),
});

export const parametersShape = z
  .strictObject({
    temperature: amount.max(2),
    max_tokens: count,
    top_p: amount.max(1),
    top_k: count.nullable(),
    frequency_penalty: penalty,
    presence_penalty: penalty,
  })
  .partial();

export const validatorShape = z.strictObject({
  type: filled,
  enabled: z.boolean().default(true),
  fail_on_violation: z.boolean().default(false),
  message: text.optional(),
  params: anyObject.default({}),
});

export const evalShape = z.strictObject({
  id: filled,
  type: filled,
  trigger: text,
  enabled: z.boolean().default(true),
  sample_percentage: amount.max(100).default(5),
  params: anyObject.default({}),
  metric: z
    .object({
      name: textLike(/^[a-zA-Z_:][a-zA-Z0-9_:]*$/, 'a Prometheus metric name'),
      type: z.enum(['gauge', 'counter', 'histogram', 'boolean']),
      range: z.object({ min: z.number(), max: z.number() }).partial().optional(),
    })
    .catchall(anyValue)
    .optional(),
  threshold: z.strictObject({ operator: text, value: z.number() }).partial().optional(),
  description: text.optional(),
  message: text.optional(),
  when: anyObject.optional(),
  groups: texts.optional(),
});

const fileLimits = { max_size_mb: count, allowed_formats: texts };
const recording = z.strictObject({ ...fileLimits, max_duration_sec: count, require_metadata: z.boolean() });

const mediaExample = z.strictObject({
  name: text,
  description: text.optional(),
  role: z.enum(['user', 'assistant', 'system']),
  parts: z
    .array(
      z.strictObject({
        type: mediaType,
        text: text.optional(),
        media: z
          .strictObject({
            mime_type: text,
            file_path: text.optional(),
            url: text.optional(),
            base64: text.optional(),
            detail: z.enum(['low', 'high', 'auto']).optional(),
            caption: text.optional(),
          })
          .optional(),
      }),
    )
    .min(1),
});

/** Any other key gives the limits of a media type of the pack's own. */
export const mediaShape = z.looseObject({
  enabled: z.boolean(),
  supported_types: z.array(mediaType).optional(),
  image: z
    .strictObject({
      ...fileLimits,
      default_detail: text,
      require_caption: z.boolean(),
      max_images_per_msg: count,
    })
    .partial()
    .optional(),
  audio: recording.partial().optional(),
  video: recording.partial().optional(),
  document: z
    .strictObject({
      ...fileLimits,
      max_pages: count,
      require_metadata: z.boolean(),
      extraction_mode: z.enum(['text', 'structured', 'raw']),
    })
    .partial()
    .optional(),
  examples: z.array(mediaExample).optional(),
});

const otherMedia = z
  .looseObject({ ...fileLimits, require_metadata: z.boolean(), validation_params: anyObject })
  .partial();

const testedModel = z.strictObject({
  provider: text,
  model: text,
  date: text,
  success_rate: amount.max(1).optional(),
  avg_tokens: amount.optional(),
  avg_cost: amount.optional(),
  avg_latency_ms: amount.optional(),
  notes: text.optional(),
});

const overrideShape = z
  .strictObject({
    system_template: text,
    system_template_prefix: text,
    system_template_suffix: text,
    parameters: parametersShape,
  })
  .partial();

export const promptShape = z.strictObject({
  id: textLike(/^[a-z][a-z0-9_-]*$/, 'an id of small letters, digits, "_" and "-", with a letter first'),
  name: filled,
  version,
  description: text.optional(),
  system_template: filled,
  variables: z.array(variableShape).default([]),
  tools: texts.default([]),
  tool_policy: z
    .strictObject({
      tool_choice: z.enum(['auto', 'required', 'none']).default('auto'),
      max_rounds: count.default(5),
      max_tool_calls_per_turn: count.default(10),
      blocklist: texts.default([]),
    })
    .prefault({}),
  parameters: parametersShape.default({}),
  validators: z.array(validatorShape).default([]),
  evals: z.array(evalShape).default([]),
  model_overrides: z.record(text, overrideShape).default({}),
  media: (mediaShape.catchall(otherMedia) as z.ZodType as typeof mediaShape).optional(),
  pipeline: z
    .strictObject({
      stages: texts,
      middleware: z.array(z.strictObject({ type: text, config: anyObject.optional() })).optional(),
    })
    .optional(),
  tested_models: z.array(testedModel).optional(),
});
