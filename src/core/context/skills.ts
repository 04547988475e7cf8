import type { Injection } from '../contracts/injection.ts';
import type { ModelRequest } from '../contracts/model.ts';
import { FabricError } from '../errors/fabric-error.ts';
import { suggest } from '../errors/suggest.ts';
import type { Outcome } from '../runtime/effects.ts';
import { perform, type Place } from '../runtime/place.ts';
import { own, type Json } from '../values/json.ts';

export const READ_SKILL = 'read_skill';

/** As much of an Agent Skill's file as a planner is shown. */
const MAX_FILE_CHARS = 16_000;

export type ToolDefinition = NonNullable<ModelRequest['tools']>[number];

type Skill = Injection<{ name: string }>;

/** The skills of one agent run, and which of them the model has read. */
export class Skills {
  readonly #read = new Set<string>();
  readonly #skills: readonly Skill[];

  constructor(
    injections: readonly Skill[],
    readonly place: Place,
  ) {
    this.#skills = injections.filter(
      (one) => one.trigger.on === 'read_skill' || (one.flavour === 'skill' && one.trigger.on === 'always'),
    );
    for (const { id, trigger } of this.#skills) if (trigger.on === 'always') this.#read.add(id);
  }

  get active(): string[] {
    return [...this.#read];
  }

  /** It is the same in every round, since endpoints cache the tools ahead of all messages. */
  get definition(): ToolDefinition | undefined {
    // A preloaded Agent Skill still has its files to read.
    const listed = this.#skills.filter((skill) => skill.trigger.on === 'read_skill' || agentSkillOf(skill));
    if (listed.length === 0) return undefined;
    const lines = listed.map((skill) => `- ${skill.id}: ${this.#describe(skill)}`);
    const files = listed.some(agentSkillOf) ? ', or "skill/file" for a file that it lists' : '';
    return {
      name: READ_SKILL,
      description: `Read a skill to get its instructions and its tools. The skills:\n${lines.join('\n')}`,
      parameters: {
        type: 'object',
        properties: { name: { type: 'string', description: `The skill's name${files}.` } },
        required: ['name'],
      },
    };
  }

  /** What to tell the model. The body itself lands in the skill's slot, from the next round on. */
  async read(name: Json | undefined): Promise<Outcome<string>> {
    const asked = typeof name === 'string' ? name.trim() : '';
    const skill = this.#skills.find(({ id }) => id === asked);
    if (skill) {
      this.#read.add(skill.id);
      const tools = skill.tools?.map((tool) => tool.name).join(', ');
      return {
        value: `The skill "${skill.id}" is active: follow it.${tools ? ` Its tools: ${tools}.` : ''}`,
      };
    }
    const [owner, ...file] = asked.split('/');
    const agentSkill = this.#skills.filter(({ id }) => id === owner).map(agentSkillOf)[0];
    return agentSkill ? readSkillFile(this.place, agentSkill, file.join('/')) : this.#unknown(asked);
  }

  #describe(skill: Skill): string {
    const shipped = own(this.place.run.spec.agent_skills ?? {}, agentSkillOf(skill) ?? '');
    return (skill.description ?? shipped ?? '').replace(/\s+/g, ' ').trim();
  }

  #unknown(name: string): Outcome<never> {
    const msg = name ? `There is no skill ${JSON.stringify(name)}.` : 'Give the skill\'s "name", as text.';
    const names = this.#skills.map(({ id }) => id);
    const detail = { loc: ['name'], type: 'unknown_skill', msg, hint: suggest(name, names) };
    return { error: FabricError.of('params', detail).toJSON() };
  }
}

export function agentSkillOf({ content }: Injection<unknown>): string | undefined {
  return content && 'agent_skill' in content ? content.agent_skill : undefined;
}

export async function readSkillFile(place: Place, skill: string, name: string): Promise<Outcome<string>> {
  const read = await perform(place, 'reference', { skill, name });
  if ('error' in read || read.value.length <= MAX_FILE_CHARS) return read;
  place.frame.warnings.push(`Only the first ${MAX_FILE_CHARS} characters of ${skill}/${name} were shown.`);
  return { value: `${read.value.slice(0, MAX_FILE_CHARS)}… (cut short)` };
}
