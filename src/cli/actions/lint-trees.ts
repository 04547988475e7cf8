import { describeDetail } from '../../core/errors/fabric-error.ts';
import { describeTree } from '../../core/plan/describe-tree.ts';
import { lintDocument } from '../../fabric/lint/documents.ts';
import { lintTrees } from '../../fabric/lint/trees.ts';
import { openWorkspace } from '../../fabric/workspace.ts';
import { documentOptionsOf } from '../arguments/document-options.ts';
import { EXIT_STATUS } from '../exit-status.ts';
import type { LintFlags } from '../flags.ts';
import { closingLine, countDocuments } from '../output/checked.ts';
import { withShortPath } from '../output/problems.ts';
import { print, printJson } from '../output/streams.ts';
import { printable, styleOf } from '../output/style.ts';

/** Checks the trees that a target becomes, and with `shows` prints them too. */
export async function lintTarget(target: string, shows: boolean, flags: LintFlags): Promise<number> {
  const workspace = await openWorkspace({ dir: flags.fabric });
  const document = await lintDocument(workspace, target, documentOptionsOf(flags), shows);
  const linted = document ? [document] : await lintTrees(workspace, target);
  const warnings = document?.warnings ?? [];
  const problems = linted.flatMap((one) => one.problems);
  const plans = shows ? linted.flatMap(({ name, tree }) => (tree ? [{ name, tree }] : [])) : [];
  const checked = document ? countDocuments([document]) : { plans: linted.length };
  if (flags.json) {
    printJson({ problems, warnings, checked, ...(shows && { plans }) });
  } else {
    const blocks = [
      ...plans.map(({ tree }) => describeTree(tree)),
      problems.map((problem) => describeDetail(withShortPath(problem))),
      warnings.map((warning) => `Warning: ${describeDetail(withShortPath(warning))}`),
    ];
    for (const lines of blocks) if (lines.length > 0) print(`${lines.map(printable).join('\n')}\n`);
    print(closingLine(checked, { problems, warnings }, styleOf(process.stdout)));
  }
  return problems.length > 0 ? EXIT_STATUS.usage : EXIT_STATUS.ok;
}
