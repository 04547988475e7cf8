import type { Tool } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { definitionOf, portsKeyOf } from '../../core/agents/tool-loop/offer.ts';
import type { FabricSpec } from '../../core/contracts/settings.ts';
import type { Skill } from '../../core/contracts/skill.ts';
import { under, type ErrorDetail } from '../../core/errors/fabric-error.ts';
import { suggest } from '../../core/errors/suggest.ts';
import { validate } from '../../core/errors/validate.ts';
import { inputSource, parseSource } from '../../core/plan/references.ts';
import { isObject, mapValues, type JsonObject, type Key } from '../../core/values/json.ts';
import { fileWithOptions, NO_TYPED_DATA, pathSchema, readFiles, type NamedFile } from './files.ts';
import type { History } from './history.ts';
import { runSteps } from './run-steps.ts';
import { jsonSchemaOf, refuse, withoutNulls, type McpTool } from './tool.ts';

const earlierOutput = z.strictObject({ from: z.string().describe('An earlier output, as "<step>.<port>".') });

const portSchema = z.union([pathSchema, fileWithOptions, earlierOutput], { error: NO_TYPED_DATA });

type PortSource = z.infer<typeof portSchema>;

/** A component as the tool loop offers it, but with ports that take files and earlier calls' outputs. */
export function componentTool(name: string, skill: Skill, spec: FabricSpec, history: History): McpTool {
  const { description, parameters } = definitionOf({ name, component: skill.name }, spec);
  const key = portsKeyOf(skill);
  return {
    definition: { name, title: skill.title, description, inputSchema: withPorts(parameters, skill) },
    call({ [key]: given, ...params }, call) {
      const ports = readPorts(skill, isObject(given) ? withoutNulls(given) : (given ?? {}), history);
      const named = Object.entries(ports).filter((port): port is [string, NamedFile] => !isEarlier(port[1]));
      const files = readFiles(call.workspace, named, [key]);
      const inputs = mapValues(ports, (source, port) =>
        isEarlier(source) ? source.from : inputSource(port),
      );
      const id = history.newId(skill.name);
      const plan = {
        objective: skill.title,
        steps: [{ id, component: skill.name, params, inputs }],
        outputs: mapValues(skill.outputs, (_, port) => `${id}.${port}`),
      };
      return runSteps({ plan, files, locate: (loc) => amongArguments(loc, key) }, history, call);
    },
  };
}

function isEarlier(source: PortSource): source is z.infer<typeof earlierOutput> {
  return typeof source === 'object' && 'from' in source;
}

function withPorts(parameters: JsonObject, skill: Skill): Tool['inputSchema'] {
  const schema = parameters as Tool['inputSchema'];
  const ports = Object.values(skill.inputs);
  if (ports.length === 0) return schema;
  const key = portsKeyOf(skill);
  const needed = ports.some(({ required }) => required) ? [key] : [];
  const shape = portsSchema(skill, () => portSchema).describe(
    'What each port reads: a file\'s path, {path, options}, or {"from": "<step>.<port>"} of an earlier call.',
  );
  return {
    ...schema,
    properties: { ...schema.properties, [key]: jsonSchemaOf(shape) },
    required: [...(schema.required ?? []), ...needed],
  };
}

function portsSchema(skill: Skill, schemaFor: (port: string) => z.ZodType): z.ZodObject {
  return z.strictObject(
    mapValues(skill.inputs, ({ type, description, required }, port) => {
      const schema = schemaFor(port).describe(description ? `${type}: ${description}` : type);
      return required ? schema : schema.optional();
    }),
  );
}

function readPorts(skill: Skill, given: unknown, history: History): Record<string, PortSource> {
  // Choosing the form first words each problem for the form that was meant.
  const formOf = (port: string): z.ZodType => {
    const source = isObject(given) ? given[port] : undefined;
    if (source === undefined) return pathSchema;
    if (isObject(source) && 'from' in source) return earlierOutput;
    return isObject(source) && 'path' in source ? fileWithOptions : z.string({ error: NO_TYPED_DATA }).min(1);
  };
  const { value = {}, problems } = validate(portsSchema(skill, formOf), given);
  const ports = value as Record<string, PortSource>;
  refuse([...under([portsKeyOf(skill)], [...problems, ...unknownSteps(ports, history)])]);
  return ports;
}

function* unknownSteps(ports: Record<string, PortSource>, { ids }: History): Iterable<ErrorDetail> {
  for (const [port, source] of Object.entries(ports)) {
    if (!isEarlier(source)) continue;
    const parsed = parseSource(source.from);
    const step = parsed && 'step' in parsed ? parsed.step : undefined;
    if (step !== undefined && ids.includes(step)) continue;
    yield {
      loc: [port, 'from'],
      type: 'unknown_reference',
      msg: `${JSON.stringify(source.from)} is not an output of an earlier call on this connection.`,
      hint: step === undefined ? 'Write "<step>.<port>".' : (suggest(step, ids) ?? "Give a file's path."),
    };
  }
}

/** The client wrote no plan: its params are the arguments themselves. */
function amongArguments(loc: readonly Key[], portsKey: string): readonly Key[] {
  if (loc[0] !== 'steps') return loc;
  const [part, ...inside] = loc.slice(2);
  if (part === 'params') return inside;
  return part === 'inputs' ? [portsKey, ...inside] : loc.slice(2);
}
