import type { Catalogue } from '../../core/contracts/skill.ts';
import { mapValues } from '../../core/values/json.ts';
import type { AgentSkills } from './agent-skills.ts';
import type { Nameable } from './agent-tree.ts';
import type { Fault, SkillLocation } from './loaded-specs.ts';
import { checkComponents, withOutputTypes } from './pipelines.ts';
import { readSkills, type SkillSource } from './skill-files.ts';
import type { SpecReader } from './spec-reader.ts';
import type { Findings } from './spec-text.ts';

export interface LoadedSkills extends Omit<Nameable, 'agents' | 'agentSkills' | 'servers'> {
  locations: Record<string, SkillLocation>;
  faults: Fault[];
}

/** The catalogue still holds the skills that have faults. */
export function loadSkills(
  layers: SkillSource[][],
  reader: SpecReader,
  findings: Findings,
  agentSkills: AgentSkills,
): LoadedSkills {
  const all = [...readSkills(layers, reader, findings, agentSkills)];
  const entries = all.filter(([, entry]) => !entry.disabled);
  const disabled = new Set(all.filter(([, entry]) => entry.disabled).map(([name]) => name));
  const read: Catalogue = Object.fromEntries(
    entries.flatMap(([name, { skill }]) => (skill ? [[name, skill]] : [])),
  );

  // A skill whose name differs from its folder's is broken under both, and unknown under neither.
  const misnamed = entries.flatMap(([folder, { skill, problems }]): [string, typeof problems][] =>
    skill && skill.name !== folder && !Object.hasOwn(read, skill.name) ? [[skill.name, problems]] : [],
  );
  const names = new Set([...entries, ...misnamed].map(([name]) => name));
  const faults = entries.flatMap(([name, { skill, problems }]) =>
    [...problems, ...(skill ? checkComponents(skill, names, disabled) : [])].map((detail): Fault => [
      name,
      detail,
    ]),
  );
  for (const [name, problems] of misnamed) faults.push(...problems.map((detail): Fault => [name, detail]));

  const allRead = entries.every(([, { skill }]) => skill);
  return {
    skills: names,
    catalogue: mapValues(read, (skill) => withOutputTypes(skill, read)),
    domains: allRead ? new Set(Object.values(read).map(({ domain }) => domain)) : undefined,
    locations: Object.fromEntries(entries.map(([name, { location }]) => [name, location])),
    faults,
  };
}
