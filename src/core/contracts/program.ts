import type { Json, JsonObject } from '../values/json.ts';
import type { RunMemory } from './memory.ts';
import type { PlanTree } from './plan-tree.ts';
import type { Budget } from './settings.ts';

/** The results in scope by id, with `payload`, `input`, `item`, `index` and `previous`. An unfinished one is null. */
export type State = Readonly<Record<string, Json>>;

/** Must give the same value for the same state. What it reads decides whether its value counts as computed. */
export type PureFunction = (state: State, given: Json) => unknown;

export interface ToolContext {
  /** The same for every retry of this call, and after a crash. */
  idempotencyKey: string;
  signal: AbortSignal;
  /** The state and the facts of the run's own tenant and conversation. */
  memory: RunMemory;
}

/** May touch the world, so its outcome is recorded, and its numbers are only quoted. */
export type ToolFunction = (args: Json, context: ToolContext) => unknown;

/** The code that a tree calls by name. */
export interface ProgramCode {
  /** @internal */
  functions: Readonly<Record<string, PureFunction>>;
  /** @internal */
  tools: Readonly<Record<string, ToolFunction>>;
}

/** What `fabric.run` runs: a built workflow, or a loaded PromptPack or org-chart. */
export interface Program<Payload = unknown, Output = unknown> extends ProgramCode {
  name: string;
  description?: string;
  /** @internal */
  tree: PlanTree;
  /** @internal JSON Schema. */
  payloadSchema?: JsonObject;
  /** @internal The payload with its defaults. Throws a `usage` error, before any run starts, if it does not fit. */
  admit?(payload: Json): Json;
  /** @internal The conversation that a payload belongs to, unless the caller names one. */
  conversationOf?(payload: Json): string | undefined;
  /** @internal Its own caps, which can only lower the run's. */
  budget?: Partial<Budget>;
  /** What was noticed in making it. Each is also a warning of its runs. */
  warnings?: string[];
  /** @internal Set if it was lowered from a document. */
  origin?: DocumentOrigin;
  /** @internal The URL of the module that exports it, if it said so. */
  module?: string;
  /** Never set: it carries the types that `fabric.run` takes and gives. */
  readonly types?: { payload: Payload; output: Output };
}

/** The document that a program was lowered from. Its format supplies the functions, so a run needs no module. */
export interface DocumentOrigin {
  format: string;
  /** Relative to the working directory, with forward slashes. */
  file: string;
  /** What makes the program's tools again, given the host's functions. Absent if it has none. */
  source?: {
    value: Json;
    options: JsonObject;
    folder: { files: Record<string, string>; folders: Record<string, string[]> };
  };
  /** Only a note: whoever resumes the run must allow them again. */
  allowed_commands?: true;
}

/** Where a run's program came from. It is for people: no record chooses what code is loaded. */
export interface ProgramSource {
  /** Relative to the working directory, with forward slashes. */
  module: string;
  /** Absent for a program given as an object, which is found again by its name. */
  export?: string;
  /** Covers the module and what it imports. */
  hash?: string;
}
