import { z } from 'zod';
import { describeSkill, offeredSkills } from '../../core/agents/prompts/catalogue.ts';
import { clip, section, sections } from '../../core/agents/prompts/layout.ts';
import type { Skill } from '../../core/contracts/skill.ts';
import { FabricError } from '../../core/errors/fabric-error.ts';
import { suggest } from '../../core/errors/suggest.ts';
import { groupBy } from '../../core/values/group-by.ts';
import { own } from '../../core/values/json.ts';
import type { Workspace } from '../../fabric/workspace.ts';
import { defineTool, type McpTool } from './tool.ts';

type Specs = Workspace['specs'];

const ROOM = 24_000;

export function guideTool(): McpTool {
  const description =
    "With no name, lists every component by domain. With a component's name, gives its params, when to use it, how to read it and its common mistakes. With a domain's name, gives its conventions; those of `table` include the expression language.";
  const args = z.strictObject({
    name: z.string().optional().describe('A component, a domain, or "<component>/<reference>".'),
  });
  const definition = { name: 'guide', description, annotations: { readOnlyHint: true }, args };
  return defineTool(definition, ({ name }, { workspace: { specs } }) => {
    const skills = offeredSkills(specs.spec, []);
    const text = name ? lookUp(name, skills, specs) : listing(skills);
    return { content: [{ type: 'text', text: clip(text, ROOM) }] };
  });
}

function listing(skills: readonly Skill[]): string {
  const domains = [...groupBy(skills, ({ domain }) => domain)];
  const lines = (some: readonly Skill[]): string =>
    some.map(({ name, description }) => `${name}: ${description}`).join('\n');
  return sections(...domains.map(([domain, some]) => section(domain, lines(some))));
}

function lookUp(wanted: string, skills: readonly Skill[], specs: Specs): string {
  const pages = new Map<string, () => string>();
  for (const [domain, some] of groupBy(skills, (skill) => skill.domain))
    pages.set(domain, () => sections(own(specs.spec.domains, domain) ?? '', listing(some)));
  for (const skill of skills) {
    pages.set(skill.name, () => guidanceOf(skill));
    for (const file of skill.references)
      pages.set(`${skill.name}/${file}`, () => specs.readReference(skill.name, file));
  }
  const page = pages.get(wanted);
  if (page) return page();
  const msg = `There is no component or domain ${JSON.stringify(wanted)}.`;
  const hint = suggest(wanted, pages.keys());
  throw FabricError.of('usage', { loc: ['name'], type: 'unknown_component', msg, hint });
}

function guidanceOf(skill: Skill): string {
  const { interpreter, repair } = skill.guidance;
  return sections(
    describeSkill(skill),
    section('How to read it', interpreter),
    section('Common mistakes', repair),
  );
}
