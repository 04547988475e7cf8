import type { Command } from 'commander';
import type { PayloadFlags } from '../arguments/payload.ts';
import {
  addBindFlag,
  addHostFlags,
  addMetricsFlag,
  addRunFlags,
  collect,
  examples,
  type DocumentFlags,
  type RunFlags,
} from '../flags.ts';

export function addRun(program: Command): void {
  const command = program
    .command('run')
    .summary('run one skill, agent, plan or workflow')
    .description('Run one skill, agent, plan, workflow, PromptPack or org-chart.')
    .usage('TARGET [FILE…] [options]')
    .argument(
      '<TARGET>',
      "a skill's or an agent's name, a plan's JSON file, a workflow as FILE[#export], or a PromptPack or an org-chart as FILE[#name]",
    )
    .argument(
      '[INSTRUCTION]',
      "what an agent is to do, a workflow's payload or a prompt's message, in quotes",
    )
    .argument('[FILE...]', 'each named by its stem; "-" is standard input')
    .option(
      '--param <name=VALUE>',
      "set a skill's param, a payload's field or a prompt's variable: JSON, else text; a,b for a list",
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
        'heddle run support.pack.json#triage "Where is my order?" --tools tools.ts',
        'heddle run patterns/#code-review-team "Add a login page"',
      ),
    );
  addMetricsFlag(addBindFlag(addHostFlags(addRunFlags(command))))
    .option('--seed <N>', "decide which of a PromptPack's sampled evals run")
    .action(async (target: string) => {
      const { run } = await import('../actions/run.ts');
      const flags = command.optsWithGlobals<RunFlags & PayloadFlags & DocumentFlags>();
      process.exitCode = await run(target, command.args.slice(1), flags);
    });
}
