import { z } from 'zod';
import { isList, isObject, type Json, type Key } from '../values/json.ts';

export type Schema = boolean | Keywords;
export type Keywords = z.infer<typeof keywords>;
export type TypeName = z.infer<typeof typeName>;

const typeName = z.enum(['object', 'array', 'string', 'number', 'integer', 'boolean', 'null']);
const schema = z.custom<boolean | object>(
  (value) => typeof value === 'boolean' || isObject(value),
  'Expected a schema: an object, true or false.',
);
const schemas = z.array(schema);
const named = z.record(z.string(), schema);
const names = z.array(z.string());
const count = z.int().min(0);
const exclusive = z.union([z.number(), z.boolean()]);
const unsupported = z.custom<never>(() => false, 'This keyword is not supported. Use "$ref".');

/** One level of a schema, from draft 4 to 2020-12. Any other key is an annotation. */
export const keywords = z
  .object({
    $id: z.string(),
    $anchor: z.string(),
    $ref: z.string(),
    $dynamicRef: unsupported,
    $recursiveRef: unsupported,
    $defs: named,
    definitions: named,
    type: z.union([z.array(typeName).min(1), typeName]),
    nullable: z.boolean(),
    enum: z.array(z.custom<Json>()),
    const: z.custom<Json>(),
    allOf: schemas,
    anyOf: schemas.min(1),
    oneOf: schemas.min(1),
    not: schema,
    if: schema,
    then: schema,
    else: schema,
    minimum: z.number(),
    maximum: z.number(),
    exclusiveMinimum: exclusive,
    exclusiveMaximum: exclusive,
    multipleOf: z.number().positive(),
    minLength: count,
    maxLength: count,
    pattern: z.string(),
    format: z.string(),
    prefixItems: schemas,
    items: z.union([schemas, schema]),
    additionalItems: schema,
    unevaluatedItems: schema,
    contains: schema,
    minContains: count,
    maxContains: count,
    minItems: count,
    maxItems: count,
    uniqueItems: z.boolean(),
    properties: named,
    patternProperties: named,
    additionalProperties: schema,
    unevaluatedProperties: schema,
    propertyNames: schema,
    required: names,
    dependentRequired: z.record(z.string(), names),
    dependentSchemas: named,
    dependencies: z.record(z.string(), z.union([names, schema])),
    minProperties: count,
    maxProperties: count,
  })
  .partial();

/** Keywords whose schemas apply to the same value as the schema that holds them. */
export const IN_PLACE = [
  'allOf',
  'anyOf',
  'oneOf',
  'not',
  'if',
  'then',
  'else',
  'dependentSchemas',
  'dependencies',
] as const;

export const NESTING = [
  ...IN_PLACE,
  '$defs',
  'definitions',
  'prefixItems',
  'items',
  'additionalItems',
  'unevaluatedItems',
  'contains',
  'properties',
  'patternProperties',
  'additionalProperties',
  'unevaluatedProperties',
  'propertyNames',
] as const;

const BY_NAME = /^(?:\$defs|definitions|properties|patternProperties|dependentSchemas|dependencies)$/;

/** The schemas under some of a schema's keywords, but for `true` and `false`, with the keys to each. */
export function* partsOf(whole: Keywords, under: readonly (keyof Keywords)[]): Iterable<[Key[], Keywords]> {
  for (const keyword of under) {
    const held: unknown = whole[keyword];
    if (isList(held)) {
      for (const [index, part] of held.entries()) if (isObject(part)) yield [[keyword, index], part];
    } else if (isObject(held) && BY_NAME.test(keyword)) {
      for (const [name, part] of Object.entries(held)) if (isObject(part)) yield [[keyword, name], part];
    } else if (isObject(held)) yield [[keyword], held];
  }
}
