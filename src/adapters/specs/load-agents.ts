import { join } from 'node:path';
import type { ErrorDetail } from '../../core/errors/fabric-error.ts';
import { readAgents, type AgentEntry } from './agent-files.ts';
import {
  checkDepth,
  checkLinks,
  reachableFrom,
  rootsOf,
  unknownAgent,
  type Agents,
  type Nameable,
} from './agent-tree.ts';
import { isFolder } from './folders.ts';
import { locateIn } from './frontmatter.ts';
import type { Fault, PackLocation } from './loaded-specs.ts';
import type { SpecReader } from './spec-reader.ts';
import { inFile, type Findings } from './spec-text.ts';

export interface AgentSources {
  builtInDir: string;
  dir: string | undefined;
  fabricFile: string | undefined;
  packs: PackLocation[];
  root: string | undefined;
  /** False if fabric.md has faults, among which its `root` may be. */
  settled: boolean;
  maxDepth: number;
}

export interface LoadedAgents {
  root: string;
  /** It still holds the agents that have faults. */
  agents: Agents;
  team: string[];
  files: Record<string, string>;
  faults: Fault[];
}

export function loadAgents(
  sources: AgentSources,
  skills: Omit<Nameable, 'agents'>,
  reader: SpecReader,
  findings: Findings,
): LoadedAgents {
  const { entries: teamEntries, isBuiltIn } = readTeam(sources, reader, findings);
  const packDirs = sources.packs.map(({ dir }) => join(dir, 'agents'));
  const entries = [...new Map([...readAgents(packDirs, reader, findings), ...teamEntries])];
  const agents: Agents = Object.fromEntries(
    entries.flatMap(([name, { agent }]) => (agent ? [[name, agent]] : [])),
  );
  const names = new Set(entries.flatMap(([folder, { agent }]) => [folder, agent?.name ?? folder]));
  const faults = [
    ...entries.flatMap(([name, { problems }]) => problems.map((detail): Fault => [name, detail])),
    ...checkLinks(agents, { ...skills, agents: names }),
  ];

  const team = [...teamEntries.keys()];
  const candidates = rootsOf(team, agents);
  const root = sources.root ?? candidates[0] ?? team[0] ?? '';
  const report = (detail: ErrorDetail): void => {
    const file = sources.fabricFile ?? teamEntries.get(root)?.file ?? sources.builtInDir;
    findings.problems.push(locateIn(file, { ...detail, loc: ['root'] }));
  };
  // A faulty agent may be the parent that the others seem to lack.
  const sound =
    sources.settled &&
    !faults.some(
      ([name, detail]) => team.includes(name) && mayHideLinks(detail, Object.hasOwn(agents, name)),
    );
  if (!names.has(root)) report(root ? unknownAgent(root, names) : NO_AGENTS);
  else if (!sources.root && candidates.length > 1 && sound) report(ambiguousRoot(candidates));
  faults.push(...checkDepth(root, agents, sources.maxDepth));
  return {
    root,
    agents: isBuiltIn ? withPackAgents(agents, team, sources.maxDepth) : agents,
    team,
    files: Object.fromEntries(entries.map(([name, { file }]) => [name, file])),
    faults,
  };
}

const NO_AGENTS: ErrorDetail = { loc: [], type: 'no_agents', msg: 'There is no agents/<name>/AGENT.md.' };

function readTeam(
  { dir, builtInDir }: AgentSources,
  reader: SpecReader,
  findings: Findings,
): { entries: Map<string, AgentEntry>; isBuiltIn: boolean } {
  const dirs = dir === undefined ? [] : [join(dir, 'agents'), join(dir, 'config', 'agents')].filter(isFolder);
  const declared = readAgents(dirs, reader, findings);
  if (declared.size > 0) return { entries: declared, isBuiltIn: false };
  const hint = 'The built-in team is used.';
  findings.warnings.push(...dirs.map((folder) => inFile(folder, { ...NO_AGENTS, hint })));
  return { entries: readAgents([join(builtInDir, 'config', 'agents')], reader, findings), isBuiltIn: true };
}

/** They stay out of `sub_agents`, so that a fault in one pack does not stop every question. */
function withPackAgents(agents: Agents, team: readonly string[], maxDepth: number): Agents {
  const lead = agents[rootsOf(team, agents)[0] ?? ''];
  if (lead?.kind !== 'supervisor') return agents;
  const fitsBelow = (name: string): boolean =>
    !reachableFrom([name], agents).has(lead.name) &&
    [...checkDepth(name, agents, Math.max(0, maxDepth - 1))].length === 0;
  const joined = rootsOf(Object.keys(agents), agents).filter(
    (name) => !team.includes(name) && fitsBelow(name),
  );
  return joined.length > 0 ? { ...agents, [lead.name]: { ...lead, joined } } : agents;
}

function mayHideLinks({ loc, type }: ErrorDetail, wasRead: boolean): boolean {
  const mayName = ['sub_agents', 'tools', 'context'].includes(String(loc[0]));
  return !wasRead || mayName || type === 'extra_forbidden' || type === 'name_mismatch';
}

function ambiguousRoot(candidates: string[]): ErrorDetail {
  const msg = `Several agents are nobody's child: ${candidates.join(', ')}.`;
  return {
    loc: [],
    type: 'ambiguous_root',
    msg,
    hint: `Choose one in fabric.md, as in "root: ${candidates[0]}".`,
  };
}
