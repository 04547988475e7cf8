import { sep } from 'node:path';
import { BUILT_IN_DIR } from '../../adapters/code/installation.ts';
import type { LoadedSpecs } from '../../adapters/specs/loaded-specs.ts';
import { own } from '../../core/values/json.ts';

export function isBuiltInSkill({ skillLocations }: LoadedSpecs, name: string): boolean {
  const { pack, file = '' } = own(skillLocations, name) ?? {};
  return pack ? pack.builtIn : file.startsWith(`${BUILT_IN_DIR}${sep}skills${sep}`);
}
