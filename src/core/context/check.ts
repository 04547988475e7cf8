import type { Injection } from '../contracts/injection.ts';
import type { ErrorDetail } from '../errors/fabric-error.ts';
import { suggest } from '../errors/suggest.ts';
import type { Key } from '../values/json.ts';
import { agentSkillOf, READ_SKILL } from './skills.ts';

type Named = { name: string };

interface Equipment<Tool> {
  tools?: readonly Tool[] | undefined;
  injections?: readonly Injection<Tool>[] | undefined;
}

/** Every tool that a model may come to see, with its place under `tools` or `context`. */
export function toolsOf<Tool>({ tools = [], injections = [] }: Equipment<Tool>): [Tool, Key[]][] {
  const placed = (list: readonly Tool[], ...loc: Key[]): [Tool, Key[]][] =>
    list.map((tool, index) => [tool, [...loc, 'tools', index]]);
  return [...placed(tools), ...injections.flatMap((one, index) => placed(one.tools ?? [], 'context', index))];
}

/** What is wrong among one model's tools and injections. An empty name stands for one that could not be read. */
export function checkContext(equipment: Equipment<Named>): ErrorDetail[] {
  return [...checkClashes(equipment), ...checkAwaitedTools(equipment)];
}

export function* checkClashes(equipment: Equipment<Named>): Iterable<ErrorDetail> {
  const { injections = [] } = equipment;
  yield* checkToolNames(toolsOf(equipment));
  for (const [index, injection] of injections.entries()) {
    const rivals = injections.slice(0, index).filter(({ id }) => id && id === injection.id);
    if (rivals.length === 0 || ![injection, ...rivals].some(isCalledByName)) continue;
    const msg = `Two parts of the context are named "${injection.id}".`;
    yield { loc: ['context', index], type: 'duplicate', msg, hint: 'Rename one of them.' };
  }
}

export function* checkAgentSkills(
  injections: readonly Injection<unknown>[],
  known: ReadonlySet<string>,
): Iterable<ErrorDetail> {
  for (const [index, name] of injections.map(agentSkillOf).entries()) {
    if (name === undefined || known.has(name)) continue;
    const msg = `There is no Agent Skill "${name}" that a model may read.`;
    yield { loc: ['context', index, 'agent_skill'], type: 'unknown_skill', msg, hint: suggest(name, known) };
  }
}

function* checkAwaitedTools(equipment: Equipment<Named>): Iterable<ErrorDetail> {
  const { injections = [] } = equipment;
  const names = toolsOf(equipment).map(([{ name }]) => name);
  // What a server has is known only at run time.
  const prefixes = toolsOf(equipment).flatMap(([tool]) => ('mcp' in tool ? `${String(tool.mcp)}_` : []));
  if (names.includes('') || injections.some(({ id }) => !id)) return;
  for (const [index, { trigger }] of injections.entries()) {
    if (trigger.on !== 'tool_return' || names.includes(trigger.tool)) continue;
    if (prefixes.some((prefix) => trigger.tool.startsWith(prefix))) continue;
    const msg = `The agent has no tool "${trigger.tool}".`;
    yield { loc: ['context', index, 'after'], type: 'unknown_tool', msg, hint: suggest(trigger.tool, names) };
  }
}

/** Skills may share a tool, but two that differ, say in `approval` or in their code, cannot share a name. */
function* checkToolNames(tools: readonly [Named, Key[]][]): Iterable<ErrorDetail> {
  const seen = new Map<string, string>();
  for (const [tool, loc] of tools) {
    const written = JSON.stringify(tool);
    if (tool.name === READ_SKILL) {
      const msg = `"${READ_SKILL}" is the tool through which skills are read.`;
      yield { loc, type: 'reserved_name', msg, hint: 'Give this tool another name.' };
    } else if (tool.name && (seen.get(tool.name) ?? written) !== written) {
      const msg = `Two different tools are named "${tool.name}".`;
      yield { loc, type: 'duplicate', msg, hint: 'Make them the same, or give one another "name".' };
    } else seen.set(tool.name, written);
  }
}

function isCalledByName({ flavour, trigger }: Injection<unknown>): boolean {
  return flavour === 'skill' || flavour === 'fact' || trigger.on === 'read_skill';
}
