import { FabricError } from '../../core/errors/fabric-error.ts';
import { EXIT_STATUS } from '../exit-status.ts';
import type { GlobalFlags } from '../flags.ts';
import { renderAgents } from '../output/agent-tree.ts';
import { printWarning } from '../output/problems.ts';
import { print, printJson } from '../output/streams.ts';
import { styleOf } from '../output/style.ts';
import { openAndWarn } from '../workspace.ts';

export async function agents(flags: GlobalFlags): Promise<number> {
  const { fatal, spec } = (await openAndWarn(flags)).specs;
  if (fatal.length > 0) throw new FabricError('spec', 'The fabric has faults.', fatal);
  if (flags.json) printJson({ root: spec.root, agents: Object.values(spec.agents) });
  else print(renderAgents(spec, styleOf(process.stdout)));
  return EXIT_STATUS.ok;
}

export async function cards(file: string, { fabric, url }: GlobalFlags & { url?: string }): Promise<number> {
  const { agentCards } = await import('../../fabric/documents/load-documents.ts');
  const found = await agentCards(file, { dir: fabric, url });
  if (Object.keys(found).length === 0) printWarning(`${file} has no "agents", and so no cards.`);
  printJson(found);
  return EXIT_STATUS.ok;
}
