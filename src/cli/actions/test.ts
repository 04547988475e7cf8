import {
  checkSkill,
  inScratchWorkspace,
  noExamples,
  type SkillCheck,
} from '../../authoring/check-component.ts';
import { describeDetail } from '../../core/errors/fabric-error.ts';
import { isBuiltInSkill } from '../../fabric/lint/built-in.ts';
import type { Workspace } from '../../fabric/workspace.ts';
import { usageError } from '../arguments/usage-error.ts';
import { EXIT_STATUS } from '../exit-status.ts';
import type { GlobalFlags } from '../flags.ts';
import { count } from '../../core/grounding/count.ts';
import { withShortPath } from '../output/problems.ts';
import { print, printJson } from '../output/streams.ts';
import { printable, styleOf } from '../output/style.ts';

export async function test(name: string | undefined, flags: GlobalFlags): Promise<number> {
  const skills = await inScratchWorkspace({ dir: flags.fabric }, async (workspace) => {
    const checks: SkillCheck[] = [];
    for (const one of name === undefined ? ownSkills(workspace) : [name])
      checks.push(await checkSkill(workspace, one));
    return checks;
  });
  const hasFailed = skills.some(({ problems }) => problems.length > 0);
  if (!hasFailed && skills.every(({ examples }) => examples === 0)) {
    if (name !== undefined) throw usageError('no_examples', noExamples(name).msg, noExamples(name).hint);
    throw usageError(
      'no_examples',
      'No skill of yours has examples.',
      '"heddle new skill NAME" writes one that has.',
    );
  }
  if (flags.json) printJson({ status: hasFailed ? 'failed' : 'ok', skills });
  else for (const check of skills) printCheck(check);
  return hasFailed ? EXIT_STATUS.failed : EXIT_STATUS.ok;
}

function ownSkills({ specs }: Workspace): string[] {
  return Object.keys({ ...specs.drafts.skills, ...specs.brokenSkills })
    .filter((name) => !isBuiltInSkill(specs, name))
    .sort();
}

function printCheck({ name, examples, problems }: SkillCheck): void {
  const passed =
    examples > 0 ? `${count(examples, 'example')} passed, with the same bits twice` : 'no examples';
  print(`${printable(name)}: ${problems.length > 0 ? styleOf(process.stdout).red('failed') : passed}`);
  for (const problem of problems) print(`  ${printable(describeDetail(withShortPath(problem)))}`);
}
