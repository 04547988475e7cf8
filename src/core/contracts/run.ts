import type { ErrorReport } from '../errors/fabric-error.ts';
import type { Json, JsonObject } from '../values/json.ts';
import type { AgentKind } from './agent.ts';
import type { Answer, Basis, Source } from './answer.ts';
import type { PlanTree } from './plan-tree.ts';
import type { Plan } from './plan.ts';
import type { DocumentOrigin, ProgramSource } from './program.ts';

export type RunTarget =
  | { kind: 'agent'; name: string }
  | { kind: 'skill'; name: string; params: JsonObject }
  /** A flat plan as its author wrote it, not yet checked. A model outside the fabric may be that author. */
  | { kind: 'plan'; plan: Json; model_written?: true }
  | TreeTarget;

/** A program, without its code. */
export interface TreeTarget {
  kind: 'tree';
  tree: PlanTree;
  name?: string;
  payload?: Json;
  source?: ProgramSource;
  origin?: DocumentOrigin;
  /** The program's own, with which the run's warnings start. */
  warnings?: string[];
  /** The names of its code. Absent if it has none, when any process can go on with the run. */
  code?: { functions: string[]; tools: string[] };
}

/** An input's bytes, which are stored under `hash` before the run starts. */
export interface StoredInput {
  name: string;
  /** The file's name without its folder; null for a value given in memory. */
  file: string | null;
  hash: string;
  bytes: number;
  options: JsonObject;
  /** Set when the bytes are an encoded artifact, and so need no reader. */
  type?: string;
}

/** An earlier question in the same conversation. */
export interface Turn {
  run_id: string;
  head: string;
  question: string;
  answer: Answer;
  /** What each agent was asked and said, by its path. */
  agents: Record<string, { instruction: string; text: string; plan?: Plan }>;
  /** The steps that the answer's claims came from, by id. */
  sources: Record<string, Source>;
}

/** All that a run depends on besides its fabric's spec and its effects. */
export interface RunRequest {
  target: RunTarget;
  question: string;
  inputs: StoredInput[];
  /** The run's date, as YYYY-MM-DD. */
  as_of: string;
  has_model: boolean;
  /** By skill: that it replaces another of its name, or lends it guidance. A step that runs it says so. */
  overrides?: Readonly<Record<string, string>>;
  conversation?: { id: string; turns: Turn[] };
  /** Whose memory the run may read and write. */
  tenant?: string;
}

export type StepStatus = 'ok' | 'repaired' | 'failed' | 'skipped' | 'rolled_back';

/** Where a value came from: one of the run's inputs, or a port of the step or agent at `path`. */
export type Provenance = { input: string } | { path: string; port: string };

/** A small value is given whole; any other by its hash. */
export interface ValueRecord {
  type: string;
  from: Provenance;
  value?: Json;
  hash?: string;
  rows?: number;
}

export interface StepRecord {
  id: string;
  path: string;
  /** Absent for a component. For the others, `component` is the tool's name, or else the kind. */
  kind?: 'model' | 'value' | 'tool' | 'ask';
  component: string;
  status: StepStatus;
  /** Null unless the step finished. */
  result: Json;
  /** With references and defaults filled in if the step finished; otherwise as written. */
  params: JsonObject;
  inputs: Record<string, ValueRecord>;
  outputs: Record<string, ValueRecord>;
  /** The paths of the steps whose results its params or its condition refer to. */
  uses: string[];
  basis?: Basis;
  /** Numbers that a model put in the params, and that the question does not hold. */
  constants?: number[];
  /** Why it failed or was skipped. */
  error?: ErrorReport;
}

export type AgentStatus = 'ok' | 'partial' | 'failed';

export interface AgentRecord {
  path: string;
  agent: string;
  kind: AgentKind;
  instruction: string;
  status: AgentStatus | 'cancelled';
  /** What decided: `fabric` (a model), `rules`, `template`, or the name of a pack's rules. */
  backend: string;
  /** Each accepted plan, in order. */
  plans: Plan[];
  text: string;
}

export interface InputRecord {
  name: string;
  file: string | null;
  hash: string;
  type: string;
  rows?: number;
  columns?: number;
  /** The options that would read the file the same way. */
  settings: JsonObject;
  /** What was guessed or converted in reading. */
  notes: string[];
}

export interface Usage {
  llm_calls: number;
  input_tokens: number;
  output_tokens: number;
  /** Null when any call's price is unknown, or no call was made. */
  cost_usd: number | null;
  /** Set when an endpoint reported no token counts for some call. */
  estimated?: true;
}

/** What a paused run is waiting for. */
export interface Question {
  kind: 'question' | 'approval';
  text: string;
  /** A JSON Schema for the answer. */
  schema?: JsonObject;
  details?: Json;
}

export type Pending = Question & { path: string };

export type RunStatus = AgentStatus | 'paused' | 'cancelled';

/** Whether the run can be resumed. */
export function isUnfinished({ status }: { status: RunStatus }): boolean {
  return status === 'paused' || status === 'cancelled';
}

/** What the core makes of a request and its effects, the same on every replay. */
export interface RunOutcome {
  status: RunStatus;
  answer: Answer;
  /** How the answer was computed, one line a fact, written by code. */
  method: string[];
  inputs: InputRecord[];
  agents: AgentRecord[];
  steps: StepRecord[];
  outputs: Record<string, ValueRecord>;
  /** A program's result. */
  output?: Json;
  /** Present when the run is paused. */
  pending?: Pending[];
  warnings: string[];
  errors: ErrorReport[];
  usage: Usage;
}

export interface RunResult extends RunOutcome {
  run_id: string;
  /** The journal's last hash. */
  head: string;
}

/** `output` is present once the program has finished. */
export type ProgramResult<Output> = Omit<RunResult, 'output'> & {
  output?: unknown extends Output ? Json : Output;
};

/** Why a model is called. It is also the last part of the call's path. */
export type Purpose = 'route' | 'plan' | 'repair' | 'prompt' | 'answer';
