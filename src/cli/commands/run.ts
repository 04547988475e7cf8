import type { Command } from 'commander';
import type { PayloadFlags } from '../arguments/payload.ts';
import { addRunFlags, collect, examples, type RunFlags } from '../flags.ts';

export function addRun(program: Command): void {
  const command = program
    .command('run')
    .summary('run one skill, agent, plan or workflow')
    .description('Run one skill, agent, plan or workflow.')
    .usage('TARGET [FILE…] [options]')
    .argument('<TARGET>', "a skill's or an agent's name, a plan's JSON file, or a workflow as FILE[#export]")
    .argument('[INSTRUCTION]', "what an agent is to do, or a workflow's payload, in quotes")
    .argument('[FILE...]', 'each named by its stem; "-" is standard input')
    .option(
      '--param <name=VALUE>',
      "set a skill's param or a payload's field: JSON, else text; a,b for a list",
      collect,
    )
    .option('--payload <JSON|@FILE>', "a workflow's whole payload; @- is standard input")
    .addHelpText(
      'after',
      examples(
        'heddle run summary penguins.csv',
        'heddle run anova penguins.csv --param response=body_mass_g --param factors=species,sex',
        'heddle run analyst "Mean body mass by island" penguins.csv',
        'heddle run plan.json --input data=penguins.csv',
        'heddle run flows.ts#refund --param order=A17',
      ),
    );
  addRunFlags(command).action(async (target: string) => {
    const { run } = await import('../actions/run.ts');
    const flags = command.optsWithGlobals<RunFlags & PayloadFlags>();
    process.exitCode = await run(target, command.args.slice(1), flags);
  });
}
