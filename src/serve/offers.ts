import { parse } from 'node:path';
import type { RunResult } from '../core/contracts/run.ts';
import { FabricError } from '../core/errors/fabric-error.ts';
import { own } from '../core/values/json.ts';
import { findDocument, type ChosenDocument } from '../fabric/documents/document-ref.ts';
import { checkDocument, type DocumentOptions } from '../fabric/documents/open-document.ts';
import { openDocument, startDocument } from '../fabric/documents/start-document.ts';
import { openProgram } from '../fabric/programs/open-program.ts';
import { startProgram, type ProgramOptions } from '../fabric/programs/start-program.ts';
import type { Program } from '../core/contracts/program.ts';
import type { ResumeOptions } from '../fabric/run-options.ts';
import type { Workspace } from '../fabric/workspace.ts';
import { readPack } from '../formats/promptpack/read/read-pack.ts';
import type { WorkflowModule } from './threads/closures.ts';

/** A workflow or a document that the operator lets requests run by its name. */
export interface Offer {
  name: string;
  kind: 'workflow' | ChosenDocument['document']['format'];
  /** A workflow's. A document's depends on the run's inputs. */
  program?: Program;
  /** A workflow's module, if that is known. */
  file?: string | undefined;
  /** Where a thread can load it from. */
  module?: WorkflowModule | undefined;
  chosen?: ChosenDocument;
  start(workspace: Workspace, options: ProgramOptions): Promise<RunResult>;
  /** What going on with one of its runs needs. */
  resume: ResumeOptions;
}

export type Offers = ReadonlyMap<string, Offer>;

export interface OfferOptions extends DocumentOptions {
  /** Built workflows, or their modules as `FILE[#export]`. Each is offered under its own name. */
  workflows?: readonly (Program | string)[] | undefined;
  /** PromptPacks and org-charts as `FILE[#name]`. Each is offered as its file's stem, with any `#name`, and a pack's agents as `STEM#key`. */
  documents?: readonly string[] | undefined;
}

/** Everything is loaded and checked now, so that a fault stops the server's start and not a request. */
export async function openOffers(workspace: Workspace, options: OfferOptions): Promise<Offers> {
  const { workflows = [], documents = [], tools, validators, evals, allowCommands, bind, seed } = options;
  const lent = { tools, validators, evals, allowCommands, bind, seed };
  const offers = new Map<string, Offer>();
  const add = (offer: Offer): void => {
    const { skills, agents } = workspace.specs.spec;
    if (offers.has(offer.name) || own(skills, offer.name) || own(agents, offer.name)) {
      const msg = `The name "${offer.name}" is taken by a skill, an agent or another offer.`;
      throw FabricError.of('usage', {
        type: 'duplicate_name',
        msg,
        hint: 'Rename the workflow or the file.',
      });
    }
    offers.set(offer.name, offer);
  };
  for (const workflow of workflows) add(await workflowOffer(workspace, workflow));
  for (const ref of documents)
    for (const chosen of await partsOf(workspace, ref)) add(await documentOffer(workspace, chosen, lent));
  return offers;
}

async function workflowOffer(workspace: Workspace, given: Program | string): Promise<Offer> {
  const opened = await openProgram(workspace, given);
  const { program, file, source: { export: exported, hash } = {} } = opened;
  const start = program.origin ? startDocument : startProgram;
  return {
    name: program.name,
    kind: 'workflow',
    program,
    file,
    module: file && exported && hash ? { file, exported, hash } : undefined,
    start: (where, options) => start(where, opened, options),
    resume: { program },
  };
}

/** What `ref` names, and for a whole PromptPack also each agent beside its entry. */
async function partsOf(workspace: Workspace, ref: string): Promise<ChosenDocument[]> {
  const chosen = await findDocument(workspace, ref);
  if (!chosen) {
    const msg = `There is no PromptPack or org-chart ${JSON.stringify(ref)}.`;
    throw FabricError.of('usage', { type: 'file_not_found', msg });
  }
  const { document, entry } = chosen;
  const isWholePack = document.format === 'promptpack' && entry === undefined;
  const agents = isWholePack ? readPack(document.value).pack?.agents : undefined;
  const others = Object.keys(agents?.members ?? {}).filter((key) => key !== agents?.entry);
  return [chosen, ...others.map((key) => ({ document, entry: key }))];
}

async function documentOffer(
  workspace: Workspace,
  chosen: ChosenDocument,
  lent: DocumentOptions,
): Promise<Offer> {
  const checked = await checkDocument(workspace, chosen, lent);
  if (checked.problems.length > 0) checked.lower();
  const stem = parse(chosen.document.file).name.replace(/\.(pack|org)$/, '');
  const { tools, validators, evals, allowCommands } = lent;
  return {
    name: chosen.entry === undefined ? stem : `${stem}#${chosen.entry}`,
    kind: chosen.document.format,
    chosen,
    async start(where, options) {
      const opened = await openDocument(where, chosen, { ...lent, inputs: options.inputs });
      return startDocument(where, opened, options);
    },
    resume: { tools, validators, evals, allowCommands },
  };
}
