import { z } from 'zod';
import { HEDDLE_VERSION } from '../../adapters/code/installation.ts';
import { groupBy } from '../../core/values/group-by.ts';
import { mapValues } from '../../core/values/json.ts';
import { RESPONSES } from './responses.ts';
import type { Reply, Route } from './route.ts';

const SCHEMAS = '#/components/schemas/';

export function openApiOf(routes: readonly Route[], needsToken: boolean): object {
  const paths = [...groupBy(routes, ({ url }) => url)].map(([url, operations]) => [
    url,
    Object.fromEntries(operations.map((route) => [route.method, operationOf(route)])),
  ]);
  return {
    openapi: '3.1.0',
    info: {
      title: 'Heddle',
      version: HEDDLE_VERSION,
      description: 'Models plan and explain; only code computes.',
    },
    security: [{ token: [] }, ...(needsToken ? [] : [{}])],
    paths: Object.fromEntries(paths) as object,
    components: { securitySchemes: { token: { type: 'http', scheme: 'bearer' } }, schemas: namedSchemas() },
  };
}

function namedSchemas(): object {
  const registry = z.registry<{ id: string }>();
  for (const [id, schema] of Object.entries(RESPONSES)) registry.add(schema, { id });
  // As inputs, objects are left open, so that a later release may add a field.
  const { schemas } = z.toJSONSchema(registry, { io: 'input', uri: (id) => SCHEMAS + id });
  return mapValues(schemas, (schema) => ({ ...schema, $schema: undefined, $id: undefined }));
}

function schemaOf(schema: z.ZodType): z.core.JSONSchema.BaseSchema {
  const described = z.toJSONSchema(schema, { io: 'input' });
  delete described.$schema;
  return described;
}

function operationOf({ id, summary, takes = {}, takesFile, isPublic, replies }: Route): object {
  const content = takes.body ? { 'application/json': { schema: schemaOf(takes.body) } } : undefined;
  return {
    operationId: id,
    summary,
    ...(isPublic && { security: [] }),
    parameters: (['path', 'query', 'header'] as const).flatMap((place) => parametersOf(place, takes[place])),
    ...(content && { requestBody: { content } }),
    ...(takesFile && { requestBody: { required: true, content: { 'application/octet-stream': {} } } }),
    responses: mapValues<Reply, object>(
      { ...replies, default: ['A refusal or a failure.', 'Error'] },
      responseOf,
    ),
  };
}

function parametersOf(place: string, fields: z.ZodType | undefined): object[] {
  const { properties = {}, required = [] } = fields ? schemaOf(fields) : {};
  return Object.entries(properties).map(([name, schema]) => ({
    name,
    in: place,
    required: required.includes(name),
    schema,
  }));
}

function responseOf([description, content]: Reply): object {
  if (content === undefined) return { description };
  if (content.includes('/')) return { description, content: { [content]: {} } };
  return { description, content: { 'application/json': { schema: { $ref: SCHEMAS + content } } } };
}
