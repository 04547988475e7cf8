import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import type { LoadedSpecs } from '../adapters/specs/loaded-specs.ts';
import { GENERATED_MARK, skillTypes } from '../adapters/specs/skill-types.ts';
import type { Skill } from '../core/contracts/skill.ts';
import { FabricError } from '../core/errors/fabric-error.ts';
import { isBuiltInSkill } from '../fabric/lint/built-in.ts';

/** Writes a `skills.d.ts` in each of the user's packs and folders of skills, and returns those that changed. */
export function writeTypes(specs: LoadedSpecs): string[] {
  const written: string[] = [];
  for (const [folder, skills] of ownSkillsByFolder(specs)) {
    const file = join(folder, 'skills.d.ts');
    const text = skillTypes(skills);
    const present = existsSync(file) ? readFileSync(file, 'utf8') : undefined;
    if (present === text) continue;
    if (present?.startsWith(GENERATED_MARK) === false) {
      const msg = 'Heddle did not write this file, so it is left alone.';
      throw FabricError.of('usage', {
        type: 'file_exists',
        msg,
        hint: 'Rename it, then run "heddle types".',
        file,
      });
    }
    writeFileSync(file, text);
    written.push(file);
  }
  return written;
}

function ownSkillsByFolder(specs: LoadedSpecs): Map<string, Skill[]> {
  const folders = new Map<string, Skill[]>();
  for (const [name, skill] of Object.entries(specs.drafts.skills)) {
    if (skill.runtime !== 'code' || isBuiltInSkill(specs, name)) continue;
    const { file, pack } = specs.skillLocations[name]!;
    const folder = pack?.dir ?? (dirname(file) === specs.dir ? specs.dir : dirname(dirname(file)));
    const isInstalled = relative(specs.dir ?? '', folder)
      .split(sep)
      .includes('node_modules');
    if (!isInstalled) folders.set(folder, [...(folders.get(folder) ?? []), skill]);
  }
  return folders;
}
