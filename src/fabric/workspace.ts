import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { builtInHash } from '../adapters/code/code-hash.ts';
import { BUILT_IN_DIR, IS_BUILT, SPEC_READER_MODULE } from '../adapters/code/installation.ts';
import { loadCode, type CodeRegistry } from '../adapters/code/registry.ts';
import { endpointModel } from '../adapters/models/endpoint.ts';
import { loadSpecs } from '../adapters/specs/load.ts';
import type { LoadedSpecs } from '../adapters/specs/loaded-specs.ts';
import { checkNames } from '../adapters/specs/names.ts';
import type { SkillCachePlace } from '../adapters/specs/skill-cache.ts';
import { prepareHome } from '../adapters/store/home.ts';
import type { Model } from '../core/contracts/model.ts';
import type { Program, ProgramCode } from '../core/contracts/program.ts';
import type { LlmSettings } from '../core/contracts/settings.ts';
import { RecentMap } from '../core/values/recent-map.ts';
import type { Engine } from './engine.ts';
import type { Delegate, DelegatedRun } from './handlers/delegate.ts';

/** A host may live for months, and some paused runs are never resumed in it. */
const MAX_UNFINISHED = 1000;

export interface FabricOptions {
  /** The fabric's folder. By default, that of the nearest fabric.md upward, else the built-in one. */
  dir?: string | undefined;
  /** Where runs are kept. By default `HEDDLE_HOME`, else `.heddle` in the working directory. */
  home?: string | undefined;
  /** Used instead of the configured endpoint. */
  model?: Model | undefined;
  /** Where the code of a stored run is looked for, by the workflow's name, to resume or verify it. */
  workflows?: readonly Program[] | undefined;
  /** Where runs are carried out, such as `temporalEngine()`. By default, in this process. */
  engine?: Engine | undefined;
  env?: Record<string, string | undefined> | undefined;
  cwd?: string | undefined;
}

/** A fabric's specs and code, and the places where it works. */
export interface Workspace {
  specs: LoadedSpecs;
  code: CodeRegistry;
  home: string;
  cwd: string;
  env: Readonly<Record<string, string | undefined>>;
  model: Model | undefined;
  workflows: readonly Program[];
  /** The code of the latest runs that were left paused or cancelled here, by the run's id. */
  unfinished: Map<string, ProgramCode>;
  /** Carries runs out in place of this process, and so of `delegate`. */
  engine?: Engine | undefined;
  /** Lets a host do some of a run's effects elsewhere, such as in a thread. */
  delegate?(run: DelegatedRun): Delegate;
  /** The model under other settings, such as those that a run recorded. */
  modelFor(llm: LlmSettings): Model | undefined;
}

export function homeOf({ home, env = process.env, cwd = process.cwd() }: FabricOptions): string {
  return resolve(cwd, home ?? (env.HEDDLE_HOME || '.heddle'));
}

/** Faults in spec files and packs are kept in `specs` and `code`, so that they stop only what uses them. */
export async function openWorkspace(options: FabricOptions = {}): Promise<Workspace> {
  const { dir, engine, env = process.env, workflows = [] } = options;
  const cwd = resolve(options.cwd ?? '.');
  const home = homeOf({ ...options, cwd });
  const loaded = loadSpecs({ builtInDir: BUILT_IN_DIR, dir, cwd, env, keep: await skillCacheIn(home) });
  const code = await loadCode(loaded, { cacheDir: join(home, 'cache', 'code') });
  // Compiling a pack may have just made the folder.
  if (existsSync(join(home, 'cache'))) prepareHome(home);
  const checked = checkNames(loaded, {
    types: code.types,
    rules: Object.keys(code.rules),
    functions: Object.keys(code.functions),
    schemas: Object.keys(code.schemas),
  });
  const specs = { ...checked, spec: { ...checked.spec, schemas: code.schemas } };
  const { baseUrl, apiKey } = specs.endpoint;
  const modelFor = (llm: LlmSettings): Model | undefined =>
    options.model ?? (baseUrl ? endpointModel({ baseUrl, apiKey, llm }) : undefined);
  const model = modelFor(specs.spec.llm);
  return {
    specs,
    code,
    home,
    cwd,
    env,
    model,
    workflows,
    engine,
    unfinished: new RecentMap(MAX_UNFINISHED),
    modelFor,
  };
}

/**
 * Only in a home that exists, so that looking at a fabric leaves nothing behind.
 * From source, the hash would cost more than it saves.
 */
async function skillCacheIn(home: string): Promise<SkillCachePlace | undefined> {
  if (!IS_BUILT || !existsSync(home)) return undefined;
  return { folder: join(home, 'cache', 'skills'), parser: await builtInHash(SPEC_READER_MODULE) };
}
