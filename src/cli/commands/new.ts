import { Argument, type Command } from 'commander';
import type { NewFlags, Part } from '../actions/new.ts';
import { examples } from '../flags.ts';

export function addNew(program: Command): void {
  const command = program
    .command('new')
    .summary('start a fabric, pack, skill, pipeline or agent')
    .description(
      'Write a small fabric, pack, skill, pipeline or agent that runs at once. Nothing is overwritten.',
    )
    .addArgument(
      new Argument('<WHAT>', 'what to write').choices(['fabric', 'pack', 'skill', 'pipeline', 'agent']),
    )
    .argument('<NAME>', "its name, or a fabric's folder")
    .option('--pack <PACK>', 'put the skill, pipeline or agent in this pack of yours')
    .option('--prompt', 'make the skill a prompt for a model, with no code')
    .option(
      '--kind <KIND>',
      "the agent's kind: planner (default), pipeline, supervisor, llm, function or remote",
    )
    .addHelpText('after', examples('heddle new pack loan', 'heddle new skill payment --pack loan'))
    .action(async (what: Part, name: string) => {
      const { create } = await import('../actions/new.ts');
      process.exitCode = await create(what, name, command.optsWithGlobals<NewFlags>());
    });
}
