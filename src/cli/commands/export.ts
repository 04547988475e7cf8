import type { Command } from 'commander';
import { examples, type ExportFlags } from '../flags.ts';

export function addExport(program: Command): void {
  const command = program
    .command('export')
    .summary('write a run and its data as one file')
    .description('Write a run, with its data and no code, as one file that every audit command accepts.')
    .argument('<RUN>', 'an id, its start, "last", or a bundle')
    .option('--out <FILE>', "where to write it (default: the run's id and .heddle.zip)")
    .option('--input <NAME>', 'write only this input, as the run was given it; "data" is the first table')
    .addHelpText(
      'after',
      examples('heddle export last --out run.zip', 'heddle export run.zip --input data --out theirs.csv'),
    )
    .action(async (ref: string) => {
      const { exportRun } = await import('../actions/export.ts');
      process.exitCode = await exportRun(ref, command.optsWithGlobals<ExportFlags>());
    });
}
