import type { JsonObject } from '../values/json.ts';

/** The tools of one of the fabric's MCP servers. Which they are is known only once it has listed them. */
export interface ServerTools {
  name: string;
  mcp: string;
  /** By the server's own names. Without it, all. */
  only?: string[];
  /** A person must agree to each call of any, or of those named. */
  approval?: boolean | string[];
}

/** One item of a server's recorded listing. */
export type ListedTool = { name: string; description: string; parameters: JsonObject };

export const SERVER_NAME = /^[A-Za-z][\w-]{0,31}$/;
export const SERVER_NAME_RULE = 'Use up to 32 letters, digits, "_" and "-", starting with a letter.';

/** What a `tool` effect is named when it calls a server's tool or, with no tool, lists them. */
export function mcpName(server: string, tool?: string): string {
  return tool === undefined ? `mcp:${server}` : `mcp:${server}/${tool}`;
}

export function parseMcpName(name: string): { server: string; tool: string | undefined } | undefined {
  const [, server, tool] = /^mcp:([^/]+)(?:\/(.*))?$/s.exec(name) ?? [];
  return server === undefined ? undefined : { server, tool };
}

export function serverTools(
  server: string,
  {
    only,
    approval,
  }: { only?: readonly string[] | undefined; approval?: boolean | readonly string[] | undefined },
): ServerTools {
  return {
    name: mcpName(server, only?.join()),
    mcp: server,
    ...(only && { only: [...only] }),
    ...(approval && { approval: approval === true || [...approval] }),
  };
}
