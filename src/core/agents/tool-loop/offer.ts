import type { SingleTool } from '../../contracts/model-task.ts';
import type { ModelRequest } from '../../contracts/model.ts';
import type { PlanNode } from '../../contracts/plan-tree.ts';
import type { FabricSpec } from '../../contracts/settings.ts';
import type { ParamSpec, Skill } from '../../contracts/skill.ts';
import { FabricError } from '../../errors/fabric-error.ts';
import { suggest } from '../../errors/suggest.ts';
import { NodeFailure } from '../../runtime/formula.ts';
import { mapValues, own, type JsonObject } from '../../values/json.ts';
import { sections } from '../prompts/layout.ts';

export type AnyTool = SingleTool<PlanNode>;
type Definition = NonNullable<ModelRequest['tools']>[number];

export const AGENT_PARAMETERS: JsonObject = {
  type: 'object',
  properties: { instruction: { type: 'string', minLength: 1, description: 'Its task, complete in itself.' } },
  required: ['instruction'],
  additionalProperties: false,
};

const REFERENCE: JsonObject = {
  type: 'string',
  description: 'A reference to an earlier result, as in "{{<call>.result.<key>}}".',
};

const schemas = new WeakMap<Skill, JsonObject>();

/** The tools of one round. */
export interface Offer {
  tools: ReadonlyMap<string, AnyTool>;
  /** With `read_skill`, if it is on offer. */
  definitions: Definition[];
  names: readonly string[];
  madeFrom: readonly unknown[];
}

export const NO_OFFER: Offer = { tools: new Map(), definitions: [], names: [], madeFrom: [] };

/** It is `last` again if nothing has changed. A task's own tool is never replaced by an injected one of its name. */
export function offerOf(
  ownFirst: readonly AnyTool[],
  readSkill: Definition | undefined,
  spec: FabricSpec,
  last: Offer,
): Offer {
  const madeFrom = [readSkill, ...ownFirst];
  if (madeFrom.length === last.madeFrom.length && madeFrom.every((part, at) => part === last.madeFrom[at]))
    return last;
  const tools = new Map<string, AnyTool>();
  for (const tool of ownFirst) if (!tools.has(tool.name)) tools.set(tool.name, tool);
  const definitions = [...tools.values()].map((tool) => definitionOf(tool, spec));
  if (readSkill && !tools.has(readSkill.name)) definitions.unshift(readSkill);
  return { tools, definitions, names: definitions.map(({ name }) => name), madeFrom };
}

/** A tool as the model is told of it. One that the fabric lacks fails the node, since no reply can mend that. */
export function definitionOf(tool: AnyTool, spec: FabricSpec): Definition {
  const { name } = tool;
  if ('node' in tool) return { name, description: tool.description, parameters: tool.parameters };
  if ('agent' in tool) {
    const { description } = lookUp(spec.agents, 'agent', tool.agent);
    return { name, description: tool.description ?? description, parameters: AGENT_PARAMETERS };
  }
  const skill = lookUp(spec.skills, 'component', tool.component);
  if (!schemas.has(skill)) schemas.set(skill, parametersOf(skill));
  const description = tool.description ?? sections(skill.description, skill.guidance.planner);
  return { name, description, parameters: schemas.get(skill)! };
}

function lookUp<T>(known: Readonly<Record<string, T>>, kind: string, name: string): T {
  const found = own(known, name);
  if (found) return found;
  const msg = `There is no ${kind} "${name}".`;
  const hint = suggest(name, Object.keys(known));
  throw new NodeFailure(
    FabricError.of('plan', { loc: ['tools'], type: `unknown_${kind}`, msg, hint }).toJSON(),
  );
}

/** The argument that binds a component's ports, beside its params. */
export function portsKeyOf({ params }: Skill): string {
  return own(params, 'inputs') ? '_inputs' : 'inputs';
}

function parametersOf(skill: Skill): JsonObject {
  const params = jsonSchemaOf({ type: 'object', properties: skill.params, additionalProperties: false });
  if (Object.keys(skill.inputs).length === 0) return params;
  const ports = {
    type: 'object',
    description:
      'What each port reads: "$inputs.<name>", or an earlier output as "<call>.<port>". ' +
      'A port that is left out reads the input that fits it, never an earlier output.',
    properties: mapValues(skill.inputs, ({ type, description }) => ({
      type: 'string',
      description: description ? `${type}: ${description}` : type,
    })),
  };
  return { ...params, properties: { ...(params.properties as JsonObject), [portsKeyOf(skill)]: ports } };
}

/** Params say `required` on each field and have formats of their own, which endpoints would refuse. */
function jsonSchemaOf(spec: ParamSpec): JsonObject {
  const { required, example, format, items, properties, additionalProperties: others, ...plain } = spec;
  if (format === 'reference')
    return { ...REFERENCE, ...(plain.description && { description: `${plain.description} (a reference)` }) };
  const needed = Object.keys(properties ?? {}).filter((name) => properties![name]!.required === true);
  const named = [...new Set([...needed, ...(Array.isArray(required) ? required : [])])];
  const notes = [
    plain.description,
    format && `(${format})`,
    example !== undefined && `e.g. ${JSON.stringify(example)}`,
  ];
  const description = notes.filter(Boolean).join(' ');
  return {
    ...(plain as JsonObject),
    ...(description && { description }),
    ...((items ?? plain.type === 'array') && { items: jsonSchemaOf(items ?? {}) }),
    ...(properties && { properties: mapValues(properties, jsonSchemaOf) }),
    ...(named.length > 0 && { required: named }),
    ...(others !== undefined && {
      additionalProperties: typeof others === 'object' ? jsonSchemaOf(others) : others,
    }),
  };
}
