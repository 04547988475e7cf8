import { MAX_ID_LENGTH, NAME_PATTERN } from '../core/contracts/plan.ts';
import { FabricError } from '../core/errors/fabric-error.ts';
import type { Workspace } from '../fabric/workspace.ts';

function checkSpelling(name: string): void {
  if (NAME_PATTERN.test(name) && name.length <= MAX_ID_LENGTH) return;
  const near = name
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '_')
    .replace(/^[^a-z]+|_$/g, '')
    .slice(0, MAX_ID_LENGTH);
  throw FabricError.of('usage', {
    type: 'bad_name',
    msg: `${JSON.stringify(name)} cannot be a name. Use up to ${MAX_ID_LENGTH} lower-case letters, digits and "_", starting with a letter.`,
    hint: near ? `Try ${near}.` : undefined,
  });
}

/** Skills and agents share their names, since `heddle run` takes either. */
export function checkFreeToRun({ specs }: Workspace, name: string): void {
  checkSpelling(name);
  if (name === 'references') refuse(name, "the name of a skill's own folder of references");
  if (Object.hasOwn({ ...specs.drafts.skills, ...specs.brokenSkills }, name)) refuse(name, 'a skill');
  if (Object.hasOwn({ ...specs.drafts.agents, ...specs.brokenAgents }, name)) refuse(name, 'an agent');
}

/** A new pack also gives its name to a type, a reader and an extension. */
export function checkFreeForPack({ specs, code }: Workspace, name: string): void {
  checkSpelling(name);
  if (specs.packs.some((pack) => pack.name === name)) refuse(name, 'a pack');
  if (Object.hasOwn(code.types, name)) refuse(name, 'an artifact type');
  const isExtension = Object.values(code.readers).some(({ extensions }) => extensions.includes(`.${name}`));
  if (isExtension || Object.hasOwn(code.readers, name)) refuse(name, 'a file format');
}

function refuse(name: string, holder: string): never {
  const msg = `"${name}" is already ${holder}.`;
  throw FabricError.of('usage', { type: 'duplicate_name', msg, hint: 'Choose another name.' });
}
