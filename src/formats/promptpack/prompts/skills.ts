import { posix } from 'node:path';
import type { Injection } from '../../../core/contracts/injection.ts';
import { describeError, FabricError } from '../../../core/errors/fabric-error.ts';
import { own, type Key } from '../../../core/values/json.ts';
import type { PackLowering } from '../lowering.ts';
import type { Skill } from '../schema.ts';
import { skillFolder, skillsUnder, type FoundSkill } from './skill-files.ts';

type Placed = Injection<never>;

interface Source {
  path: string;
  preload: boolean;
  loc: readonly Key[];
}

/** The pack's skills, with their text. `scope` is a state's: "none", or a path that narrows those on demand. */
export function lowerSkills(lowering: PackLowering, scope: string | undefined): Placed[] {
  if (scope === 'none') return [];
  const all = lowering.pack.skills.flatMap((skill, index) =>
    lowerSkill(lowering, skill, ['skills', index], scope),
  );
  const byName = new Map<string, Placed>();
  // A skill may be listed twice: with its folder, and alone so as to be preloaded.
  for (const one of all) if (!byName.has(one.id) || one.trigger.on === 'always') byName.set(one.id, one);
  return [...byName.values()];
}

function lowerSkill(lowering: PackLowering, skill: Skill, loc: Key[], scope: string | undefined): Placed[] {
  if (typeof skill !== 'string' && 'instructions' in skill)
    return [placed(skill.name, skill.description, { value: skill.instructions }, false)];
  const { path: written, preload } = typeof skill === 'string' ? { path: skill, preload: false } : skill;
  const path = skillFolder(written);
  const within = scope === undefined || preload ? '.' : skillFolder(scope);
  if (!isWithin(path, within) && !isWithin(within, path)) return [];
  const source = { path, preload, loc };
  const found = find(lowering, source);
  if (found?.length === 0) return fromFabric(lowering, source);
  return (found ?? [])
    .filter((one) => isWithin(path, within) || isWithin(one.path, within))
    .flatMap(({ name, description, instructions, files }) => [
      placed(name, description, { value: instructions }, preload),
      ...files.map(([file, text]) =>
        placed(`${name}/${file}`, 'A file of that skill.', { value: text }, false),
      ),
    ]);
}

/** Undefined once a problem has been reported. */
function find(lowering: PackLowering, { path, loc }: Source): FoundSkill[] | undefined {
  if (/^(?:\.\.(?:\/|$)|\/|[a-z]:)/i.test(path)) {
    if (own(lowering.host.spec.agent_skills ?? {}, posix.basename(path))) return [];
    const hint = "Move it beside the pack, or add it to the fabric's Agent Skills.";
    lowering.report({ loc, type: 'path_outside', msg: `${path} is outside the pack's folder.`, hint });
    return undefined;
  }
  try {
    return skillsUnder(lowering.host.folder, isPackage(path) ? `node_modules/${unversioned(path)}` : path);
  } catch (error) {
    if (!FabricError.is(error)) throw error;
    lowering.report({ loc, type: 'invalid_skill', msg: describeError(error.toJSON()) });
    return undefined;
  }
}

/** A run can do without a skill that the model might never have read, but not without one that it must follow. */
function fromFabric(lowering: PackLowering, { path, preload, loc }: Source): Placed[] {
  const name = posix.basename(unversioned(path));
  const description = own(lowering.host.spec.agent_skills ?? {}, name);
  if (description !== undefined) return [placed(name, description, { agent_skill: name }, preload)];
  const msg = `There is no Agent Skill at ${path}${preload ? '' : ', so it is not offered'}.`;
  const hint = isPackage(path) ? 'Install the package beside the pack.' : 'Put a SKILL.md there.';
  lowering[preload ? 'report' : 'warn']({ loc, type: 'unknown_skill', msg, hint });
  return [];
}

function placed(id: string, description: string, content: Placed['content'] & {}, preload: boolean): Placed {
  const trigger = preload ? ({ on: 'always' } as const) : ({ on: 'read_skill' } as const);
  return { id, flavour: 'skill', description, slot: 'system', trigger, cache: preload, content };
}

function isWithin(path: string, folder: string): boolean {
  return folder === '.' || `${path}/`.startsWith(`${folder}/`);
}

function isPackage(path: string): boolean {
  return path.startsWith('@');
}

function unversioned(name: string): string {
  return name.replace(/(?<=[^/])@[^/]*$/, '');
}
