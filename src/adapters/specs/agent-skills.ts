import { basename, dirname, join } from 'node:path';
import type { FabricSpec } from '../../core/contracts/settings.ts';
import { DEFAULT_LIMITS } from '../../core/contracts/settings.ts';
import { FabricError, type ErrorDetail } from '../../core/errors/fabric-error.ts';
import { suggest } from '../../core/errors/suggest.ts';
import { formatOf, MAX_DESCRIPTION_CHARS, MAX_NAME_CHARS, type SkillFormat } from './agent-skill-format.ts';
import { SpecFinder } from './folders.ts';
import { parseFrontmatter, type SpecFile } from './frontmatter.ts';
import type { AgentSkill } from './loaded-specs.ts';
import { filesUnder } from './references.ts';
import { inFile, readSpecText } from './spec-text.ts';

const UNQUOTED_COLON = /^([\w-]+): +(?![\s"'[{>|])(.*:(?: .*)?(?:\n +\S.*)*)$/gm;
const MAX_FILES_LISTED = 40;

/** Gathers plain Agent Skills. They were written for other programs, so a fault in one is only a warning. */
export class AgentSkills {
  readonly found = new Map<string, AgentSkill>();
  readonly #maxBytes: number;
  readonly #warnings: ErrorDetail[];

  constructor(maxBytes: number, warnings: ErrorDetail[]) {
    this.#maxBytes = maxBytes;
    this.#warnings = warnings;
  }

  /** Takes a SKILL.md from among Heddle's own, and says whether it did. */
  claim(file: string): boolean {
    const format = this.#formatOf(file);
    if (format === 'heddle') return false;
    if (format === 'doubtful') {
      const hint =
        'For a component, name it with "_" and give it code or "runtime: prompt". For guidance, move Heddle\'s keys under "metadata".';
      this.#warn(file, 'read_as_guidance', 'This is read as an Agent Skill, not as a component.', hint);
    }
    this.#add(file);
    return true;
  }

  /** For a folder that holds Agent Skills only. */
  addAllUnder(dir: string): void {
    const finder = new SpecFinder('SKILL.md', { problems: this.#warnings, warnings: this.#warnings });
    const known = new Set([...this.found.values()].map(({ file }) => file));
    for (const file of finder.under(dir)) if (!known.has(file)) this.#add(file);
  }

  forPlanners(): Pick<FabricSpec, 'agent_skills'> {
    const offered = [...this.found.values()].filter((skill) => skill.offered);
    if (offered.length === 0) return {};
    return { agent_skills: Object.fromEntries(offered.map(({ name, description }) => [name, description])) };
  }

  /** The skill's instructions for `SKILL.md`, else a file in its folder, which it cannot leave. */
  read({ name: skill, file }: AgentSkill, name: string): string {
    const files = filesUnder(dirname(file)).filter((path) => path !== 'SKILL.md');
    if (name === 'SKILL.md') {
      const listed = files.slice(0, MAX_FILES_LISTED).map((path) => `${skill}/${path}`);
      if (files.length > listed.length) listed.push(`and ${files.length - listed.length} more`);
      const { body } = parseLeniently(file, readSpecText(file, this.#maxBytes), this.#maxBytes);
      return `${files.length > 0 ? `To look up: ${listed.join(', ')}\n\n` : ''}${body.trim()}`;
    }
    const text = files.includes(name) ? readSpecText(join(dirname(file), name), this.#maxBytes) : undefined;
    if (text !== undefined && !text.includes('\0')) return text;
    const msg = `The skill has no text file ${JSON.stringify(name)}.`;
    throw FabricError.of('params', { type: 'unknown_reference', msg, hint: suggest(name, files) });
  }

  #formatOf(file: string): SkillFormat {
    try {
      return formatOf(file, readSpecText(file, this.#maxBytes));
    } catch (error) {
      if (!FabricError.is(error)) throw error;
      return 'heddle';
    }
  }

  #add(file: string): void {
    try {
      const source = parseLeniently(file, readSpecText(file, this.#maxBytes), this.#maxBytes);
      const skill = skillOf(file, source);
      const first = this.found.get(skill.name);
      if (first)
        return this.#warn(file, 'duplicate_name', `This skill is skipped: ${first.file} has its name.`);
      this.found.set(skill.name, skill);
      this.#warnings.push(...source.warnings, ...[...checkSkill(skill, source)].map(source.locate));
    } catch (error) {
      if (!FabricError.is(error)) throw error;
      const skipped = error.details.map((detail) => ({
        ...detail,
        msg: `${detail.msg} The skill is skipped.`,
      }));
      this.#warnings.push(...skipped);
    }
  }

  #warn(file: string, type: string, msg: string, hint?: string): void {
    this.#warnings.push(inFile(file, { type, msg, ...(hint && { hint }) }));
  }
}

export function parseLeniently(file: string, text: string, maxBytes = DEFAULT_LIMITS.spec_bytes): SpecFile {
  try {
    return parseFrontmatter(file, text, maxBytes);
  } catch (error) {
    const end = text.indexOf('\n---', text.indexOf('---'));
    if (!FabricError.is(error) || end < 0) throw error;
    const quote = (_line: string, key: string, value: string): string =>
      `${key}: '${value.trimEnd().replaceAll("'", "''")}'`;
    return parseFrontmatter(
      file,
      text.slice(0, end).replace(UNQUOTED_COLON, quote) + text.slice(end),
      maxBytes,
    );
  }
}

function skillOf(file: string, { data, locate }: SpecFile): AgentSkill {
  const description = typeof data.description === 'string' ? data.description.trim() : '';
  if (!description) {
    const msg = 'An Agent Skill needs a description.';
    throw FabricError.of('spec', locate({ loc: ['description'], type: 'missing', msg }));
  }
  const isUsable = typeof data.name === 'string' && /^[^/\n]+$/.test(data.name);
  const name = isUsable ? (data.name as string) : basename(dirname(file));
  return { name, description, file, offered: data['disable-model-invocation'] !== true };
}

function* checkSkill({ name, description, file }: AgentSkill, { data }: SpecFile): Iterable<ErrorDetail> {
  const folder = basename(dirname(file));
  if (String(data.name).normalize('NFKC') !== folder.normalize('NFKC'))
    yield { loc: ['name'], type: 'name_mismatch', msg: `The name should be its folder's, "${folder}".` };
  for (const [key, text, limit] of [
    ['name', name, MAX_NAME_CHARS],
    ['description', description, MAX_DESCRIPTION_CHARS],
  ] as const) {
    if (text.length > limit)
      yield { loc: [key], type: 'string_too_long', msg: `The ${key} is over ${limit} characters.` };
  }
  if (data.params || data.inputs || data.steps || data.runtime) {
    const msg = 'Here a skill is only guidance, so its contract is not read.';
    yield {
      loc: [],
      type: 'read_as_guidance',
      msg,
      hint: "For a component, move it to the fabric's skills/.",
    };
  }
}
