import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { forgetTurns } from '../adapters/store/conversations.ts';
import { sha256 } from '../adapters/store/hash.ts';
import type { Owner } from '../adapters/store/memory-forgotten.ts';
import { MemoryStore } from '../adapters/store/memory.ts';
import { chunksOf } from '../core/context/memory-chunks.ts';
import { noEmbedder, waitToEmbedAgain } from '../core/context/memory-search.ts';
import {
  MEMORY_DEFAULTS,
  type Embedding,
  type Passage,
  type RunMemory,
  type Shelf,
} from '../core/contracts/memory.ts';
import type { Model } from '../core/contracts/model.ts';
import { errorFrom, FabricError } from '../core/errors/fabric-error.ts';
import { validate } from '../core/errors/validate.ts';
import type { JsonObject } from '../core/values/json.ts';
import { checkOptions, FABRIC_OPTIONS } from './check-options.ts';
import { runMemory } from './handlers/run-memory.ts';
import { checkedModel } from './handlers/checked-model.ts';
import { homeOf, openWorkspace, type FabricOptions } from './workspace.ts';

export interface MemoryDocument {
  id: string;
  text: string;
  /** Shown to the model with each of its passages, such as a title or an address. */
  metadata?: JsonObject;
}

interface StoreOptions {
  tenant?: string | undefined;
  /** An alias at the endpoint. Without one, search goes by words. */
  embeddingModel?: string | undefined;
}

/** What runs remember and retrieve, from outside any run. */
export interface Memory {
  /** Adds all of the documents or none. One whose id is there already takes its place. */
  add(
    store: string,
    documents: readonly MemoryDocument[],
    options?: StoreOptions,
  ): Promise<{ passages: number }>;
  /** Gives the ids that were there. */
  remove(store: string, ids: readonly string[], options?: Pick<StoreOptions, 'tenant'>): Promise<string[]>;
  search(
    store: string,
    query: string,
    options?: StoreOptions & { topK?: number; threshold?: number },
  ): Promise<Passage[]>;
  /** The state and the facts that this owner's runs see. */
  of(owner: Owner): RunMemory;
  /** Erases one conversation, or all that a tenant has. `tenant: null` means runs that have no tenant. */
  forget(whose: { tenant: string | null } | (Owner & { conversation: string })): Promise<void>;
}

/** Well within what endpoints take in one request. */
const EMBED_BATCH = 64;
const MAX_DEPTH = 64;

// Options are strict, since a misspelt "tenant" would put one tenant's documents in another's store.
const store = z.string().min(1);
const tenant = z.string().optional();
const embeddingModel = z.string().min(1).optional();
const ownerSchema = z.strictObject({ tenant, conversation: z.string().optional() });
const documentSchema = z.strictObject({
  id: z.string().min(1),
  text: z.string().regex(/\S/, 'The document is empty.'),
  metadata: z.record(z.string(), z.json()).optional(),
});
const addSchema = z.object({
  store,
  documents: z.array(documentSchema).superRefine((documents, context) => {
    const last = new Map(documents.map(({ id }, at) => [id, at]));
    for (const [at, { id }] of documents.entries()) {
      if (last.get(id) === at) continue;
      context.addIssue({ code: 'custom', path: [at, 'id'], message: `Two documents have the id "${id}".` });
    }
  }),
  options: z.strictObject({ tenant, embeddingModel }),
});
const removeSchema = z.object({ store, ids: z.array(z.string()), options: z.strictObject({ tenant }) });
const searchSchema = z.object({
  store,
  query: z.string(),
  options: z.strictObject({
    tenant,
    embeddingModel,
    topK: z.int().min(1).default(MEMORY_DEFAULTS.top_k),
    threshold: z.number().min(0).max(1).default(MEMORY_DEFAULTS.threshold),
  }),
});
const forgetSchema = ownerSchema
  .extend({ tenant: z.string().nullish() })
  .refine((whose) => whose.tenant !== undefined || whose.conversation !== undefined, {
    message: 'Name a tenant or a conversation. For runs that have no tenant, give tenant: null.',
  })
  .refine((whose) => !('conversation' in whose) || whose.conversation !== undefined, {
    message: 'The conversation is undefined. To forget the whole tenant, leave it out.',
  });

export function openMemory(fabric: FabricOptions = {}): Memory {
  checkOptions('openMemory', FABRIC_OPTIONS, fabric);
  const home = homeOf(fabric);
  const embed = async (alias: string | undefined, texts: string[]): Promise<Embedding[]> =>
    alias === undefined ? [] : embedAll(fabric.model ?? (await openWorkspace(fabric)).model, alias, texts);
  return {
    async add(store, documents, options = {}) {
      checked(addSchema, { store, documents, options });
      const chunks = documents.map(({ text }) => chunksOf(text));
      const texts = chunks.flat();
      const embeddings = (await embed(options.embeddingModel, texts)).values();
      const indexed = documents.map(({ id, metadata }, at) => ({
        id,
        metadata,
        parts: chunks[at]!.map((text) => ({ text, embedding: embeddings.next().value })),
      }));
      await new MemoryStore(home, options).putDocuments(documentsIn(store), indexed);
      return { passages: texts.length };
    },

    async remove(store, ids, options = {}) {
      checked(removeSchema, { store, ids, options });
      return new MemoryStore(home, options).removeDocuments(documentsIn(store), ids);
    },

    async search(store, query, options = {}) {
      const { topK, threshold } = checked(searchSchema, { store, query, options }).options;
      const [embedding] = query.trim() ? await embed(options.embeddingModel, [query]) : [];
      const search = {
        shelf: documentsIn(store),
        query,
        top_k: topK,
        threshold,
        ...(embedding && { embedding }),
      };
      return new MemoryStore(home, options).search(search);
    },

    of: (owner) => runMemory(new MemoryStore(home, checked(ownerSchema, owner)), MAX_DEPTH),

    async forget(whose) {
      const { tenant, conversation } = checked(forgetSchema, whose);
      await new MemoryStore(home, { tenant: tenant ?? undefined, conversation }).forget();
      forgetTurns(home, conversation, tenant ?? undefined);
    },
  };
}

function documentsIn(name: string): Shelf {
  return { store: name, scope: 'tenant', holds: 'documents' };
}

function checked<T>(schema: z.ZodType<T>, given: unknown): T {
  const { value, problems } = validate(schema, given);
  if (problems.length > 0) throw errorFrom('usage', problems, 'The memory cannot take these arguments.');
  return value!;
}

async function embedAll(endpoint: Model | undefined, model: string, texts: string[]): Promise<Embedding[]> {
  if (!endpoint?.embed) throw noEmbedder(model);
  const embeddings: Embedding[] = [];
  for (let failures = 0; embeddings.length < texts.length;) {
    const input = texts.slice(embeddings.length, embeddings.length + EMBED_BATCH);
    const idempotencyKey = sha256(JSON.stringify([model, input, failures])).slice(0, 32);
    const options = { path: 'memory:embed', idempotencyKey, signal: new AbortController().signal };
    const outcome = await checkedModel(endpoint).embed!({ model, input }, options);
    if ('vectors' in outcome) {
      embeddings.push(...outcome.vectors.map((vector) => ({ model, vector })));
      failures = 0;
      continue;
    }
    const wait = waitToEmbedAgain(outcome, failures++);
    if (wait === undefined) throw FabricError.fromReport(outcome.error);
    await sleep(wait);
  }
  return embeddings;
}
