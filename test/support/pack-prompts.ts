import { FabricError } from '../../src/core/errors/fabric-error.ts';
import { openFolder } from '../../src/formats/folder.ts';
import { lowerPack } from '../../src/formats/promptpack/lower.ts';
import { readPack } from '../../src/formats/promptpack/read/read-pack.ts';
import { openWorkspace } from '../../src/fabric/workspace.ts';
import { scriptedModel, scriptedReply } from '../../src/testing.ts';
import { testFabric } from './fabric.ts';

export const call = (name, args = {}) => scriptedReply({ tool_calls: [{ name, arguments: args }] });

export const toolsIn = (request) => (request.tools ?? []).map(({ name }) => name);

export const systemOf = (request) => request.messages[0].content;

/** A pack with these prompts, each given by what is special to it. */
export function packOf(prompts, rest = {}) {
  const whole = ([key, prompt]) => [
    key,
    { id: key, name: key, version: '1.0.0', system_template: `You are ${key}.`, ...prompt },
  ];
  return {
    id: 'desk',
    name: 'Desk',
    version: '1.0.0',
    template_engine: { version: 'v1', syntax: '{{variable}}' },
    prompts: Object.fromEntries(Object.entries(prompts).map(whole)),
    ...rest,
  };
}

export function checked(document) {
  const { pack, problems } = readPack(document);
  if (!pack) throw new Error(JSON.stringify(problems));
  return pack;
}

/** Each problem that `work` throws, as `type at loc`. */
export function refusals(work) {
  try {
    work();
  } catch (error) {
    if (!FabricError.is(error)) throw error;
    return error.details.map(({ type, loc }) => `${type} at ${loc.join('.')}`);
  }
  return [];
}

/** Lowers and runs packs that lie in a fabric's folder, beside `files`. */
export async function packBench(files, atEnd) {
  const fabric = await testFabric(files, {}, atEnd);
  const { spec } = (await openWorkspace({ cwd: fabric.cwd, env: {} })).specs;
  const lower = (document, { tools = {}, ...options } = {}) => {
    const folder = openFolder(fabric.cwd, spec.limits);
    const host = { spec, folder, dir: fabric.cwd, tools, validators: {}, evals: {} };
    return lowerPack(checked(document), host, options);
  };
  const run = async (program, script, { message = 'Hello.', variables = {}, media, ...options } = {}) => {
    const model = scriptedModel(script);
    const payload = { message, variables, ...(media && { media }) };
    return { ...(await fabric.run(program, { payload, model, ...options })), requests: model.calls };
  };
  return { cwd: fabric.cwd, spec, lower, run };
}
