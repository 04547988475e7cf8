import { checkAgentSkills, toolsOf } from '../../core/context/check.ts';
import type { Agent } from '../../core/contracts/agent.ts';
import type { Catalogue } from '../../core/contracts/skill.ts';
import type { ErrorDetail } from '../../core/errors/fabric-error.ts';
import { suggest } from '../../core/errors/suggest.ts';
import { unknownServer } from '../../core/plan/unknown-server.ts';
import { own, type Key } from '../../core/values/json.ts';
import type { Fault } from './loaded-specs.ts';

export type Agents = Readonly<Record<string, Agent>>;

/** What agents may name. The sets include what is broken, which has already been reported. */
export interface Nameable {
  agents: ReadonlySet<string>;
  skills: ReadonlySet<string>;
  catalogue: Catalogue;
  agentSkills: ReadonlySet<string>;
  /** Undefined while fabric.md has faults. */
  servers: readonly string[] | undefined;
  /** Undefined while some skill's domain cannot be read. */
  domains: ReadonlySet<string> | undefined;
}

/** The agents that it delegates to or calls as tools, each with the place that names it. */
function linksOf(agent: Agent | undefined): [child: string, loc: Key[]][] {
  if (agent?.kind === 'supervisor')
    return agent.sub_agents.map((child, index) => [child, ['sub_agents', index]]);
  if (agent?.kind !== 'llm') return [];
  return toolsOf(agent).flatMap(([tool, loc]) => ('agent' in tool ? [[tool.agent, loc]] : []));
}

export function childrenOf(agent: Agent | undefined): readonly string[] {
  return linksOf(agent).map(([child]) => child);
}

/** The skills that it cannot run without. */
export function skillsOf(agent: Agent): string[] {
  if (agent.kind === 'pipeline') return [agent.pipeline];
  return agent.kind === 'llm'
    ? toolsOf(agent).flatMap(([tool]) => ('component' in tool ? [tool.component] : []))
    : [];
}

export function reachableFrom(names: Iterable<string>, agents: Agents): Set<string> {
  const reached = new Set(names);
  for (const name of reached) for (const child of childrenOf(own(agents, name))) reached.add(child);
  return reached;
}

/** Those of `team` that are nobody's child. */
export function rootsOf(team: readonly string[], agents: Agents): string[] {
  const below = team.flatMap((name) => childrenOf(own(agents, name)).filter((child) => child !== name));
  const children = reachableFrom(below, agents);
  return team.filter((name) => !children.has(name));
}

export function* checkLinks(agents: Agents, known: Nameable): Iterable<Fault> {
  for (const [name, agent] of Object.entries(agents)) {
    const details = [
      ...checkChildren(name, agent, known),
      ...checkSkills(agent, known),
      ...checkEquipment(agent, known),
    ];
    for (const detail of details) yield [name, detail];
  }
  yield* findCycles(agents);
}

function* checkChildren(name: string, agent: Agent, known: Nameable): Iterable<ErrorDetail> {
  const children = childrenOf(agent);
  for (const [index, [child, loc]] of linksOf(agent).entries()) {
    if (agent.kind === 'supervisor' && children.indexOf(child) < index)
      yield { loc, type: 'duplicate', msg: `"${child}" is listed twice.` };
    else if (child === name)
      yield { loc, type: 'self_reference', msg: 'An agent cannot delegate to itself.' };
    else if (!known.agents.has(child)) yield { ...unknownAgent(child, known.agents), loc };
  }
}

export function unknownAgent(name: string, known: Iterable<string>): ErrorDetail {
  return { loc: [], type: 'unknown_agent', msg: `There is no agent "${name}".`, hint: suggest(name, known) };
}

function* checkSkills(agent: Agent, { skills, catalogue, domains }: Nameable): Iterable<ErrorDetail> {
  if (agent.kind === 'pipeline' && agent.pipeline) {
    const runtime = own(catalogue, agent.pipeline)?.runtime ?? 'pipeline';
    if (skills.has(agent.pipeline) && runtime === 'pipeline') return;
    const pipelines = Object.keys(catalogue).filter((name) => catalogue[name]?.runtime === 'pipeline');
    const msg = `There is no pipeline "${agent.pipeline}"${runtime === 'pipeline' ? '' : ', only a component'}.`;
    yield { loc: ['pipeline'], type: 'unknown_pipeline', msg, hint: suggest(agent.pipeline, pipelines) };
  }
  if (agent.kind !== 'planner' || !domains) return;
  for (const [index, domain] of agent.domains.entries()) {
    // Leaving out a domain that is not installed does no harm.
    if (domains.has(domain) || domain.startsWith('-')) continue;
    const msg = `No skill is in the domain "${domain}".`;
    yield { loc: ['domains', index], type: 'unknown_domain', msg, hint: suggest(domain, domains) };
  }
}

function* checkEquipment(
  agent: Agent,
  { skills, agents, agentSkills, servers }: Nameable,
): Iterable<ErrorDetail> {
  if (agent.kind !== 'llm') return;
  for (const [tool, loc] of toolsOf(agent)) {
    if ('mcp' in tool && servers && !servers.includes(tool.mcp))
      yield { ...unknownServer(tool.mcp, servers), loc };
    if (!('component' in tool) || !tool.component || skills.has(tool.component)) continue;
    const name = tool.component;
    const hint = agents.has(name) ? `That is an agent: write "{agent: ${name}}".` : suggest(name, skills);
    yield { loc, type: 'unknown_tool', msg: `There is no component "${name}".`, hint };
  }
  yield* checkAgentSkills(agent.injections ?? [], agentSkills);
}

/** Each cycle is reported once, at the link that closes it. */
function* findCycles(agents: Agents): Iterable<Fault> {
  const visited = new Set<string>();
  function* visit(name: string, above: readonly string[]): Iterable<Fault> {
    if (visited.has(name)) return;
    visited.add(name);
    const path = [...above, name];
    for (const [child, loc] of linksOf(own(agents, name))) {
      if (above.includes(child)) {
        const circle = [...path.slice(path.indexOf(child)), child].join(' -> ');
        yield [name, { loc, type: 'cycle', msg: `Agents delegate in a circle: ${circle}.` }];
      } else yield* visit(child, path);
    }
  }
  for (const name of Object.keys(agents)) yield* visit(name, []);
}

/** The root is at depth 0. Only the first path that is too deep is reported. */
export function* checkDepth(root: string, agents: Agents, maxDepth: number): Iterable<Fault> {
  const deepest = new Map<string, number>();
  function tooDeep(name: string, above: readonly string[]): string[] | undefined {
    if (above.includes(name) || !own(agents, name) || above.length <= (deepest.get(name) ?? -1))
      return undefined;
    deepest.set(name, above.length);
    const path = [...above, name];
    if (above.length > maxDepth) return path;
    return childrenOf(agents[name]).reduce<string[] | undefined>(
      (found, child) => found ?? tooDeep(child, path),
      undefined,
    );
  }
  const path = tooDeep(root, []);
  if (!path) return;
  const [parent, child] = path.slice(-2) as [string, string];
  const [, loc] = linksOf(agents[parent]).find(([name]) => name === child)!;
  const msg = `${path.join(' -> ')} is deeper than the budget's max_depth of ${maxDepth}.`;
  yield [
    parent,
    { loc, type: 'too_deep', msg, hint: 'Flatten the tree, or raise budget.max_depth in fabric.md.' },
  ];
}
