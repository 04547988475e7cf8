import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { readJson } from '../adapters/code/core-pack/json-reader.ts';
import { startsAsBundle } from '../adapters/store/bundle/format.ts';
import type { Plan } from '../core/contracts/plan.ts';
import type { RunTarget } from '../core/contracts/run.ts';
import { FabricError, type ErrorDetail } from '../core/errors/fabric-error.ts';
import { suggest } from '../core/errors/suggest.ts';
import { own, type Json, type JsonObject } from '../core/values/json.ts';
import { toJson } from './handlers/to-json.ts';
import { readInput } from './inputs.ts';
import type { Workspace } from './workspace.ts';

export function rootTarget(workspace: Workspace): RunTarget {
  refuse(workspace, 'The fabric', workspace.specs.fatal);
  return { kind: 'agent', name: workspace.specs.spec.root };
}

/** A budget or a limit that could not be read must not be run without. */
export function refuseBrokenSettings(workspace: Workspace): void {
  const problems = workspace.specs.fatal.filter(({ file }) => !file?.endsWith('AGENT.md'));
  refuse(workspace, 'The fabric', problems);
}

/** A skill wins a name that an agent has too. */
export async function targetOf(
  workspace: Workspace,
  target: string | Plan,
  params: JsonObject,
): Promise<RunTarget> {
  const { spec, brokenSkills, brokenAgents } = workspace.specs;
  const plain = (value: unknown): Json => toJson(value, [], spec.limits.json_depth);
  refuseBrokenSettings(workspace);
  if (typeof target === 'string' && own(spec.skills, target)) {
    return { kind: 'skill', name: target, params: plain(params) as JsonObject };
  }
  const found =
    typeof target === 'string'
      ? await namedTarget(workspace, target)
      : { kind: 'plan' as const, plan: plain(target) };
  if (found && Object.keys(params).length > 0) {
    const msg = `Only a skill takes params, and this is ${found.kind === 'agent' ? 'an agent' : 'a plan'}.`;
    throw FabricError.of('usage', { loc: ['params'], type: 'extra_forbidden', msg });
  }
  if (found) return found;

  const name = String(target);
  refuse(workspace, `"${name}"`, own(brokenSkills, name) ?? own(brokenAgents, name) ?? []);
  throw FabricError.of('usage', {
    type: 'unknown_component',
    msg: `There is no skill, agent or plan file "${name}".`,
    hint: suggest(name, [...Object.keys(spec.skills), ...Object.keys(spec.agents)]),
  });
}

async function namedTarget(workspace: Workspace, name: string): Promise<RunTarget | undefined> {
  const { spec } = workspace.specs;
  if (own(spec.agents, name)) return { kind: 'agent', name };
  if (!name.endsWith('.json') && !(/[./\\]/.test(name) && existsSync(resolve(workspace.cwd, name))))
    return undefined;
  try {
    const file = { name, bytes: readInput(workspace, name), options: {}, limits: spec.limits };
    if (startsAsBundle(file.bytes)) throw bundleIsNoPlan(name);
    return { kind: 'plan', plan: (await readJson(file)).value as Json };
  } catch (error) {
    throw FabricError.is(error) ? new FabricError('usage', error.message, error.details) : error;
  }
}

function bundleIsNoPlan(file: string): FabricError {
  const hint = `To run its plan on your own data, first keep it: heddle save ${file} NAME`;
  return FabricError.of('usage', {
    type: 'bad_usage',
    msg: 'This is a bundle, the record of a run.',
    hint,
    file,
  });
}

/** A pack that did not load is the likely cause of any name that is unknown, so it is reported too. */
function refuse({ code }: Workspace, subject: string, problems: readonly ErrorDetail[]): void {
  if (problems.length > 0)
    throw new FabricError('spec', `${subject} cannot be used.`, [...code.problems, ...problems]);
}
