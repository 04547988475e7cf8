import { z } from 'zod';
import { mcpName, SERVER_NAME, SERVER_NAME_RULE, serverTools } from '../core/contracts/mcp.ts';
import type { Tool } from '../core/contracts/model-task.ts';
import type { PlanNode } from '../core/contracts/plan-tree.ts';
import { callable, type Callable } from './block.ts';
import { AS_TOOL, type Lowering, type ToolLike } from './lowering.ts';
import { fits } from './options.ts';

// Only the server knows the result's shape.
// eslint-disable-next-line @typescript-eslint/no-explicit-any
type Untyped = any;

const serverName = z.string().regex(SERVER_NAME, SERVER_NAME_RULE);
const names = z.array(z.string().min(1));
const toolsSchema = z.strictObject({
  server: serverName,
  only: names.min(1).optional(),
  approval: z.union([z.boolean(), names]).optional(),
});
const toolSchema = z.strictObject({
  server: serverName,
  name: z.string().min(1),
  approval: z.boolean().optional(),
});

/** For an agent: the tools of one of the MCP servers in fabric.md. `approval` is for all, or for those named. */
export function mcpTools(
  server: string,
  options: { only?: readonly string[]; approval?: boolean | readonly string[] } = {},
): ToolLike {
  return Object.freeze({
    [AS_TOOL]: (lowering: Lowering): Tool<PlanNode> =>
      fits(toolsSchema, { ...options, server }, lowering)
        ? serverTools(server, options)
        : { name: '', component: '' },
  });
}

/** One tool of an MCP server. It is a step, whose `input` is the arguments, and an agent's tool. */
export function mcpTool<R = Untyped>(
  server: string,
  name: string,
  options: { approval?: boolean } = {},
): Callable<unknown, R> & ToolLike {
  const { approval } = options;
  const valid = (lowering: Lowering): boolean => fits(toolSchema, { ...options, server, name }, lowering);
  return Object.freeze({
    ...callable<unknown, R>((id, lowering) => {
      if (!valid(lowering)) return { kind: 'value', id, value: { value: null } };
      const args = { fill: '{{input.result}}' };
      return { kind: 'tool', id, tool: mcpName(server, name), args, ...(approval && { approval }) };
    }),
    [AS_TOOL]: (lowering: Lowering): Tool<PlanNode> =>
      valid(lowering) ? serverTools(server, { only: [name], approval }) : { name: '', component: '' },
  });
}
