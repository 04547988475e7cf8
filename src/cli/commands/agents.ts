import type { Command } from 'commander';
import { examples, type GlobalFlags } from '../flags.ts';

export function addAgents(program: Command): void {
  const command = program
    .command('agents')
    .summary('draw the tree of agents')
    .description('Check the tree of agents, and draw it. Given a PromptPack, print its agents as A2A cards.')
    .argument('[FILE]', 'a PromptPack')
    .option('--url <URL>', "where the pack's entry agent is served (default: http://localhost:8080)")
    .addHelpText(
      'after',
      examples('heddle agents', 'heddle agents --fabric my-fabric --json', 'heddle agents team.pack.json'),
    )
    .action(async (file: string | undefined) => {
      const { agents, cards } = await import('../actions/agents.ts');
      const flags = command.optsWithGlobals<GlobalFlags & { url?: string }>();
      process.exitCode = await (file === undefined ? agents(flags) : cards(file, flags));
    });
}
