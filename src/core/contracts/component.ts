import type { ErrorDetail } from '../errors/fabric-error.ts';
import type { Json, JsonObject } from '../values/json.ts';
import type { Profile } from './artifact.ts';
import type { Limits } from './settings.ts';

/** The value of each artifact type. A pack adds its own by declaration merging. */
export interface ArtifactValues {
  any: unknown;
  json: Json;
  number: number;
  series: readonly (null | boolean | number | string)[];
  text: string;
}

/** Each skill's params and ports, merged in from the file that is generated from frontmatter. */
// eslint-disable-next-line @typescript-eslint/no-empty-object-type
export interface Skills {}

// Without generated types a component still compiles, with its params and inputs unchecked.
// eslint-disable-next-line @typescript-eslint/no-explicit-any
type Untyped = Record<string, any>;

type Part<Name, Field extends string> = Name extends keyof Skills
  ? Skills[Name] extends Record<Field, infer Value>
    ? Value
    : never
  : Untyped;

export interface ComponentContext {
  /** Fixed by the step's place in the run. */
  readonly seed: number;
  /** Uniform on [0, 1), drawn from `seed`. */
  random(): number;
  readonly limits: Limits;
  /** Whether a model wrote the params, so that a likely mistake should be an error. */
  readonly modelWritten: boolean;
  /** What the module's `read` returned, for a skill that declares `reads: true`. */
  readonly read: Json;
}

/**
 * A JSON object with finite numbers. Two fields have a meaning to Heddle, which prints them under
 * the answer: `warnings` (texts) and `dropped_rows` (rows left out for missing values).
 */
type Result = object;

type Computed<Name> = { result: Result } & Part<Name, 'outputs'>;

/** The default export of `compute.ts`: a pure function of its params, inputs and seed. */
export type Component<Name extends string = string> = (call: {
  params: Part<Name, 'params'>;
  inputs: Part<Name, 'inputs'>;
  context: ComponentContext;
}) => Computed<Name> | Promise<Computed<Name>>;

/** The optional `read` export: the only place where a component may look at the world. */
export type Read<Name extends string = string> = (call: {
  params: Part<Name, 'params'>;
  signal: AbortSignal;
  limits: Limits;
  /** Calls a tool that fabric.md lists under an MCP server's `open_to_components`. */
  callMcpTool(server: string, tool: string, args?: JsonObject): Promise<Json>;
}) => Json | Promise<Json>;

/**
 * The optional `predict` export: checks params against the inputs' profiles before anything runs,
 * and says what the outputs will look like. A value that a reference will supply is still its
 * `{{…}}` text. Problems are located from the step, as in `['params', 'where']`.
 */
export type Predict<Name extends string = string> = (call: {
  params: Part<Name, 'params'>;
  inputs: Readonly<Record<string, Profile | undefined>>;
  modelWritten: boolean;
}) => { problems?: ErrorDetail[]; outputs?: Record<string, Profile> };

/**
 * The optional `answer` export: Markdown for the answer by rules. Like a model, it may type no
 * number: `cite(['result', 'p'], 'p')` writes a reference with an optional format.
 */
export type AnswerRule<Name extends string = string, Found = JsonObject> = (call: {
  params: Part<Name, 'params'>;
  result: Found;
  inputs: Readonly<Record<string, Profile | undefined>>;
  outputs: Readonly<Record<string, Profile | undefined>>;
  cite(keys: readonly (string | number)[], format?: string): string;
  /** Makes a column's or a level's name safe to put in the Markdown. */
  text(name: string): string;
}) => string;

export interface ComponentModule {
  default: Component;
  read?: Read;
  predict?: Predict;
  answer?: AnswerRule;
}

/** Which code computed a value. */
export interface CodeIdentity {
  /** Covers the module, what it imports, and its dependencies' versions. */
  hash: string;
  /** The npm package or the pack's folder name, and its version if it has one. */
  package: string;
  version: string | null;
}
