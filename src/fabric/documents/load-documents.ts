import { resolve } from 'node:path';
import { isFolder } from '../../adapters/specs/folders.ts';
import type { Program } from '../../core/contracts/program.ts';
import { errorFrom, FabricError } from '../../core/errors/fabric-error.ts';
import type { AgentCard } from '../../formats/agent-card.ts';
import type { FormatName } from '../../formats/known-formats.ts';
import { patternNamed, readPatterns } from '../../formats/patterns.ts';
import { agentCards as cardsOf } from '../../formats/promptpack/agents/cards.ts';
import { readPack } from '../../formats/promptpack/read/read-pack.ts';
import { checkOptions, DOCUMENT_OPTIONS, FABRIC_OPTIONS, text } from '../check-options.ts';
import { openWorkspace, type FabricOptions, type Workspace } from '../workspace.ts';
import { findDocument, type ChosenDocument } from './document-ref.ts';
import { checkDocument, type DocumentOptions } from './open-document.ts';

type FabricPlace = Pick<FabricOptions, 'dir' | 'home' | 'cwd' | 'env'>;

/** `dir` is the fabric whose components and agents the document may use. */
export interface LoadOptions extends DocumentOptions, FabricPlace {}

const { dir, home, cwd, env } = FABRIC_OPTIONS;
const PLACE_OPTIONS = { dir, home, cwd, env };
const TITLES: Record<FormatName, string> = { promptpack: 'a PromptPack', 'org-chart': 'an org-chart' };

/** `FILE`, or `FILE#name` for one of its prompts, agents or states. Rejects with all of its problems. */
export function loadPromptPack(file: string, options: LoadOptions = {}): Promise<Program> {
  return load('loadPromptPack', 'promptpack', file, options);
}

/** `FILE`, or `FOLDER#name`. Rejects with all of its problems. */
export function loadOrgChart(file: string, options: LoadOptions = {}): Promise<Program> {
  return load('loadOrgChart', 'org-chart', file, options);
}

/** Every org-chart in a folder, by its name. */
export async function loadOrgCharts(
  folder: string,
  options: LoadOptions = {},
): Promise<Map<string, Program>> {
  checkOptions('loadOrgCharts', { ...DOCUMENT_OPTIONS, ...PLACE_OPTIONS }, options);
  const workspace = await openWorkspace(options);
  const path = resolve(workspace.cwd, folder);
  if (!isFolder(path))
    throw FabricError.of('usage', { type: 'file_not_found', msg: `There is no folder "${folder}".` });
  const patterns = await readPatterns(path, workspace.specs.spec.limits);
  const programs = new Map<string, Program>();
  for (const name of patterns.keys()) {
    const checked = await checkDocument(
      workspace,
      { document: patternNamed(patterns, name, folder) },
      options,
    );
    programs.set(name, checked.lower().program);
  }
  return programs;
}

/** The A2A card of each of a PromptPack's agents, by its key. `url` is where the host serves the entry agent. */
export async function agentCards(
  file: string,
  options: FabricPlace & { url?: string | undefined } = {},
): Promise<Record<string, AgentCard>> {
  checkOptions('agentCards', { ...PLACE_OPTIONS, url: text }, options);
  const { document } = await documentOf(await openWorkspace(options), 'promptpack', file);
  const { pack, problems } = readPack(document.value);
  if (!pack) throw errorFrom('spec', problems.map(document.locate), `${file} has faults.`);
  return cardsOf(pack, options.url ?? 'http://localhost:8080');
}

async function load(
  caller: string,
  format: FormatName,
  file: string,
  options: LoadOptions,
): Promise<Program> {
  checkOptions(caller, { ...DOCUMENT_OPTIONS, ...PLACE_OPTIONS }, options);
  const workspace = await openWorkspace(options);
  return (await checkDocument(workspace, await documentOf(workspace, format, file), options)).lower().program;
}

async function documentOf(workspace: Workspace, format: FormatName, file: string): Promise<ChosenDocument> {
  const chosen = await findDocument(workspace, file, format);
  if (chosen?.document.format === format) return chosen;
  throw FabricError.of('usage', { type: 'unknown_format', msg: `${file} is not ${TITLES[format]}.` });
}
