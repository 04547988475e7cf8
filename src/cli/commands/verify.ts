import type { Command } from 'commander';
import { addWorkflowFlag, collect, examples, type VerifyFlags } from '../flags.ts';

export function addVerify(program: Command): void {
  const command = addWorkflowFlag(program.command('verify'))
    .summary('compute a run again, and compare')
    .description('Compute a run again from its record, and compare bit for bit. It needs no model.')
    .argument('<RUN>', 'an id, its start, "last", or a bundle')
    .option('--input <name=FILE>', 'check that your own file is the one that the run read', collect)
    .option('--head <HASH>', "check the run's hash against one kept elsewhere (12 to 64 characters)")
    .addHelpText(
      'after',
      examples(
        'heddle verify last',
        'heddle verify last --input penguins.csv',
        'heddle verify run.zip --head 3f9a0c41d27b',
        'heddle verify run.zip --workflow flows.ts',
      ),
    )
    .action(async (ref: string) => {
      const { verify } = await import('../actions/verify.ts');
      const flags = command.optsWithGlobals<VerifyFlags>();
      process.exitCode = await verify(ref, flags);
    });
}
