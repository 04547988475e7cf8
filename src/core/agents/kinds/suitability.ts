import type { Agent, SupervisorAgent } from '../../contracts/agent.ts';
import { typesFit } from '../../contracts/artifact.ts';
import type { FabricSpec } from '../../contracts/settings.ts';
import type { Skill } from '../../contracts/skill.ts';
import type { ErrorReport } from '../../errors/fabric-error.ts';
import type { Outcome } from '../../runtime/effects.ts';
import { own } from '../../values/json.ts';
import { offeredSkills } from '../prompts/catalogue.ts';
import { byValue } from '../prompts/inputs.ts';
import { stemsOf } from '../prompts/relevance.ts';
import { ADD_A_FILE, cannotAnswer, type Assignment } from './assignment.ts';

type Team = Assignment<SupervisorAgent>;

/** Like a table, an input of these types says nothing of which pack it is meant for. */
const GENERAL_TYPES = new Set(['any', 'json', 'number', 'text']);

export function childrenOf({ agents }: FabricSpec, supervisor: SupervisorAgent): Agent[] {
  return [...supervisor.sub_agents, ...(supervisor.joined ?? [])].flatMap((name) => own(agents, name) ?? []);
}

/** The child to hand everything to, with no call to route or to synthesize; undefined if a model must choose. */
export function directChild(team: Team): Outcome<Agent | undefined> {
  const { agent, instruction, inputs, place } = team;
  const { spec, request } = place.run;
  const children = childrenOf(spec, agent);
  const asked = wordsOfTheTask(team);
  const named = children.filter((child) => isCalledFor(child, instruction, asked));
  const able = ableChildren(team, children);
  const isJoined = ({ name }: Agent): boolean => agent.joined?.includes(name) ?? false;
  const values = Object.values(inputs);
  const isPlain = values.every(({ handle }) => handle.profile.columns ?? GENERAL_TYPES.has(handle.type));
  // Installing a pack must not make plain questions dearer.
  const regulars = isPlain ? able.filter((child) => !isJoined(child)) : [];
  const candidates = regulars.length > 0 ? regulars : able;

  if (!request.has_model) {
    const specialists = values.length > 0 ? candidates.filter(isJoined) : [];
    const preferred = [...named.filter((child) => able.includes(child)), ...specialists, ...candidates];
    const chosen = preferred.find(({ kind }) => kind !== 'llm') ?? preferred[0];
    return chosen ? { value: chosen } : { error: nobodyCan(team, children) };
  }
  if (candidates.length > 1 || named.some((child) => child !== candidates[0])) return { value: undefined };
  return candidates[0] ? { value: candidates[0] } : { error: nobodyCan(team, children) };
}

/** Without the words of the data: "the mean review score" asks for no review. */
function wordsOfTheTask({ instruction, inputs }: Team): Set<string> {
  const columns = Object.values(inputs).flatMap(({ handle }) => handle.profile.columns ?? []);
  const names = [...Object.keys(inputs), ...columns.flatMap(({ name, levels = [] }) => [name, ...levels])];
  const ofTheData = stemsOf(names.join(' '));
  return new Set([...stemsOf(instruction)].filter((stem) => !ofTheData.has(stem)));
}

function isCalledFor(
  { name, capabilities }: Agent,
  instruction: string,
  asked: ReadonlySet<string>,
): boolean {
  const isAsked = (words: string): boolean => [...stemsOf(words)].every((stem) => asked.has(stem));
  return capabilities.some(isAsked) || (instruction.split(/\W+/).includes(name) && isAsked(name));
}

/** Those that can take every input; failing that, those that can take some. */
function ableChildren({ inputs, place }: Team, children: readonly Agent[]): Agent[] {
  const types = Object.values(inputs).map(({ handle }) => handle.type);
  const takes = (child: Agent, type?: string): boolean => canTake(place.run.spec, child, type);
  if (types.length === 0) return children.filter((child) => takes(child));
  const takeAll = children.filter((child) => types.every((type) => takes(child, type)));
  return takeAll.length > 0 ? takeAll : children.filter((child) => types.some((type) => takes(child, type)));
}

/** With no type: whether it can work with no input at all. */
function canTake(spec: FabricSpec, agent: Agent, type: string | undefined): boolean {
  if (type === undefined && agent.inputs.length > 0) return false;
  if (agent.kind === 'function') return true;
  if (agent.kind === 'remote') return type === undefined || agent.send_files;
  // It reads only what it names, or what another agent has produced.
  if (agent.kind === 'llm') return agent.inputs.length > 0;
  if (agent.kind === 'supervisor') return childrenOf(spec, agent).some((child) => canTake(spec, child, type));
  return skillsOf(spec, agent).some(({ inputs }) =>
    type === undefined
      ? Object.values(inputs).every((port) => !port.required)
      : Object.values(inputs).some((port) => typesFit(type, port.type)),
  );
}

function skillsOf(spec: FabricSpec, agent: Agent): Skill[] {
  if (agent.kind === 'planner') return offeredSkills(spec, agent.domains);
  if (agent.kind === 'pipeline') return [spec.skills[agent.pipeline]!];
  return agent.kind === 'supervisor' ? childrenOf(spec, agent).flatMap((child) => skillsOf(spec, child)) : [];
}

function nobodyCan({ inputs, place }: Team, children: readonly Agent[]): ErrorReport {
  const { spec, request } = place.run;
  const given = byValue(inputs).map(([{ handle }, [key]]) => {
    const file = request.inputs.find(({ name }) => name === key)?.file;
    return `${file ?? key} (read as ${handle.type})`;
  });
  if (given.length === 0) return cannotAnswer('No agent can work without a file.', ADD_A_FILE);
  const ports = children
    .flatMap((child) => skillsOf(spec, child))
    .flatMap((skill) => Object.values(skill.inputs));
  const types = [...new Set(ports.map(({ type }) => type))];
  const taken = types.length > 0 ? `The agents take these types: ${types.join(', ')}. ` : '';
  const hint = `${taken}"heddle inspect FILE" shows how a file is read, and a pack can add skills for other types.`;
  return cannotAnswer(`No agent can work with ${given.join(' or ')}.`, hint);
}
