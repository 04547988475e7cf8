import { describeDetail } from '../../core/errors/fabric-error.ts';
import { count } from '../../core/grounding/count.ts';
import { describeTree } from '../../core/plan/describe-tree.ts';
import { lintTrees } from '../../fabric/lint/trees.ts';
import { openWorkspace } from '../../fabric/workspace.ts';
import { EXIT_STATUS } from '../exit-status.ts';
import type { GlobalFlags } from '../flags.ts';
import { withShortPath } from '../output/problems.ts';
import { print, printJson } from '../output/streams.ts';
import { printable, styleOf } from '../output/style.ts';

/** Checks the trees that a target becomes, and with `shows` prints them too. */
export async function lintTarget(target: string, shows: boolean, flags: GlobalFlags): Promise<number> {
  const linted = await lintTrees(await openWorkspace({ dir: flags.fabric }), target);
  const problems = linted.flatMap((one) => one.problems);
  const plans = shows ? linted.flatMap(({ name, tree }) => (tree ? [{ name, tree }] : [])) : [];
  if (flags.json) {
    printJson({ problems, warnings: [], checked: { plans: linted.length }, ...(shows && { plans }) });
  } else {
    const blocks = [
      ...plans.map(({ tree }) => describeTree(tree)),
      problems.map((problem) => describeDetail(withShortPath(problem))),
    ];
    for (const lines of blocks) if (lines.length > 0) print(`${lines.map(printable).join('\n')}\n`);
    const { red } = styleOf(process.stdout);
    const verdict = problems.length > 0 ? red(count(problems.length, 'problem')) : 'no problems';
    print(`Checked ${count(linted.length, 'plan')}: ${verdict}.`);
  }
  return problems.length > 0 ? EXIT_STATUS.usage : EXIT_STATUS.ok;
}
