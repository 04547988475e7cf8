import { McpServers } from '../../adapters/mcp/servers.ts';
import type { LoadedSpecs } from '../../adapters/specs/loaded-specs.ts';
import type { BlobStore } from '../../adapters/store/blobs.ts';
import type { MemoryStore } from '../../adapters/store/memory.ts';
import { parseMcpName } from '../../core/contracts/mcp.ts';
import { FabricError, messageOf } from '../../core/errors/fabric-error.ts';
import { RESULT_LOST } from '../../core/runtime/calls.ts';
import type { EffectKind, RequestOf, StateView, ValueOf } from '../../core/runtime/effects.ts';
import { own, type Json, type JsonObject } from '../../core/values/json.ts';
import type { CachedSteps } from './cached-steps.ts';
import { check } from './check.ts';
import { compute } from './compute.ts';
import { load } from './load.ts';
import { checkPaths, narrowed, withAbsolutePaths } from './paths.ts';
import { codeNamed, evaluateFunction } from './program-code.ts';
import { callRemote } from './remote.ts';
import { phrase, planByRules } from './rules.ts';
import { runMemory } from './run-memory.ts';
import { toJson } from './to-json.ts';
import type { Workshop } from './workshop.ts';

export interface Occasion {
  path: string;
  /** The same for each repeat of the effect. */
  idempotencyKey(path?: string): string;
  state: StateView | undefined;
  signal(): AbortSignal;
}

export type Performers<Kinds extends EffectKind> = {
  [Kind in Kinds]: (request: RequestOf<Kind>, occasion: Occasion) => Promise<ValueOf<Kind>>;
};

export type PureKind = 'load' | 'compute' | 'view' | 'evaluate';

/** The kinds that need no budget, clock or model. */
export type WorkKind =
  | PureKind
  | 'check'
  | 'rules'
  | 'phrase'
  | 'verdict'
  | 'read'
  | 'reference'
  | 'function'
  | 'tool'
  | 'recall'
  | 'search'
  | 'remember';

export interface World {
  specs: Pick<LoadedSpecs, 'spec' | 'roots' | 'brokenSkills' | 'readReference' | 'servers'>;
  cwd: string;
  env?: Readonly<Record<string, string | undefined>>;
  blobs: Pick<BlobStore, 'get' | 'put'>;
  /** Absent when the cache is off. */
  cached: CachedSteps | undefined;
  /** Bound to the run's tenant and conversation, which no effect can name. */
  memory: MemoryStore;
  /** The run's connections, which their owner closes. Without them, each effect makes and closes its own. */
  servers?: McpServers;
}

export function livePerformers(
  workshop: Workshop,
  { specs, cwd, blobs, cached, memory, env = process.env, servers }: World,
): Performers<WorkKind> {
  const { spec, code, artifacts } = workshop;
  const roots = narrowed({ cwd, roots: specs.roots }, spec.confined_to);
  const around = { cwd, roots, brokenSkills: specs.brokenSkills };
  // A reference may have supplied a path since the plan was checked.
  const guardPaths = (request: { component: string; params: JsonObject; model_written: boolean }): void => {
    const problems = request.model_written
      ? [...checkPaths(spec.skills[request.component]!, request.params, around)]
      : [];
    if (problems.length > 0) throw new FabricError('params', problems[0]!.msg, problems);
  };
  const withServers = async <T>(use: (open: McpServers) => T | Promise<T>): Promise<T> => {
    const open = servers ?? new McpServers(specs.servers);
    try {
      return await use(open);
    } finally {
      if (!servers) await open.close();
    }
  };
  return {
    load: (input, { path }) => (cached ? cached.load(input, path) : load(workshop, input)),
    compute(request, { path }) {
      guardPaths(request);
      return cached ? cached.compute(request, path) : compute(workshop, request, path);
    },
    view: ({ artifact, rows }) => artifacts.view(artifact, rows),
    evaluate: (request, { state }) => evaluateFunction(workshop, request, state!),
    check: (request) => check(workshop, around, request),
    rules: (request) => planByRules(workshop, request),
    phrase: (request) => phrase(workshop, request),
    verdict: ({ problems }) => Promise.resolve(problems),
    reference: ({ skill, name }) => Promise.resolve(specs.readReference(skill, name)),
    recall: ({ shelf, last }) => memory.recall(shelf, last),
    search: (request) => memory.search(request),

    async remember({ shelf, change }, { idempotencyKey }) {
      await memory.remember(shelf, change, idempotencyKey());
      return null;
    },

    async read(request, { signal }) {
      guardPaths(request);
      const { component } = request;
      const { module } = await code.component(component);
      if (!module.read) {
        const msg = `"${component}" declares reads: true, but its code exports no read function.`;
        throw FabricError.of('spec', { type: 'missing_code', msg });
      }
      const params = withAbsolutePaths(spec.skills[component]!, request.params, cwd);
      const stop = signal();
      const found = await withServers((open) =>
        module.read!({
          params,
          signal: stop,
          limits: spec.limits,
          callMcpTool: (server, tool, args = {}) =>
            open.callForComponent(server, tool, args, { signal: stop }),
        }),
      );
      const value = toJson(found, ['read'], spec.limits.json_depth);
      return { type: 'any', hash: blobs.put([Buffer.from(JSON.stringify(value))]) };
    },

    async tool({ name, args, step }, { signal, idempotencyKey }) {
      const caller = { idempotencyKey: idempotencyKey(step), signal: signal() };
      const remote = !own(workshop.program.tools, name) && parseMcpName(name);
      if (remote) {
        const { server, tool } = remote;
        const given = await withServers((open) =>
          tool === undefined ? open.list(server, caller) : open.call(server, tool, args, caller),
        );
        return resultOf(name, given, spec.limits.json_depth);
      }
      const context = { ...caller, memory: runMemory(memory, spec.limits.json_depth, caller) };
      const returned = await codeNamed(workshop.program.tools, name)(structuredClone(args), context);
      return resultOf(name, returned, spec.limits.json_depth);
    },

    async function({ name, instruction, inputs: refs, options, step, remote }, { signal, idempotencyKey }) {
      if (remote) {
        const message = { ...remote, text: instruction, messageId: idempotencyKey(step), signal: signal() };
        return resultOf(name, await callRemote({ specs, env, blobs }, name, message), spec.limits.json_depth);
      }
      const call = own(code.functions, name);
      if (!call)
        throw FabricError.of('spec', { type: 'unknown_function', msg: `There is no function "${name}".` });
      const values = Object.entries(refs).map(async ([key, ref]) => [key, await artifacts.get(ref)] as const);
      const inputs = Object.fromEntries(await Promise.all(values));
      const returned = await call({
        instruction,
        inputs,
        options: structuredClone(options),
        idempotencyKey: idempotencyKey(step),
        signal: signal(),
      });
      return resultOf(name, returned, spec.limits.json_depth);
    },
  };
}

function resultOf(name: string, returned: unknown, maxDepth: number): Json {
  try {
    return toJson(returned, [], maxDepth);
  } catch (error) {
    const msg = `"${name}" did its work and must not be called again, but its result is lost: ${messageOf(error)}`;
    const found = FabricError.is(error) ? error.details[0] : undefined;
    throw FabricError.of('execution', { ...found, type: RESULT_LOST, msg });
  }
}
