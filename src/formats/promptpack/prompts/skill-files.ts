import { posix } from 'node:path';
import { parseLeniently } from '../../../adapters/specs/agent-skills.ts';
import { FabricError } from '../../../core/errors/fabric-error.ts';
import type { Folder } from '../../format.ts';

export interface FoundSkill {
  name: string;
  description: string;
  instructions: string;
  /** Its folder, from the pack's. */
  path: string;
  /** The texts beside it, by their path from its folder. */
  files: [name: string, text: string][];
}

const MAX_DEPTH = 4;
const MAX_FILES = 40;
const TEXT_FILE = /\.(?:md|txt)$/i;

/** `./skills/billing/` and `skills/billing/SKILL.md` are both `skills/billing`. */
export function skillFolder(path: string): string {
  const plain = posix.normalize(path.replaceAll('\\', '/'));
  return plain.replace(/(?:^|\/)SKILL\.md$|\/$/, '') || '.';
}

/** The Agent Skill in a folder, else those in the folders below it. Throws if one cannot be read. */
export function skillsUnder(folder: Folder, path: string, depth = 0): FoundSkill[] {
  const text = folder.read(posix.join(path, 'SKILL.md'));
  if (text !== undefined) return [readSkill(folder, path, text)];
  return entriesOf(folder, path, depth).flatMap((entry) =>
    folder.list(entry) ? skillsUnder(folder, entry, depth + 1) : [],
  );
}

function readSkill(folder: Folder, path: string, text: string): FoundSkill {
  const file = posix.join(path, 'SKILL.md');
  const { data, body } = parseLeniently(file, text);
  if (typeof data.description !== 'string' || !data.description.trim())
    throw FabricError.of('spec', { type: 'missing', msg: 'An Agent Skill needs a description.', file });
  const others = textsUnder(folder, path, 0).filter((other) => other !== file);
  if (others.length > MAX_FILES) {
    const msg = `The skill has ${others.length} text files, and a run can carry ${MAX_FILES}.`;
    throw FabricError.of('spec', {
      type: 'too_many_files',
      msg,
      hint: 'Merge some, or split the skill.',
      file,
    });
  }
  const files = others.map((other): [string, string] => [
    posix.relative(path, other),
    folder.read(other) ?? '',
  ]);
  const name = typeof data.name === 'string' && data.name ? data.name : posix.basename(path);
  return { name, description: data.description, instructions: body.trim(), path, files };
}

function textsUnder(folder: Folder, path: string, depth: number): string[] {
  return entriesOf(folder, path, depth).flatMap((entry) =>
    folder.list(entry) ? textsUnder(folder, entry, depth + 1) : TEXT_FILE.test(entry) ? [entry] : [],
  );
}

function entriesOf(folder: Folder, path: string, depth: number): string[] {
  const names = depth < MAX_DEPTH ? (folder.list(path) ?? []) : [];
  return names.filter((name) => !/^\.|^node_modules$/.test(name)).map((name) => posix.join(path, name));
}
