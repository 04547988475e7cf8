import type { Command } from 'commander';
import {
  addEngineFlag,
  addHostFlags,
  addMetricsFlag,
  addOutFlag,
  addWorkflowFlag,
  examples,
  type ResumeFlags,
} from '../flags.ts';

export function addResume(program: Command): void {
  const command = addMetricsFlag(
    addHostFlags(addWorkflowFlag(addOutFlag(addEngineFlag(program.command('resume'))))),
  )
    .summary('go on with a run that is paused, was cancelled or crashed')
    .description('Go on with a run from its record. No recorded call is made again.')
    .argument('<RUN>', 'an id, its start, "last", or a bundle')
    .option('--answer <VALUE>', 'the answer that a paused run is waiting for: JSON, else text; yes or no')
    .option('--question <PATH>', 'the question that the answer is for, if several are waiting')
    .option('--no-cache', 'do not use the step cache')
    .addHelpText(
      'after',
      examples(
        'heddle resume last',
        'heddle resume 20260301-0915 --answer yes',
        'heddle resume run.zip --workflow flows.ts --answer 250',
      ),
    )
    .action(async (ref: string) => {
      const { resume } = await import('../actions/resume.ts');
      process.exitCode = await resume(ref, command.optsWithGlobals<ResumeFlags>());
    });
}
