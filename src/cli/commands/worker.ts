import type { Command } from 'commander';
import { addHostFlags, examples, type WorkerFlags } from '../flags.ts';

const ENVIRONMENT = `
Environment:
  TEMPORAL_ADDRESS    the server (default: 127.0.0.1:7233)
  TEMPORAL_NAMESPACE  (default: default)
  HEDDLE_TASK_QUEUE   (default: heddle)
  HEDDLE_HOME         shared by all who use the queue`;

export function addWorker(program: Command): void {
  const command = addHostFlags(program.command('worker'))
    .summary('carry out runs for a Temporal server')
    .description('Carry out the runs that are started with --engine temporal, until stopped.')
    .option('--concurrency <N>', 'how many effects to work on at once (default: 32)')
    .addHelpText('after', `${examples('heddle worker', 'heddle worker --concurrency 8')}\n${ENVIRONMENT}`)
    .action(async () => {
      const { worker } = await import('../actions/worker.ts');
      process.exitCode = await worker(command.optsWithGlobals<WorkerFlags>());
    });
}
