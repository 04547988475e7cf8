import { writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { own } from '../../core/values/json.ts';
import { AgentSkills } from './agent-skills.ts';
import { applyEnvironment, type Environment } from './environment.ts';
import { findFabric } from './find-fabric.ts';
import { isFile, isFolder } from './folders.ts';
import { locateIn } from './frontmatter.ts';
import { loadAgents } from './load-agents.ts';
import { loadSkills } from './load-skills.ts';
import type { LoadedSpecs, PackLocation } from './loaded-specs.ts';
import { locateServers } from './mcp-servers.ts';
import { DEFAULT_SETTINGS, type FabricSettings } from './parse-fabric.ts';
import { readReference } from './references.ts';
import { setAside } from './set-aside.ts';
import { SkillCache, type SkillCachePlace } from './skill-cache.ts';
import { findSources } from './sources.ts';
import { CACHE_FILE, readParseCache, SpecReader, type ParseCache } from './spec-reader.ts';
import type { Findings } from './spec-text.ts';

export interface LoadOptions {
  /** Holds the built-in `fabric.md`, `config/agents/`, `skills/` and `domains/`. */
  builtInDir: string;
  /** A folder or a fabric.md. Without it, the nearest fabric.md from `cwd` upward. */
  dir?: string | undefined;
  cwd: string;
  env: Environment;
  /** Where the fabric's own skills are kept parsed between loads. */
  keep?: SkillCachePlace | undefined;
}

/** Run from source, there is no build to store this. As text, it gives each load objects of its own. */
const parsedFromSource = new Map<string, string>();

/** Faults in the files are returned. It throws only if `dir` is not there. */
export function loadSpecs(options: LoadOptions): LoadedSpecs {
  return load(options, builtInCache(options.builtInDir));
}

function builtInCache(builtInDir: string): ParseCache {
  const built = readParseCache(builtInDir);
  if (built.size > 0 || !isFolder(builtInDir)) return built;
  const stored = parsedFromSource.get(builtInDir) ?? parseBuiltIns(builtInDir).stored;
  parsedFromSource.set(builtInDir, stored);
  return new Map(JSON.parse(stored) as [string, Findings][]);
}

/** For the build: stores the built-in files parsed, so that starting up needs no YAML parser. */
export function cacheBuiltInSpecs(builtInDir: string): LoadedSpecs {
  const { loaded, stored } = parseBuiltIns(builtInDir);
  writeFileSync(join(builtInDir, CACHE_FILE), stored);
  return loaded;
}

function parseBuiltIns(builtInDir: string): { loaded: LoadedSpecs; stored: string } {
  const cache: ParseCache = new Map();
  const loaded = load({ builtInDir, dir: builtInDir, cwd: builtInDir, env: {} }, cache);
  return { loaded, stored: JSON.stringify([...cache]) };
}

function load({ builtInDir, dir: named, cwd, env, keep }: LoadOptions, cache: ParseCache): LoadedSpecs {
  const place = findFabric(named, cwd, builtInDir);
  const dir = place?.dir;
  const fabricFile = place ? place.file : [join(builtInDir, 'fabric.md')].find(isFile);
  const findings: Findings = { problems: [], warnings: [] };
  const settings = readSettings(fabricFile, new SpecReader(cache), findings);
  const settled = findings.problems.length === 0;
  const { budget, limits } = settings;
  const { endpoint, llm, problems } = applyEnvironment(settings, env);
  findings.problems.push(...problems);

  const kept = keep && dir !== undefined ? new SkillCache(keep, dir, limits.spec_bytes) : undefined;
  const reader = new SpecReader(cache, limits.spec_bytes, kept);
  const { packs, skillLayers } = findSources(builtInDir, place, settings, findings);
  const agentSkills = new AgentSkills(limits.spec_bytes, findings.warnings);
  const skills = loadSkills(skillLayers, reader, findings, agentSkills);
  kept?.save();
  agentSkills.addAllUnder(resolve(dir ?? cwd, '.agents', 'skills'));
  const sources = {
    builtInDir,
    dir,
    fabricFile,
    packs,
    settled,
    root: settings.root,
    maxDepth: budget.max_depth,
  };
  const offered = agentSkills.forPlanners();
  const servers = locateServers(settings.mcp_servers ?? {}, dir ?? cwd, env);
  const serverNames = Object.keys(servers);
  const nameable = {
    ...skills,
    servers: settled ? serverNames : undefined,
    agentSkills: new Set(Object.keys(offered.agent_skills ?? {})),
  };
  const { root, agents, team, files, faults } = loadAgents(sources, nameable, reader, findings);
  const domains = readPlanningNotes(packs, reader, findings);
  const roots =
    fabricFile && settings.roots ? resolveRoots(settings.roots, fabricFile, findings) : [resolve(cwd)];

  const unchecked: LoadedSpecs = {
    dir,
    spec: {
      root,
      agents,
      skills: skills.catalogue,
      domains,
      schemas: {},
      budget,
      limits,
      llm,
      ...offered,
      ...(serverNames.length > 0 && { mcp_servers: serverNames }),
    },
    endpoint,
    // A declaration with a fault was only partly read.
    servers: settled ? servers : {},
    roots,
    declaresRoots: settings.roots !== undefined,
    packs,
    skillLocations: skills.locations,
    agentSkills: [...agentSkills.found.values()],
    ...findings,
    fatal: findings.problems,
    brokenSkills: {},
    brokenAgents: {},
    drafts: { skills: skills.catalogue, agents, team },
    locate(kind, name, detail) {
      const file = kind === 'skill' ? own(skills.locations, name)?.file : own(files, name);
      return file === undefined ? detail : locateIn(file, detail);
    },
    readReference(skill, name) {
      const agentSkill = agentSkills.found.get(skill);
      if (agentSkill && !own(skills.catalogue, skill)?.references.includes(name))
        return agentSkills.read(agentSkill, name);
      return readReference(own(skills.locations, skill)?.file, name, limits.spec_bytes);
    },
  };
  return setAside(unchecked, { skills: skills.faults, agents: faults });
}

function readSettings(file: string | undefined, reader: SpecReader, findings: Findings): FabricSettings {
  if (file === undefined) return DEFAULT_SETTINGS;
  const { settings = DEFAULT_SETTINGS, problems, warnings } = reader.fabric(file);
  findings.problems.push(...problems);
  findings.warnings.push(...warnings);
  return settings;
}

function readPlanningNotes(
  packs: PackLocation[],
  reader: SpecReader,
  findings: Findings,
): Record<string, string> {
  const notes = new Map<string, string>();
  for (const { name, dir } of packs) {
    const file = join(dir, 'PLANNING.md');
    if (!isFile(file)) continue;
    const { text = '', problems } = reader.text(file);
    findings.warnings.push(...problems);
    if (text.trim()) notes.set(name, [notes.get(name), text.trim()].filter(Boolean).join('\n\n'));
  }
  return Object.fromEntries(notes);
}

function resolveRoots(roots: string[], fabricFile: string, findings: Findings): string[] {
  return roots.map((root, index) => {
    const dir = resolve(dirname(fabricFile), root);
    if (!isFolder(dir)) {
      const msg = `There is no folder "${root}".`;
      findings.warnings.push(locateIn(fabricFile, { loc: ['roots', index], type: 'missing_root', msg }));
    }
    return dir;
  });
}
