import { join } from 'node:path';
import { loadWorkflows } from '../../adapters/code/load-workflows.ts';
import { PLAN_TREE_VERSION, type PlanTree } from '../../core/contracts/plan-tree.ts';
import type { Skill } from '../../core/contracts/skill.ts';
import { FabricError, under, type ErrorDetail } from '../../core/errors/fabric-error.ts';
import type { ExpectedInputs } from '../../core/plan/binding.ts';
import { checkTree } from '../../core/plan/check-tree.ts';
import { checkPlan } from '../../core/plan/check.ts';
import { lowerPlan, planOf } from '../../core/plan/lower.ts';
import { withoutNullFields } from '../../core/plan/shape.ts';
import type { WrittenPlan } from '../../core/contracts/written-step.ts';
import { mapValues, own, type Json } from '../../core/values/json.ts';
import { lintFabric } from '../lint.ts';
import { isModuleRef, openProgram } from '../programs/open-program.ts';
import { targetOf } from '../targets.ts';
import type { Workspace } from '../workspace.ts';
import { inspectExpressions } from './expressions.ts';

export interface LintedTree {
  name: string;
  /** Absent when its problems keep it from being lowered. */
  tree?: PlanTree;
  problems: ErrorDetail[];
}

/** What a plan's file needs of a run's inputs cannot be judged without them. */
const NEEDS_INPUTS = new Set(['unknown_input', 'port_unbound']);

/** The trees that a target becomes: a module's workflows, a pipeline, a pipeline agent or a plan's file. */
export async function lintTrees(workspace: Workspace, target: string): Promise<LintedTree[]> {
  if (isModuleRef(target)) return lintModule(workspace, target);
  const found = await targetOf(workspace, target, {});
  if (found.kind === 'plan') return [await lintPlanFile(workspace, target, found.plan)];
  const { skills, agents } = workspace.specs.spec;
  const agent = found.kind === 'agent' ? own(agents, target) : undefined;
  const skill = own(skills, agent?.kind === 'pipeline' ? agent.pipeline : target);
  return [await lintSkill(workspace, target, skill)];
}

async function lintModule(workspace: Workspace, target: string): Promise<LintedTree[]> {
  const { home, specs } = workspace;
  const { program, file } = await openProgram(workspace, target, (programs) => [...programs.keys()][0]);
  const { programs } = await loadWorkflows(file!, join(home, 'cache', 'code'));
  const chosen = /#[^#/\\]+$/.test(target) ? [program] : [...new Set(programs.values())];
  return chosen.map(({ name, tree }) => ({
    name,
    tree,
    problems: [...under([name], checkTree(tree, specs.spec))].map((problem) => ({
      ...problem,
      file: file!,
    })),
  }));
}

async function lintSkill(workspace: Workspace, name: string, skill: Skill | undefined): Promise<LintedTree> {
  if (skill?.runtime !== 'pipeline') {
    const hint = 'Name a pipeline, a pipeline agent, a plan.json or a module of workflows.';
    throw FabricError.of('usage', { type: 'no_plan', msg: `"${name}" has no plan of its own.`, hint });
  }
  const file = own(workspace.specs.skillLocations, skill.name)?.file;
  const problems = (await lintFabric(workspace)).problems.filter((problem) => problem.file === file);
  const inputs = mapValues(skill.inputs, ({ type }) => ({ type }));
  return problems.length > 0 ? { name, problems } : lowered(workspace, skill.name, planOf(skill), inputs);
}

async function lintPlanFile(workspace: Workspace, name: string, written: Json): Promise<LintedTree> {
  const plan = withoutNullFields(written);
  const { spec } = workspace.specs;
  const inspect = inspectExpressions(workspace);
  const checking = { spec, inspect, inputs: {}, question: '', isModelWritten: () => false };
  const problems = (await checkPlan(plan, checking, 'person'))
    .filter(({ type }) => !NEEDS_INPUTS.has(type))
    .map((problem) => ({ ...problem, file: name }));
  return problems.length > 0
    ? { name, problems }
    : lowered(workspace, name, plan as unknown as WrittenPlan, {});
}

function lowered(
  { specs: { spec } }: Workspace,
  name: string,
  plan: Omit<WrittenPlan, 'objective'>,
  inputs: ExpectedInputs,
): LintedTree {
  const root = { ...lowerPlan(plan, { spec, inputs, isModelWritten: () => false }), id: name };
  return { name, tree: { version: PLAN_TREE_VERSION, root }, problems: [] };
}
