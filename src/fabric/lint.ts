import { sep } from 'node:path';
import type { LoadedSpecs } from '../adapters/specs/loaded-specs.ts';
import { checkParams, withDefaults } from '../core/contracts/params.ts';
import { under, type ErrorDetail } from '../core/errors/fabric-error.ts';
import { lintPipeline } from '../core/plan/check.ts';
import { own } from '../core/values/json.ts';
import { lintBody } from './lint/body.ts';
import { isBuiltInSkill } from './lint/built-in.ts';
import { inspectExpressions } from './lint/expressions.ts';
import type { Workspace } from './workspace.ts';

const NAMES_FROM_CODE = new Set(['unknown_type', 'unknown_backend', 'unknown_function', 'unknown_schema']);

/** Every problem in a fabric's files, each with its file, line and column. */
export async function lintFabric(
  workspace: Workspace,
): Promise<{ problems: ErrorDetail[]; warnings: ErrorDetail[] }> {
  const { specs, code } = workspace;
  const { skills, agents } = specs.drafts;
  const found: ErrorDetail[] = [];
  for (const skill of Object.values(skills)) {
    if (skill.runtime !== 'pipeline') continue;
    const problems = await lintPipeline(skill, {
      spec: { skills, limits: specs.spec.limits },
      inspect: inspectExpressions(workspace),
    });
    // Loading reports unknown components, and an inner pipeline reports its own faults.
    const ownProblems = problems.filter(
      ({ type, loc }) => type !== 'unknown_component' && (!isInsideCallee(loc) || type === 'too_deep'),
    );
    found.push(...ownProblems.map((problem) => specs.locate('skill', skill.name, problem)));
  }
  for (const agent of Object.values(agents)) {
    const declared = agent.kind === 'pipeline' && own(skills, agent.pipeline)?.params;
    if (!declared) continue;
    const problems = under(
      ['options', 'params'],
      checkParams(declared, withDefaults(declared, agent.params)),
    );
    found.push(...[...problems].map((problem) => specs.locate('agent', agent.name, problem)));
  }

  const placeOf = ({ file, loc }: ErrorDetail): string => JSON.stringify([file, loc]);
  const reported = new Set(specs.problems.map(placeOf));
  const problems = [
    ...specs.problems.filter((problem) => !followsFrom(code.problems, problem, specs)),
    ...code.problems,
    ...found.filter((problem) => !reported.has(placeOf(problem))),
    ...Object.keys(skills).flatMap((name) => (isBuiltInSkill(specs, name) ? [] : lintBody(specs, name))),
  ];
  return { problems, warnings: specs.warnings };
}

function isInsideCallee(loc: ErrorDetail['loc']): boolean {
  return loc.some(
    (key, at) => key === 'pipeline' && (typeof loc[at - 1] === 'number' || loc[at - 1] === 'compensate'),
  );
}

/** While a pack's `pack.ts` does not load, its own files cannot find the names that it defines. */
function followsFrom(faults: readonly ErrorDetail[], problem: ErrorDetail, { packs }: LoadedSpecs): boolean {
  if (!NAMES_FROM_CODE.has(problem.type)) return false;
  const isIn = (dir: string, { file = '' }: ErrorDetail): boolean => file.startsWith(`${dir}${sep}`);
  return packs.some(
    ({ dir }) =>
      isIn(dir, problem) && faults.some((fault) => fault.type !== 'duplicate_name' && isIn(dir, fault)),
  );
}
