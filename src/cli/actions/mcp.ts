import { serveMcp } from '../../serve/mcp/server.ts';
import { takeStdio } from '../../serve/mcp/stdio.ts';
import { EXIT_STATUS } from '../exit-status.ts';
import type { GlobalFlags } from '../flags.ts';
import { printWarning } from '../output/problems.ts';
import { printError } from '../output/streams.ts';
import { openAndWarn } from '../workspace.ts';

export async function mcp(flags: GlobalFlags & { root?: string[]; only?: string[] }): Promise<number> {
  // First, since a pack may print as it loads.
  const stdio = takeStdio();
  const workspace = await openAndWarn(flags);
  if (process.stdin.isTTY) printError('Waiting for an MCP client on standard input. Ctrl-C ends it.');
  await serveMcp(workspace, stdio.transport, {
    roots: flags.root,
    tools: flags.only?.flatMap((names) => names.split(',').map((name) => name.trim())),
    onError: ({ message }) => printWarning(message),
  });
  await stdio.flush();
  return EXIT_STATUS.ok;
}
