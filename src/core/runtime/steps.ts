import type { GraphNode } from '../contracts/plan-tree.ts';
import type { CodeSkill, PipelineSkill } from '../contracts/skill.ts';
import { errorFrom, under } from '../errors/fabric-error.ts';
import { lowerPlan, planOf } from '../plan/lower.ts';
import { takesParams } from '../plan/references.ts';
import { mapValues, type JsonObject } from '../values/json.ts';
import { strayPaths } from './confined-paths.ts';
import { execute, type Runners } from './executor.ts';
import { withGroupsOpened } from './members.ts';
import { failed, finished, handlesOf, isFinished, refsOf, type NodeOutcome, type Values } from './outcome.ts';
import { perform, type Place } from './place.ts';

/** One use of a skill, with its params checked and its ports bound. */
export interface SkillCall {
  params: JsonObject;
  paramsQuoted?: boolean;
  inputs: Values;
  modelWritten: boolean;
  place: Place;
}

export async function runCode(skill: CodeSkill, call: SkillCall): Promise<NodeOutcome> {
  const { params, inputs, place } = call;
  const { path } = place.frame;
  const request = { component: skill.name, params, model_written: call.modelWritten };
  const roots = place.run.spec.confined_to;
  const strays = roots ? [...strayPaths(skill, params, roots)] : [];
  if (strays.length > 0) return failed(path, errorFrom('params', strays, 'Paths are not allowed.').toJSON());
  // A confined path is trusted no more than a model's, whose links the handler follows.
  const reading = roots ? { ...request, model_written: true } : request;
  const read = skill.reads ? await perform(place, 'read', reading) : undefined;
  if (read && 'error' in read) return failed(path, read.error);

  const computed = await perform(place, 'compute', {
    ...request,
    inputs: refsOf(inputs),
    ...(read && { read: read.value }),
  });
  if ('error' in computed) return failed(path, computed.error);
  const outputs = mapValues(computed.value.outputs, (handle, port) => ({ handle, from: { path, port } }));
  return finished(path, computed.value.result, { params, inputs, outputs });
}

export async function runPipeline(
  skill: PipelineSkill,
  { params, paramsQuoted, inputs, modelWritten, place }: SkillCall,
  runners: Runners,
  onFailure: GraphNode['on_failure'] = 'continue',
): Promise<NodeOutcome> {
  const graph = lowerPlan(planOf(skill), {
    spec: place.run.spec,
    inputs: handlesOf(inputs),
    // What a model passed in is still a model's once it is inside.
    isModelWritten: (step) => modelWritten && takesParams(step.params ?? {}),
  });
  const scope = { inputs, params, paramsQuoted, nodes: new Map() };
  const outcome = await execute({ on_failure: onFailure, ...graph }, scope, place, runners);
  const written = outcome.parts ?? new Map<string, NodeOutcome>();
  const parts = withGroupsOpened(written);
  if (!isFinished(outcome)) {
    const { error } = outcome;
    const located = error && { error: { ...error, details: [...under(['pipeline'], error.details)] } };
    return { ...outcome, parts, ...located };
  }

  const steps = Object.fromEntries([...written].map(([id, { status }]) => [id, status]));
  return {
    ...outcome,
    // An answer's template may cite a group as well as the steps in it.
    parts: skill.answer ? new Map([...parts, ...written]) : parts,
    params,
    inputs,
    result: { pipeline: skill.name, steps, step_results: outcome.result },
    origins: outcome.origins.map((origin) => ({
      ...origin,
      at: ['result', 'step_results', ...origin.at.slice(1)],
    })),
  };
}
