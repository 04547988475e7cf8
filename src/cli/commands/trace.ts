import type { Command } from 'commander';
import { examples, type TraceFlags } from '../flags.ts';

export function addTrace(program: Command): void {
  const command = program
    .command('trace')
    .summary("show a run's agents, plans, steps and model calls")
    .description("Show a run's agents, plans, rejected attempts and steps, with their times and spend.")
    .argument('<RUN>', 'an id, the start of one, "last", or a bundle')
    .option('--all', 'show every iteration of a long map or loop')
    .option('--calls', 'show every model call as it was sent and received')
    .option('--call <N>', 'show only this one')
    .addHelpText('after', examples('heddle trace last', 'heddle trace last --call 2'))
    .action(async (run: string) => {
      const { trace } = await import('../actions/trace.ts');
      process.exitCode = trace(run, command.optsWithGlobals<TraceFlags>());
    });
}
