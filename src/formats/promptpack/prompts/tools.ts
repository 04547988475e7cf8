import { portsKeyOf } from '../../../core/agents/tool-loop/offer.ts';
import type { Formula } from '../../../core/contracts/formula.ts';
import type { Tool } from '../../../core/contracts/model-task.ts';
import type { PlanNode, StepNode, ToolNode } from '../../../core/contracts/plan-tree.ts';
import type { Skill } from '../../../core/contracts/skill.ts';
import { under, type ErrorDetail } from '../../../core/errors/fabric-error.ts';
import { nearNames, suggest } from '../../../core/errors/suggest.ts';
import { lintSchema } from '../../../core/json-schema/check-against.ts';
import { own, type Json, type JsonObject } from '../../../core/values/json.ts';
import type { PackLowering } from '../lowering.ts';
import type { Tool as PackTool } from '../schema.ts';

const NO_PARAMETERS: JsonObject = { type: 'object', properties: {} };

/** A key as endpoints accept it for a tool's name. */
export function toolName(key: string): string {
  return key.replace(/[^\w-]/g, '_');
}

/** One of the pack's tools, for a model to call. */
export function bindTool(lowering: PackLowering, key: string): Tool<PlanNode> {
  const name = toolName(key);
  const declared = own(lowering.pack.tools, key);
  const node = toolNode(lowering, key, { id: name.replaceAll('-', '_'), args: { fill: '{{input.result}}' } });
  if (node.kind === 'step')
    return { name, component: node.component, ...(declared && { description: declared.description }) };
  const parameters = declared?.parameters ?? (declared ? NO_PARAMETERS : { type: 'object' });
  for (const problem of under(['tools', key, 'parameters'], lintSchema(parameters as JsonObject)))
    lowering.report({ ...problem, type: 'invalid_schema' });
  return { name, description: declared?.description ?? key, parameters: parameters as JsonObject, node };
}

/** A call of one of the pack's tools: the host's function of its name, else the component. */
export function toolNode(
  lowering: PackLowering,
  key: string,
  { id, args }: { id: string; args: Formula },
): ToolNode | StepNode {
  const { pack, host, options } = lowering;
  const declared = own(pack.tools, key);
  const chosen = own(options.bind ?? {}, key);
  const names = chosen === undefined ? [key, declared?.name ?? key] : [chosen];
  const fn = names.map((name) => own(host.tools, name)).find(Boolean);
  const skill = fn ? undefined : names.map((name) => own(host.spec.skills, name)).find(Boolean);
  if (skill) {
    for (const problem of under(['tools', key, 'parameters'], misfits(declared, skill)))
      lowering.report(problem);
    lowering.useComponent();
    return { kind: 'step', id, component: skill.name, args };
  }
  if (fn) lowering.useTool(key, fn);
  else lowering.report(unbound(lowering, key, chosen));
  return { kind: 'tool', id, tool: key, args };
}

function unbound({ host }: PackLowering, key: string, chosen: string | undefined): ErrorDetail {
  const near = nearNames(chosen ?? key, [...Object.keys(host.tools), ...Object.keys(host.spec.skills)]);
  const loc = ['tools', key];
  if (chosen !== undefined) {
    const msg = `The tool "${key}" is bound to "${chosen}", which is neither a function nor a component.`;
    return { loc, type: 'unbound_tool', msg, hint: suggest(chosen, near) };
  }
  const msg = `The tool "${key}" is bound to nothing.`;
  return { loc, type: 'unbound_tool', msg, hint: 'Give a function of this name, or bind it to a component.' };
}

/** A component of the same name may well do something else, and its params are the only evidence. */
function* misfits(declared: PackTool | undefined, skill: Skill): Iterable<ErrorDetail> {
  if (!declared?.parameters) return;
  const { properties } = declared.parameters;
  const type = 'tool_mismatch';
  for (const [name, property] of Object.entries(properties)) {
    const param = own(skill.params, name);
    const loc = ['properties', name];
    if (!param && name !== portsKeyOf(skill)) {
      const hint = suggest(name, Object.keys(skill.params));
      yield { loc, type, msg: `The component "${skill.name}" has no param "${name}".`, hint };
    } else if (param?.type && property.type && !overlap(param.type, property.type)) {
      const msg = `The component "${skill.name}" takes "${name}" as ${[param.type].flat().join(' or ')}.`;
      yield { loc, type, msg };
    }
  }
  for (const [name, param] of Object.entries(skill.params)) {
    if (param.required !== true || own(properties, name)) continue;
    yield {
      loc: [],
      type,
      msg: `The component "${skill.name}" needs "${name}", which the tool does not declare.`,
    };
  }
}

function overlap(left: Json, right: Json): boolean {
  const kinds = (type: Json): unknown[] => [type].flat(1).map((one) => (one === 'integer' ? 'number' : one));
  return kinds(left).some((kind) => kinds(right).includes(kind));
}
