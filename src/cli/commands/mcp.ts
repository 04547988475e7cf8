import type { Command } from 'commander';
import { collect, examples, type GlobalFlags } from '../flags.ts';

export function addMcp(program: Command): void {
  const command = program
    .command('mcp')
    .summary('lend the components to an assistant, as an MCP server')
    .description(
      'Serve the components as MCP tools over standard input and output. Each computation is an audited run.',
    )
    .option('--root <DIR>', 'a folder that files may come from (default: the working directory)', collect)
    .option(
      '--only <NAMES>',
      'list only these domains and components, separated by commas, or "none"',
      collect,
    )
    .addHelpText(
      'after',
      examples('heddle mcp --root ~/data', 'heddle mcp --only statistics,filter,aggregate'),
    )
    .action(async () => {
      const { mcp } = await import('../actions/mcp.ts');
      process.exitCode = await mcp(command.optsWithGlobals<GlobalFlags>());
    });
}
