import type { Json, JsonObject } from '../values/json.ts';
import type { Formula } from './formula.ts';

/** Who shares a memory: one conversation, or all of one tenant's. Nothing is shared between tenants. */
export type MemoryScope = 'conversation' | 'tenant';

/** Where an injection's text is recalled from. Documents are the tenant's; all else is by default the conversation's. */
export type MemorySource = {
  store: string;
  scope?: MemoryScope;
  /** A run with no conversation does without it, and gives no warning. */
  optional?: boolean;
} & (
  | { kind: 'window'; turns: number }
  | { kind: 'summary'; keep_turns: number }
  /** Unless `extract` is false, a model reads each exchange for new facts. */
  | { kind: 'facts'; extract?: boolean }
  | {
      kind: 'search';
      /** What is searched. By default, documents. */
      over?: 'documents' | 'exchanges';
      top_k: number;
      threshold: number;
      query?: Formula;
      embedding_model?: string;
    }
);

export const MEMORY_DEFAULTS = { turns: 10, keep_turns: 4, top_k: 3, threshold: 0 };

/** A part of the memory. It names no tenant and no conversation: the handler takes both from the run. */
export type Shelf = {
  store: string;
  scope: MemoryScope;
  holds: 'window' | 'summary' | 'facts' | 'exchanges' | 'documents' | 'state';
};

export type Exchange = { prompt: string; reply: string };

export type Embedding = { model: string; vector: readonly number[] };

/** A part of a document, or of an earlier exchange. `part` counts from 1, and `score` lies in 0..1. */
export type Passage = { document: string; part: number; score: number; text: string; metadata?: JsonObject };

export type Search = {
  shelf: Shelf;
  query: string;
  top_k: number;
  threshold: number;
  /** The query's. Without one, words are matched. */
  embedding?: Embedding;
};

export interface ShelfContents {
  values: JsonObject;
  /** Oldest first. A later exchange has a greater number. */
  exchanges: (Exchange & { number: number })[];
}

export type MemoryChange =
  /** Null removes a key. */
  | { set: JsonObject }
  | { append: Json; to: string }
  | { exchange: Exchange }
  /** Takes the place of the exchanges numbered up to `through`, unless another summary already has. */
  | { summary: string; through: number }
  /** Adds a document for searching, in parts. */
  | { index: { text: string; embedding?: Embedding }[] };

/** Keyed JSON that outlives a run. A change that a retry or a resumed run repeats is made once. */
export interface KeyedMemory {
  read(): Promise<JsonObject>;
  /** Sets each key, and removes those given as null. The others stay. */
  write(values: Readonly<Record<string, unknown>>): Promise<void>;
  /** Adds to the list at `key` in one step, so that no other writer's item is lost. */
  append(key: string, item: unknown): Promise<void>;
}

/** What a tool can reach of its own run's memory. */
export interface RunMemory {
  /** Shared by every step and run of the conversation. */
  state: KeyedMemory;
  facts(store: string, scope?: MemoryScope): KeyedMemory;
}
