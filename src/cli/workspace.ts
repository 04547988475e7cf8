import { describeDetail } from '../core/errors/fabric-error.ts';
import type { Engine } from '../fabric/engine.ts';
import { openWorkspace, type Workspace } from '../fabric/workspace.ts';
import type { EngineFlags, GlobalFlags } from './flags.ts';
import { printWarning, withShortPath } from './output/problems.ts';

const MAX_WARNINGS = 3;

/** The engine that `--engine` names, once it is known to be ready. The embedded one is undefined. */
async function engineOf({ engine: name }: EngineFlags): Promise<Engine | undefined> {
  if (name !== 'temporal') return undefined;
  const { temporalEngine } = await import('../temporal/engine.ts');
  const engine = temporalEngine();
  await engine.check();
  return engine;
}

/** Opens the fabric that the flags name, and says in brief what is amiss in its files. */
export async function openAndWarn(flags: GlobalFlags & EngineFlags): Promise<Workspace> {
  const workspace = await openWorkspace({ dir: flags.fabric, engine: await engineOf(flags) });
  const { warnings, brokenSkills, brokenAgents, fatal } = workspace.specs;
  if (fatal.length > 0) return workspace;

  const notes = [...workspace.code.problems, ...warnings];
  const leftOut = [...Object.keys(brokenSkills), ...Object.keys(brokenAgents)];
  const lines = [
    ...(leftOut.length > 0 ? [`Left out for faults: ${leftOut.join(', ')}. Run "heddle lint".`] : []),
    ...notes.slice(0, MAX_WARNINGS).map(withShortPath).map(describeDetail),
    ...(notes.length > MAX_WARNINGS ? [`${notes.length - MAX_WARNINGS} more. Run "heddle lint".`] : []),
  ];
  for (const line of lines) printWarning(line);
  return workspace;
}
