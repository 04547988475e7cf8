import type { ErrorDetail } from '../errors/fabric-error.ts';
import { suggest } from '../errors/suggest.ts';

export function unknownServer(name: string, known: Iterable<string>): ErrorDetail {
  const hint = suggest(name, known) ?? 'Declare it under mcp_servers in fabric.md.';
  return { loc: [], type: 'unknown_server', msg: `There is no MCP server ${JSON.stringify(name)}.`, hint };
}
