import type { Command } from 'commander';
import { examples, type GlobalFlags } from '../flags.ts';

export function addLint(program: Command): void {
  const command = program
    .command('lint')
    .summary("check a fabric's files")
    .description("Check a fabric's files, and print every problem with its place.")
    .argument(
      '[PATH]',
      'a fabric, a folder, a spec file, a plan or a module of workflows (default: the fabric in use)',
    )
    .option('--plan', 'show the tree that PATH becomes; PATH may then also name a pipeline')
    .addHelpText(
      'after',
      examples(
        'heddle lint',
        'heddle lint skills/spread/SKILL.md',
        'heddle lint my-fabric --json',
        'heddle lint --plan flows.ts',
      ),
    )
    .action(async (path: string | undefined) => {
      const { lint } = await import('../actions/lint.ts');
      process.exitCode = await lint(path, command.optsWithGlobals<GlobalFlags & { plan?: boolean }>());
    });
}
