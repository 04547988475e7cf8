import type { Command } from 'commander';
import { addBindFlag, addHostFlags, examples, type LintFlags } from '../flags.ts';

export function addLint(program: Command): void {
  const command = addBindFlag(addHostFlags(program.command('lint')))
    .summary("check a fabric's files")
    .description("Check a fabric's files, and print every problem with its place.")
    .argument(
      '[PATH]',
      'a fabric, a folder, a spec file, a plan, a module of workflows, a PromptPack or an org-chart (default: the fabric in use)',
    )
    .option('--plan', 'show the tree that PATH becomes; PATH may then also name a pipeline')
    .addHelpText(
      'after',
      examples(
        'heddle lint',
        'heddle lint skills/spread/SKILL.md',
        'heddle lint my-fabric --json',
        'heddle lint --plan flows.ts',
        'heddle lint support.pack.json --tools tools.ts',
      ),
    )
    .action(async (path: string | undefined) => {
      const { lint } = await import('../actions/lint.ts');
      process.exitCode = await lint(path, command.optsWithGlobals<LintFlags>());
    });
}
