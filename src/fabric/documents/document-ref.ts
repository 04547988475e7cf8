import { resolve } from 'node:path';
import { isFile, isFolder } from '../../adapters/specs/folders.ts';
import { FabricError } from '../../core/errors/fabric-error.ts';
import { own } from '../../core/values/json.ts';
import type { Document } from '../../formats/document.ts';
import type { FormatName } from '../../formats/known-formats.ts';
import { readInput } from '../inputs.ts';
import { isModuleRef } from '../programs/open-program.ts';
import type { Workspace } from '../workspace.ts';

const WITH_NAME = /^(.+)#([^#/\\]+)$/s;
const YAML = /\.ya?ml$/i;

/** A document, and the part of it that was named. */
export interface ChosenDocument {
  document: Document;
  entry?: string | undefined;
}

/** What `FILE`, `FILE#name` or `FOLDER#name` names. Undefined for any other target, such as a plan. */
export async function findDocument(
  workspace: Workspace,
  target: string,
  expected?: FormatName,
): Promise<ChosenDocument | undefined> {
  const { skills, agents, limits } = workspace.specs.spec;
  const isOther =
    own(skills, target) ?? own(agents, target) ?? (isModuleRef(target) || /\.md$/i.test(target));
  if (!expected && (isOther || !/[./\\#]/.test(target))) return undefined;
  const [, path = target, entry] = (!isFile(resolve(workspace.cwd, target)) && WITH_NAME.exec(target)) || [];
  const file = resolve(workspace.cwd, path);
  if (isFolder(file)) {
    const { patternNamed, readPatterns } = await import('../../formats/patterns.ts');
    return { document: patternNamed(await readPatterns(file, limits), entry, path) };
  }
  const mustBeOne = expected !== undefined || entry !== undefined || YAML.test(path);
  if (!isFile(file)) {
    if (!mustBeOne && !/\.prism$/i.test(path)) return undefined;
    // This throws, with the nearest name.
    readInput(workspace, path);
  }
  const { readDocument } = await import('../../formats/document.ts');
  const document = await readDocument(file, limits, expected);
  if (document) return { document, entry };
  if (!mustBeOne) return undefined;
  throw FabricError.of('usage', {
    type: 'unknown_format',
    msg: `${path} is neither a PromptPack nor an org-chart.`,
    hint: 'A PromptPack has "prompts" at its top, and an org-chart has "structure" and "workflow". A plan is written in JSON.',
  });
}
