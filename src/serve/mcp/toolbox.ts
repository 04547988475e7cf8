import { offeredSkills } from '../../core/agents/prompts/catalogue.ts';
import type { FabricSpec } from '../../core/contracts/settings.ts';
import type { Skill } from '../../core/contracts/skill.ts';
import { FabricError } from '../../core/errors/fabric-error.ts';
import { suggest } from '../../core/errors/suggest.ts';
import { verifyTool, whyTool } from './audit-tools.ts';
import { componentTool } from './component-tool.ts';
import { guideTool } from './guide-tool.ts';
import { History } from './history.ts';
import { inspectTool } from './inspect-tool.ts';
import { askTool, planTool } from './run-tools.ts';
import type { McpTool } from './tool.ts';

const NO_COMPONENTS = 'none';

/** The tools of one connection, by name. `only` holds domains and components; if it is empty, all are listed. */
export function toolsOf(spec: FabricSpec, only: readonly string[]): Map<string, McpTool> {
  const history = new History(spec.limits.expression_chars);
  const general = [askTool(), inspectTool(), guideTool(), planTool(spec, history), whyTool(), verifyTool()];
  const tools = new Map(general.map((tool) => [tool.definition.name, tool]));
  for (const skill of chosen(offeredSkills(spec, []), only)) {
    let name = skill.name;
    while (tools.has(name)) name = `component_${name}`;
    tools.set(name, componentTool(name, skill, spec, history));
  }
  return tools;
}

function chosen(skills: readonly Skill[], only: readonly string[]): readonly Skill[] {
  const names = [...skills.map(({ domain }) => domain), ...skills.map(({ name }) => name), NO_COMPONENTS];
  const unknown = only.find((name) => !names.includes(name));
  if (unknown !== undefined) {
    const msg = `There is no domain or component ${JSON.stringify(unknown)}.`;
    throw FabricError.of('usage', { type: 'unknown_component', msg, hint: suggest(unknown, names) });
  }
  return skills.filter(
    ({ name, domain }) => only.length === 0 || only.includes(name) || only.includes(domain),
  );
}
