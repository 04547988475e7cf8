import type { ErrorDetail } from '../errors/fabric-error.ts';
import type { Json, JsonObject } from '../values/json.ts';
import type { Profile, View } from './artifact.ts';
import type { Plan } from './plan.ts';
import type { Limits } from './settings.ts';

/** A kind of value that flows between steps. One that is plain JSON needs only `is`. */
export interface ArtifactType<Value = unknown> {
  is(value: unknown): boolean;
  profile?(value: Value): Profile;
  /**
   * Checks a port's `constraints`: at plan time with a profile alone, which may be a predicted one,
   * and at run time with the value too. Problems are located from the step.
   */
  check?(port: {
    name: string;
    constraints: JsonObject;
    params: JsonObject;
    profile: Profile;
    value?: Value;
  }): Iterable<ErrorDetail>;
  /** Checks the constraints themselves, when a SKILL.md is loaded. Located from `constraints`. */
  lint?(port: { constraints: JsonObject; params: readonly string[] }): Iterable<ErrorDetail>;
  view?(value: Value, maxRows: number): View;
  /** Bytes that depend on the value alone: they are what is hashed and stored. */
  encode?(value: Value): Iterable<Uint8Array>;
  decode?(bytes: Uint8Array): Value;
  /** Files that people can open, by extension in lower case with the dot. The first is the default. */
  writers?: Record<string, Writer<Value>>;
}

// Declared as a method, like the other members, so that any value's type is an `ArtifactType`.
type Writer<Value> = { write(value: Value): Uint8Array | Promise<Uint8Array> }['write'];

export interface ReadFile {
  name: string;
  bytes: Uint8Array;
  /** From `--read name.option=VALUE`. */
  options: JsonObject;
  limits: Limits;
  /** Set when the user named no format, so that the reader may hand the file over. */
  guessed?: boolean;
}

/** Says that the content is for another reader, whatever the file's name. */
interface HandOver {
  format: string;
  notes?: string[];
}

export interface Reading {
  type: string;
  value: unknown;
  /** How the file was read, as the options that would read it the same way. */
  settings?: JsonObject;
  /** Guesses and conversions, which are printed under the answer. */
  notes?: string[];
  warnings?: string[];
}

/** Turns a file into an artifact. It is pure, so verifying a run reads the recorded bytes again. */
export interface Reader {
  /** In lower case, with the dot. `*` takes files that no other reader claims. */
  extensions: readonly string[];
  read(file: ReadFile): Reading | HandOver | Promise<Reading | HandOver>;
}

export interface RulesRequest {
  question: string;
  /** `file` is the name of the file that an input was read from, without its folder. */
  inputs: Readonly<Record<string, { type: string; profile: Profile; value: unknown; file?: string }>>;
  /** The run's date, as YYYY-MM-DD. */
  asOf: string;
  /** The agent's `options`. */
  options: JsonObject;
}

/**
 * A plan's `objective` tells the user how the question was understood. `unsuited` says that the rules
 * are not meant for these inputs, so that the refusal of other rules is shown instead.
 */
export type RulesDecision = Plan | { cannot: string; hint?: string; unsuited?: boolean };

/** Plans without a model. An agent names it as its `backend` or `fallback`. */
export type PlanningRules = (request: RulesRequest) => RulesDecision | Promise<RulesDecision>;

/** What a `function` agent calls. It may touch the world, so its numbers are quoted, not computed. */
export type AgentFunction = (call: {
  instruction: string;
  inputs: Readonly<Record<string, unknown>>;
  options: JsonObject;
  idempotencyKey: string;
  signal: AbortSignal;
}) => Json | Promise<Json>;

/** The default export of a pack's `pack.ts`. */
export interface Pack {
  types?: Record<string, ArtifactType>;
  readers?: Record<string, Reader>;
  rules?: Record<string, PlanningRules>;
  /** Output schemas for agents, as JSON Schema. */
  schemas?: Record<string, JsonObject>;
  functions?: Record<string, AgentFunction>;
}
