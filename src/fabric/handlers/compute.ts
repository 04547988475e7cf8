import type { ArtifactRef, Handle } from '../../core/contracts/artifact.ts';
import type { ComponentContext } from '../../core/contracts/component.ts';
import type { Skill } from '../../core/contracts/skill.ts';
import { errorFrom, FabricError, type ErrorDetail } from '../../core/errors/fabric-error.ts';
import { suggest } from '../../core/errors/suggest.ts';
import type { RequestOf, ValueOf } from '../../core/runtime/effects.ts';
import { isList, isObject, own, type Json, type JsonObject } from '../../core/values/json.ts';
import { randomFrom, seedAt } from './random.ts';
import { toJson } from './to-json.ts';
import type { Workshop } from './workshop.ts';

/** Runs a component, and holds what goes in and what comes out to its contract. `onSeed` hears if it looks at its seed. */
export async function compute(
  workshop: Workshop,
  request: RequestOf<'compute'>,
  path: string,
  onSeed?: () => void,
): Promise<ValueOf<'compute'>> {
  const { spec, code, artifacts } = workshop;
  const skill = spec.skills[request.component]!;
  const { module, identity, file } = await code.component(skill.name);
  const params = structuredClone(request.params);
  const inputs = await takeInputs(workshop, skill, params, request.inputs);
  let random: (() => number) | undefined;
  const context: ComponentContext = {
    get seed() {
      onSeed?.();
      return seedAt(path);
    },
    random: () => (random ??= randomFrom(context.seed))(),
    limits: spec.limits,
    modelWritten: request.model_written,
    read: request.read ? ((await artifacts.get(request.read)) as Json) : null,
  };

  const returned: unknown = await module.default({ params, inputs, context });
  try {
    return { ...takeReturned(workshop, skill, returned), code: identity };
  } catch (error) {
    if (!file || !FabricError.is(error)) throw error;
    const details = error.details.map((detail) => ({ file, ...detail }));
    throw new FabricError(error.category, error.message, details, { cause: error });
  }
}

function takeReturned(workshop: Workshop, skill: Skill, returned: unknown): Omit<ValueOf<'compute'>, 'code'> {
  if (!isObject(returned) || !isObject(returned.result)) {
    const msg = `"${skill.name}" must return { result, ...outputs }, with an object as its result.`;
    throw FabricError.of('execution', { loc: ['result'], type: 'output_type_mismatch', msg });
  }
  const { result, ...outputs } = returned;
  return {
    result: withWarnings(toJson(result, ['result'], workshop.spec.limits.json_depth) as JsonObject),
    outputs: keepOutputs(workshop, skill, outputs),
  };
}

/** Warnings in any other shape would never be shown. */
function withWarnings(result: JsonObject): JsonObject {
  const warnings = result.warnings ?? [];
  if (isList(warnings) && warnings.every((warning) => typeof warning === 'string'))
    return { ...result, warnings };
  const msg = 'result.warnings must be a list of texts.';
  throw FabricError.of('execution', { loc: ['result', 'warnings'], type: 'output_type_mismatch', msg });
}

async function takeInputs(
  { artifacts }: Workshop,
  skill: Skill,
  params: JsonObject,
  refs: Readonly<Record<string, ArtifactRef>>,
): Promise<Record<string, unknown>> {
  const inputs: Record<string, unknown> = {};
  const problems: ErrorDetail[] = [];
  for (const [name, { type: typeName, constraints }] of Object.entries(skill.inputs)) {
    const ref = own(refs, name);
    if (!ref) continue;
    const value = (inputs[name] = await artifacts.get(ref));
    const type = artifacts.typeNamed(typeName);
    if (ref.type !== typeName && !type.is(value)) {
      const msg = `The port "${name}" takes ${typeName}, but got ${ref.type}.`;
      problems.push({ loc: ['inputs', name], type: 'wrong_artifact_type', msg });
    } else if (type.check) {
      problems.push(
        ...type.check({ name, constraints, params, profile: await artifacts.profileOf(ref), value }),
      );
    }
  }
  refuse('data', problems, `The data does not suit "${skill.name}".`);
  return inputs;
}

function keepOutputs(
  { artifacts, spec }: Workshop,
  skill: Skill,
  returned: Record<string, unknown>,
): Record<string, Handle> {
  const declared = Object.keys(skill.outputs);
  const problems = Object.keys(returned)
    .filter((name) => !declared.includes(name))
    .map((name): ErrorDetail => {
      const msg = `"${skill.name}" returned "${name}", which its SKILL.md does not declare.`;
      const hint = suggest(name, declared) ?? 'Put it inside result, or declare it under outputs.';
      return { loc: ['outputs', name], type: 'undeclared_output', msg, hint };
    });
  const handles: Record<string, Handle> = {};
  for (const [name, { type: typeName, required }] of Object.entries(skill.outputs)) {
    const loc = ['outputs', name];
    const given = own(returned, name);
    if (given === undefined) {
      if (required)
        problems.push({ loc, type: 'missing_artifact', msg: `"${skill.name}" did not return "${name}".` });
      continue;
    }
    const value = artifacts.isEncoded(typeName, given) ? given : toJson(given, loc, spec.limits.json_depth);
    if (artifacts.typeNamed(typeName).is(value)) handles[name] = artifacts.add(typeName, value);
    else problems.push(wrongOutput(name, typeName));
  }
  refuse('execution', problems, `What "${skill.name}" returned does not fit its contract.`);
  return handles;
}

function wrongOutput(name: string, typeName: string): ErrorDetail {
  const msg = `The output "${name}" is not of type ${typeName}.`;
  const hint = 'Make it with table(rows) or table({ column: values }), from "heddle/table".';
  return {
    loc: ['outputs', name],
    type: 'output_type_mismatch',
    msg,
    ...(typeName === 'dataframe' && { hint }),
  };
}

function refuse(category: 'data' | 'execution', problems: ErrorDetail[], message: string): void {
  if (problems.length > 0) throw errorFrom(category, problems, message);
}
