import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { BlobStore } from '../../adapters/store/blobs.ts';
import type { PlanStep } from '../../core/contracts/plan.ts';
import type { ErrorDetail, ErrorReport } from '../../core/errors/fabric-error.ts';
import { inputSource } from '../../core/plan/references.ts';
import { draftPlan } from '../../core/plan/shape.ts';
import { isList, type Json, type JsonObject, type Key } from '../../core/values/json.ts';
import { startRun } from '../../fabric/start-run.ts';
import type { GivenFile } from './files.ts';
import { changedSteps, type History, type KeptFile, type KeptStep } from './history.ts';
import { runReply } from './run-reply.ts';
import { rootsHint } from './roots.ts';
import type { Call } from './tool.ts';

export interface Work {
  /** As the client wrote it, not yet checked. */
  plan: JsonObject;
  files: Map<string, GivenFile>;
  /** Where a place in the plan is among the tool's arguments. */
  locate(loc: readonly Key[]): readonly Key[];
}

/** Runs a client's plan as one audited run, after the earlier steps that it stands on. */
export async function runSteps(
  { plan, files, locate }: Work,
  history: History,
  { workspace, controls }: Call,
): Promise<CallToolResult> {
  const written = isList(plan.steps) ? plan.steps : [];
  const steps = draftPlan(plan, { maxSteps: workspace.specs.spec.limits.plan_steps }).steps as PlanStep[];
  const behind = history.behind(steps);
  const inputs = new Map(files);
  const earlier = rebound(behind, inputs, new BlobStore(workspace.home));
  const whole = earlier.length > 0 ? { ...plan, steps: [...earlier, ...written] } : plan;
  const target = { kind: 'plan', plan: whole, model_written: true } as const;
  const result = await startRun(workspace, target, '', { inputs, ...controls });
  history.keep(steps, behind, inputs, result);

  const ids = [...behind.map(({ step }) => step.id), ...steps.map(({ id }) => id)];
  const relocate = (problem: ErrorDetail, { step_id: stepId }: ErrorReport): ErrorDetail => {
    const failed = ids.indexOf(stepId ?? '');
    const loc = failed < 0 ? problem.loc : ['steps', failed, ...problem.loc];
    const [section, index, ...inside] = loc;
    const hint = problem.type === 'path_not_allowed' ? rootsHint(workspace.specs.roots) : problem.hint;
    if (section !== 'steps' || typeof index !== 'number') return { ...problem, loc: locate(loc), hint };
    const place = index - behind.length;
    return {
      ...problem,
      loc: place < 0 ? [ids[index]!, ...inside] : locate(['steps', place, ...inside]),
      hint,
    };
  };
  const errors = result.errors.map((error) => ({
    ...error,
    details: error.details.map((problem) => relocate(problem, error)),
  }));
  const warnings = [...result.warnings, ...changedSteps(behind, result)];
  const own = result.steps.filter(({ path }) => steps.some(({ id }) => id === path));
  return runReply({ ...result, errors, warnings, steps: own }, { chains: true });
}

/** The earlier steps, bound to the stored copies of their files, which are added to `inputs`. */
function rebound(behind: readonly KeptStep[], inputs: Map<string, GivenFile>, blobs: BlobStore): Json[] {
  const names = new Map<string, string>();
  const sourceOf = (file: KeptFile): string => {
    const key = JSON.stringify(file);
    if (!names.has(key)) {
      let number = 1;
      while (inputs.has(`earlier_${number}`)) number++;
      names.set(key, `earlier_${number}`);
      inputs.set(`earlier_${number}`, {
        bytes: blobs.get(file.hash),
        name: file.name,
        options: file.options,
      });
    }
    return inputSource(names.get(key)!);
  };
  return behind.map(({ step, files }) => {
    const ports = Object.fromEntries(files.map(([port, file]) => [port, sourceOf(file)]));
    return { ...step, inputs: { ...step.inputs, ...ports } };
  });
}
