import { z } from 'zod';
import { NAME_PATTERN } from '../../core/contracts/plan.ts';
import type { ParamSpec } from '../../core/contracts/skill.ts';
import { onFailureSchema } from '../../core/contracts/written-step.ts';
import { exampleSchema } from './example-schema.ts';
import { flag, json, jsonObject, prose, temperature, withoutNulls } from './fields.ts';

const jsonType = z.enum(['string', 'number', 'integer', 'boolean', 'array', 'object', 'null']);
const count = z.int().min(0);

// YAML reads the bare word in `type: [string, null]` as a value.
const spellNull = (value: unknown): unknown => (value === null ? 'null' : value);
const orEmpty = (value: unknown): unknown => value ?? {};

const valueSchema: z.ZodType<ParamSpec> = z.lazy(() => z.preprocess(orEmpty, valueFields));

const valueFields = z.strictObject({
  type: z
    .preprocess(
      (value) => (Array.isArray(value) ? value.map(spellNull) : spellNull(value)),
      z.union([z.string().pipe(jsonType), z.array(jsonType).min(1)]),
    )
    .optional(),
  description: z.string().optional(),
  enum: z
    .array(z.union([z.string(), z.number(), z.boolean(), z.null()]))
    .min(1)
    .optional(),
  items: valueSchema.optional(),
  properties: z.record(z.string(), valueSchema).optional(),
  additionalProperties: z.union([z.boolean(), valueSchema]).optional(),
  minimum: z.number().optional(),
  maximum: z.number().optional(),
  exclusiveMinimum: z.number().optional(),
  exclusiveMaximum: z.number().optional(),
  minItems: count.optional(),
  maxItems: count.optional(),
  format: z.enum(['path', 'expression', 'reference']).optional(),
  required: z.union([flag, z.array(z.string())]).optional(),
  default: json.optional(),
  example: json.optional(),
});

const portSchema = z.preprocess(
  (value) => withoutNulls(orEmpty(value)),
  z.strictObject({
    type: prose.default('any'),
    required: flag.default(true),
    description: z.string().optional(),
    constraints: jsonObject.default({}),
  }),
);

const fieldName = z.string().regex(/^[A-Za-z_]\w*$/, 'Use letters, digits and "_", starting with a letter.');
const VERSION = 'Write the version as three numbers, such as 1.0.0.';

const common = z.strictObject({
  name: z.string().regex(NAME_PATTERN, 'Use lower-case letters, digits and "_", starting with a letter.'),
  version: z.string(VERSION).regex(/^\d+\.\d+\.\d+$/, VERSION),
  description: prose,
  kind: z.enum(['component', 'pipeline']).optional(),
  title: prose.optional(),
  domain: prose.optional(),
  category: prose.optional(),
  tags: z.array(z.string()).optional(),
  enabled: flag.optional(),
  llm: jsonObject.optional(),
  params: z.record(fieldName, valueSchema).optional(),
  inputs: z.record(fieldName, portSchema).optional(),
  examples: z.array(exampleSchema).optional(),
});

export const componentSchema = common.extend({
  runtime: z.enum(['code', 'prompt']).optional(),
  outputs: z.record(fieldName, portSchema).optional(),
  reads: flag.optional(),
  prompt: z
    .preprocess(
      withoutNulls,
      z.strictObject({
        model: prose.optional(),
        temperature: temperature.optional(),
        grounding: flag.optional(),
      }),
    )
    .optional(),
});

export const pipelineSchema = common.extend({
  steps: z.array(z.unknown()).min(1),
  on_failure: onFailureSchema.optional(),
  outputs: z
    .record(fieldName, z.string('Name the source of a pipeline\'s output as "<step>.<port>".'))
    .optional(),
  expose_as_component: flag.optional(),
});

export type CommonFields = z.output<typeof common>;
