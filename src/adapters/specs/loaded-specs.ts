import type { FabricSpec } from '../../core/contracts/settings.ts';
import type { ErrorDetail } from '../../core/errors/fabric-error.ts';
import type { McpServer } from './mcp-servers.ts';

export interface PackLocation {
  name: string;
  dir: string;
  builtIn: boolean;
  /** Its npm package, else its folder's name. */
  package: string;
  version: string | null;
  /** Its `pack.ts`, `.js` or `.mjs`. */
  module: string | undefined;
}

export interface SkillLocation {
  /** The SKILL.md that holds its contract. */
  file: string;
  /** Its `compute.ts`, `.js` or `.mjs`. */
  module: string | undefined;
  pack: PackLocation | undefined;
}

/** A plain SKILL.md, which is guidance and never a component. */
export interface AgentSkill {
  name: string;
  description: string;
  file: string;
  /** Whether planners are told of it. */
  offered: boolean;
}

/** A problem of the named skill or agent. Without a file, it is located from its frontmatter. */
export type Fault = [name: string, detail: ErrorDetail];

/** A fabric's Markdown, read and checked. No pack's code has been loaded. */
export interface LoadedSpecs {
  /** Undefined for the built-in fabric. */
  dir: string | undefined;
  /** Only what loaded: plain JSON with no path, endpoint or key. Packs add `schemas` later. */
  spec: FabricSpec;
  endpoint: { baseUrl: string | undefined; apiKey: string | undefined };
  servers: Record<string, McpServer>;
  /** The absolute folders under which a model's plan may name paths. */
  roots: string[];
  /** Whether fabric.md lists them. If not, they are the working directory. */
  declaresRoots: boolean;
  packs: PackLocation[];
  skillLocations: Record<string, SkillLocation>;
  agentSkills: AgentSkill[];
  /** Everything that is wrong, each with its file, line and column. */
  problems: ErrorDetail[];
  /** The problems in fabric.md or the agent tree, which stop `ask`. */
  fatal: ErrorDetail[];
  /** Skills left out of the catalogue, and why. Work that does not use them goes on. */
  brokenSkills: Record<string, ErrorDetail[]>;
  /** Agents left out, and why. */
  brokenAgents: Record<string, ErrorDetail[]>;
  warnings: ErrorDetail[];
  /** All that could be read, faulty or not, so that later checks miss nothing. `team` is the fabric's own agents. */
  drafts: Pick<FabricSpec, 'skills' | 'agents'> & { team: string[] };
  /** Adds the file, line and column of `detail.loc` in a skill's or an agent's frontmatter. */
  locate(kind: 'skill' | 'agent', name: string, detail: ErrorDetail): ErrorDetail;
  /** Reads a file under a skill's `references/` or in an Agent Skill's folder, which it cannot leave. */
  readReference(skill: string, name: string): string;
}
