import { checkParams, withDefaults } from '../contracts/params.ts';
import type { ModelNode, PlanNode, StepNode } from '../contracts/plan-tree.ts';
import type { FabricSpec } from '../contracts/settings.ts';
import { under } from '../errors/fabric-error.ts';
import { isObject, own, valueAt, type Key } from '../values/json.ts';
import { parseSource, referenceIn } from './references.ts';
import type { TreeScope } from './tree-scope.ts';
import { unknownServer } from './unknown-server.ts';

export type Names = Pick<FabricSpec, 'skills' | 'agents' | 'mcp_servers'>;

/** One node's place in a walk over a tree. */
export interface Visit {
  loc: readonly Key[];
  scope: TreeScope;
  spec: Names;
  /** Checks a node inside this one. */
  inner(node: PlanNode, under?: readonly Key[]): void;
}

export function checkStepNode(node: StepNode, visit: Visit): void {
  const { loc, scope, spec } = visit;
  const { params = {}, args, inputs = {} } = node;
  scope.checkReferences([...loc, 'params'], params);
  scope.checkFormula([...loc, 'params'], args);
  checkSources([...loc, 'inputs'], inputs, scope);
  checkComponent([...loc, 'component'], node.component, visit);
  const skill = own(spec.skills, node.component);
  if (!skill) return;

  for (const port of Object.keys(inputs)) {
    if (own(skill.inputs, port)) continue;
    const msg = `"${skill.name}" has no input port "${port}".`;
    scope.unknown([...loc, 'inputs', port], 'unknown_port', msg, port, () => Object.keys(skill.inputs));
  }
  const stated = args && ('value' in args ? args.value : 'fill' in args ? args.fill : undefined);
  const given = withDefaults(skill.params, { ...params, ...(isObject(stated) && stated) });
  const isOpen = args !== undefined && !isObject(stated);
  const problems = checkParams(skill.params, given).filter(({ type, loc: at }) =>
    type === 'missing' ? !isOpen : type === 'extra_forbidden' || !referenceIn(valueAt(given, at)),
  );
  scope.problems.push(...under([...loc, 'params'], problems));
}

/** A run's inputs are not known yet, so only sources that name a step can be judged. */
export function checkSources(loc: readonly Key[], sources: Record<string, string>, scope: TreeScope): void {
  for (const [name, text] of Object.entries(sources)) {
    const source = parseSource(text);
    const msg = `${JSON.stringify(text)} is neither "$inputs.<name>" nor "<step>.<port>".`;
    if (!source) scope.report([...loc, name], 'value_error', msg);
    else if ('step' in source) scope.checkName([...loc, name], source.step);
  }
}

export function checkAgentName(loc: readonly Key[], name: string, { scope, spec }: Visit): void {
  if (own(spec.agents, name)) return;
  scope.unknown(loc, 'unknown_agent', `There is no agent "${name}".`, name, () => Object.keys(spec.agents));
}

export function checkServerName(loc: readonly Key[], name: string, { scope, spec }: Visit): void {
  const { mcp_servers: known = [] } = spec;
  if (!known.includes(name)) scope.problems.push(...under(loc, [unknownServer(name, known)]));
}

function checkComponent(loc: readonly Key[], name: string, { scope, spec }: Visit): void {
  if (own(spec.skills, name)) return;
  const msg = `There is no component "${name}".`;
  scope.unknown(loc, 'unknown_component', msg, name, () => Object.keys(spec.skills));
}

export function checkModelNode(node: ModelNode, visit: Visit): void {
  const { loc, scope } = visit;
  for (const key of ['system', 'prompt', 'history', 'attachments'] as const)
    scope.checkFormula([...loc, key], node[key]);
  for (const id of node.cite ?? []) scope.checkName([...loc, 'cite'], id);
  for (const key of ['max_attempts', 'max_rounds', 'max_calls_per_round'] as const)
    checkCount([...loc, key], node[key], scope);
  for (const { when } of [...(node.gate?.before ?? []), ...(node.gate?.after ?? [])])
    scope.checkOperators([...loc, 'gate'], when);
  for (const { id, trigger } of node.injections ?? [])
    if (trigger.on === 'rule') scope.checkOperators([...loc, 'context', id], trigger.when);
  checkTools(node, visit);
}

function checkTools({ tools = [], injections = [], stop_on: stopOn = [] }: ModelNode, visit: Visit): void {
  const { loc, scope } = visit;
  // Two injections may bring the same tool, but one list may not name two alike.
  const lists = [tools, ...injections.map((injection) => injection.tools ?? [])];
  for (const list of lists) {
    const listed = new Set<string>();
    for (const tool of list) {
      const at = [...loc, 'tools', tool.name];
      if (listed.has(tool.name))
        scope.report(at, 'duplicate_id', `Two tools have the name "${tool.name}".`, 'Give each its own.');
      listed.add(tool.name);
      if ('component' in tool) checkComponent(at, tool.component, visit);
      else if ('agent' in tool) checkAgentName(at, tool.agent, visit);
      else if ('mcp' in tool) checkServerName(at, tool.mcp, visit);
      else visit.inner(tool.node, ['tools']);
    }
  }
  const names = new Set(lists.flat().map(({ name }) => name));
  for (const name of stopOn) {
    if (names.has(name)) continue;
    scope.unknown([...loc, 'stop_on'], 'unknown_tool', `There is no tool "${name}".`, name, () => names);
  }
}

export function checkCount(loc: readonly Key[], count: number | undefined, scope: TreeScope): void {
  if (count === undefined || (Number.isSafeInteger(count) && count >= 1)) return;
  scope.report(loc, 'value_error', `Expected a whole number of at least 1, but got ${count}.`);
}
