import type { PlanTree } from '../../core/contracts/plan-tree.ts';
import { FabricError } from '../../core/errors/fabric-error.ts';
import { checkTree } from '../../core/plan/check-tree.ts';
import { isObject, own } from '../../core/values/json.ts';
import { readDocument } from '../../formats/document.ts';
import { documentsUnder } from '../../formats/folder.ts';
import type { Findings } from '../../formats/format.ts';
import type { FormatName } from '../../formats/known-formats.ts';
import { findDocument, type ChosenDocument } from '../documents/document-ref.ts';
import { loadHostCode } from '../documents/host-code.ts';
import { checkDocument, type DocumentOptions } from '../documents/open-document.ts';
import type { Workspace } from '../workspace.ts';

export interface LintedDocument extends Findings {
  name: string;
  /** Absent for a file that could not be read. */
  format?: FormatName;
  tree?: PlanTree;
}

/** Undefined if the target is not a PromptPack or an org-chart. With `lowers`, its tree is made too. */
export function lintDocument(
  workspace: Workspace,
  target: string,
  options: DocumentOptions,
  lowers: boolean,
): Promise<LintedDocument | undefined> {
  return withFaults(target, async () => {
    const chosen = await findDocument(workspace, target);
    if (!chosen) return undefined;
    const { problems, warnings } = await checkDocument(workspace, chosen, options);
    const linted = { name: target, format: chosen.document.format, problems, warnings };
    if (problems.length > 0 || !(lowers || chosen.entry !== undefined)) return linted;
    const lowered = await withFaults(target, () => lower(workspace, chosen, options));
    return { ...linted, ...lowered, name: target, warnings };
  });
}

export async function lintDocumentsUnder(
  workspace: Workspace,
  dir: string,
  options: DocumentOptions,
): Promise<LintedDocument[]> {
  const { limits } = workspace.specs.spec;
  const all: LintedDocument[] = [];
  for (const file of documentsUnder(dir, limits)) {
    const linted = await withFaults(file, async () => {
      const document = await readDocument(file, limits);
      if (!document) return undefined;
      const { problems, warnings } = await checkDocument(workspace, { document }, options);
      return { name: file, format: document.format, problems, warnings };
    });
    if (linted) all.push(linted);
  }
  return all;
}

/** The plan is shown as it will be once the host has supplied each tool. */
async function lower(
  workspace: Workspace,
  chosen: ChosenDocument,
  options: DocumentOptions,
): Promise<LintedDocument> {
  const { spec } = workspace.specs;
  const { value, file } = chosen.document;
  const { code } = await loadHostCode(workspace, options);
  const awaited = Object.entries(isObject(value) && isObject(value.tools) ? value.tools : {})
    .map(([key, tool]) => [key, isObject(tool) && typeof tool.name === 'string' ? tool.name : key] as const)
    .filter((names) => !names.some((name) => own(spec.skills, name) ?? own(code.tools, name)))
    .map(([key]) => [key, () => null] as const);
  const tools = { ...Object.fromEntries(awaited), ...code.tools };
  const { tree, name } = (await checkDocument(workspace, chosen, { ...options, ...code, tools })).lower()
    .program;
  return { name, tree, problems: checkTree(tree, spec).map((one) => ({ ...one, file })), warnings: [] };
}

/** A fault in the file is a finding. A slip of the caller's stays an error. */
async function withFaults(
  name: string,
  work: () => Promise<LintedDocument | undefined>,
): Promise<LintedDocument | undefined> {
  try {
    return await work();
  } catch (error) {
    if (!FabricError.is(error) || error.category !== 'spec') throw error;
    return { name, problems: error.details, warnings: [] };
  }
}
