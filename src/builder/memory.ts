import { z } from 'zod';
import type { Injection } from '../core/contracts/injection.ts';
import { MEMORY_DEFAULTS, type MemoryScope, type MemorySource } from '../core/contracts/memory.ts';
import type { PlanNode } from '../core/contracts/plan-tree.ts';
import type { ToolContext } from '../core/contracts/program.ts';
import { defined } from '../core/values/defined.ts';
import type { Json, JsonObject } from '../core/values/json.ts';
import { block, type Block, type Exactly } from './block.ts';
import { injection, type Placing, type Triggering } from './injections.ts';
import type { Given, Injectable, Lowering } from './lowering.ts';
import { anything, count, fits, zodSchema } from './options.ts';
import { checkOf } from './schemas.ts';

interface Searching<S> {
  topK?: number | undefined;
  /** The least score, from 0 to 1, of a passage that is shown. */
  threshold?: number | undefined;
  /** An alias at the endpoint. Without one, search goes by words. */
  embeddingModel?: string | undefined;
  /** What is searched for, in place of the prompt. */
  query?: Given<S, string> | undefined;
}

type Landing<S> = Placing & Triggering<S>;

export type RetrievalOptions<S> = Landing<S> & Searching<S>;

export type MemoryOptions<S> = Landing<S> & { scope?: MemoryScope | undefined } & (
    | { kind: 'window'; turns?: number | undefined }
    | { kind: 'summary'; keepTurns?: number | undefined }
    | { kind: 'facts'; extract?: boolean | undefined }
    | ({ kind: 'search' } & Searching<S>)
  );

type Values = Readonly<Record<string, unknown>>;

const storeSchema = z.string().min(1);
const scope = z.enum(['conversation', 'tenant']).optional();
const landing = {
  slot: z.enum(['system', 'messages']).optional(),
  cache: z.boolean().optional(),
  when: anything,
  after: z.string().optional(),
};
const searching = {
  topK: count.optional(),
  threshold: z.number().min(0).max(1).optional(),
  embeddingModel: z.string().min(1).optional(),
  query: anything,
};
const kindOf = (kind: string, fields: z.ZodRawShape): z.ZodObject =>
  z.strictObject({ kind: z.literal(kind), scope, ...landing, ...fields });

const retrievalSchema = z.strictObject({ ...landing, ...searching });
const memorySchema = z.discriminatedUnion('kind', [
  kindOf('window', { turns: count.optional() }),
  kindOf('summary', { keepTurns: z.int().min(0).optional() }),
  kindOf('facts', { extract: z.boolean().optional() }),
  kindOf('search', searching),
]);

/** What a model keeps from one run to the next. Those that name the same store and kind share it. */
export function memory<S = unknown>(store: string, options: MemoryOptions<S>): Injectable<S> {
  return recalling('memory', store, memorySchema, options, (lowering) => ({
    ...sourceOf(store, options, lowering),
    ...(options.scope && { scope: options.scope }),
  }));
}

/** The passages of the tenant's documents in `store` that bear on the prompt. */
export function retrieval<S = unknown>(store: string, options: RetrievalOptions<S> = {}): Injectable<S> {
  return recalling('retrieval', store, retrievalSchema, options, (lowering) =>
    searchOf(store, options, lowering),
  );
}

/** A step that gives the conversation's state. A schema checks it, types it and fills in its defaults. */
export function readState<S, T extends z.ZodType = z.ZodType<JsonObject>>(
  schema?: T,
): Block<S, z.output<Exactly<T>>> {
  return block((id, lowering) => {
    const read = callOf('read_state', id, null, lowering);
    if (!schema || !fits(zodSchema, schema, lowering)) return read;
    return { kind: 'sequence', id, nodes: [read, checkOf(schema, { what: 'state', owner: id }, lowering)] };
  });
}

/** A step that sets keys of the conversation's state, and removes those given as null. It gives what it wrote. */
export function writeState<S, T extends Values>(values: Given<S, T>): Block<S, Exactly<T>> {
  return block((id, lowering) => callOf('write_state', id, values, lowering));
}

/** A step that states facts, with no model. It gives what it wrote. */
export function writeFacts<S, T extends Values>(
  store: string,
  facts: Given<S, T>,
  options: { scope?: MemoryScope | undefined } = {},
): Block<S, Exactly<T>> {
  return block((id, lowering) => {
    fits(storeSchema, store, lowering.at('store'));
    fits(z.strictObject({ scope }), options, lowering);
    const args = (state: S): unknown => ({
      store,
      ...defined(options),
      facts: typeof facts === 'function' ? facts(state) : facts,
    });
    return callOf('write_facts', id, args, lowering);
  });
}

const TOOLS = {
  read_state: (_: Json, { memory }: ToolContext): Promise<Json> => memory.state.read(),
  write_state: (values: Json, { memory }: ToolContext): Promise<Json> =>
    memory.state.write(values as JsonObject).then(() => values),
  write_facts(args: Json, { memory }: ToolContext): Promise<Json> {
    const { store, scope, facts } = args as { store: string; scope?: MemoryScope; facts: JsonObject };
    return memory
      .facts(store, scope)
      .write(facts)
      .then(() => facts);
  },
};

function callOf(tool: keyof typeof TOOLS, id: string, args: unknown, lowering: Lowering): PlanNode {
  lowering.effect(tool, TOOLS[tool], TOOLS[tool]);
  return { kind: 'tool', id, tool, args: lowering.formula(args) };
}

function recalling<S>(
  flavour: Injection<never>['flavour'],
  store: string,
  schema: z.ZodType,
  options: Landing<S>,
  source: (lowering: Lowering) => MemorySource,
): Injectable<S> {
  return {
    lower(lowering) {
      fits(storeSchema, store, lowering.at('store'));
      if (!fits(schema, options, lowering)) return injection({ text: '' }).lower(lowering);
      const { slot = 'messages', cache = false, when, after } = options;
      const placed = injection({ slot, cache, when, after, id: store, text: '' });
      return { ...placed.lower(lowering), flavour, content: { recall: source(lowering) } };
    },
  };
}

function sourceOf<S>(store: string, options: MemoryOptions<S>, lowering: Lowering): MemorySource {
  switch (options.kind) {
    case 'window':
      return { store, kind: 'window', turns: options.turns ?? MEMORY_DEFAULTS.turns };
    case 'summary':
      return { store, kind: 'summary', keep_turns: options.keepTurns ?? MEMORY_DEFAULTS.keep_turns };
    case 'facts':
      return { store, kind: 'facts', extract: options.extract ?? true };
    case 'search':
      return { ...searchOf(store, options, lowering), over: 'exchanges' };
  }
}

type SearchSource = Extract<MemorySource, { kind: 'search' }>;

function searchOf<S>(store: string, options: Searching<S>, lowering: Lowering): SearchSource {
  const {
    topK = MEMORY_DEFAULTS.top_k,
    threshold = MEMORY_DEFAULTS.threshold,
    embeddingModel,
    query,
  } = options;
  return defined<SearchSource>({
    store,
    kind: 'search',
    top_k: topK,
    threshold,
    embedding_model: embeddingModel,
    query: query === undefined ? undefined : lowering.at('query').formula(query),
  });
}
