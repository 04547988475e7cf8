import type { CallToolResult, Tool } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { errorFrom, type ErrorDetail } from '../../core/errors/fabric-error.ts';
import { validate } from '../../core/errors/validate.ts';
import type { JsonObject } from '../../core/values/json.ts';
import type { RunOptions } from '../../fabric/run-options.ts';
import type { Confined } from './roots.ts';

/** What one call works with. */
export interface Call {
  workspace: Confined;
  controls: Pick<RunOptions, 'signal' | 'onEvent'>;
}

export interface McpTool {
  definition: Tool;
  call(args: JsonObject, call: Call): Promise<CallToolResult>;
}

/** A tool whose arguments one schema both describes and checks. */
export function defineTool<Args>(
  { args: schema, ...definition }: Omit<Tool, 'inputSchema'> & { args: z.ZodType<Args> },
  perform: (args: Args, call: Call) => CallToolResult | Promise<CallToolResult>,
): McpTool {
  return {
    definition: { ...definition, inputSchema: jsonSchemaOf(schema) as Tool['inputSchema'] },
    async call(args, call) {
      const { value, problems } = validate(schema, withoutNulls(args));
      refuse(problems);
      return perform(value!, call);
    },
  };
}

export function jsonSchemaOf(schema: z.ZodType): JsonObject {
  const { $schema, ...rest } = z.toJSONSchema(schema, { unrepresentable: 'any' });
  return rest as JsonObject;
}

/** Models write null for an argument that they have no use for. */
export function withoutNulls(args: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(args).filter(([, value]) => value !== null));
}

export function refuse(problems: readonly ErrorDetail[]): void {
  if (problems.length > 0) throw errorFrom('params', problems, `There are ${problems.length} problems.`);
}
