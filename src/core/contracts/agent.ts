import type { JsonObject } from '../values/json.ts';
import type { Gate } from './gate.ts';
import type { Injection } from './injection.ts';
import type { Tool } from './model-task.ts';
import type { PlanNode } from './plan-tree.ts';

interface AgentBase {
  name: string;
  /** What routers see: `description`, else `goal`, else the body's first paragraph. */
  description: string;
  /** The role, goal and backstory header, then the body. */
  system: string;
  /** `fabric` uses a model. The others are `rules`, `template`, or the name of a pack's rules. */
  backend: string;
  fallback?: string;
  model?: string;
  temperature?: number;
  /** Total attempts at one reply. */
  max_retries?: number;
  inputs: string[];
  capabilities: string[];
}

export interface ExecutionOptions {
  interpret: 'rules' | 'llm' | 'none';
  /** Whether a model may fix a failed step's params, once. */
  repair: boolean;
  fail_policy: 'continue' | 'fail_fast';
  /** A plan's input name to a blackboard key. */
  input_map: Record<string, string>;
}

export interface LlmAgent extends AgentBase {
  kind: 'llm';
  output_schema?: string;
  check_grounding: boolean;
  tools?: Tool<PlanNode>[];
  /** The most replies that may call tools. */
  max_rounds?: number;
  injections?: Injection<Tool<PlanNode>>[];
  gate?: Gate;
}

export interface FunctionAgent extends AgentBase {
  kind: 'function';
  function: string;
  output_schema?: string;
  options: JsonObject;
}

export interface PipelineAgent extends AgentBase, ExecutionOptions {
  kind: 'pipeline';
  pipeline: string;
  params: JsonObject;
}

export interface PlannerAgent extends AgentBase, ExecutionOptions {
  kind: 'planner';
  /** Those whose skills it may use; with none, all. `-name` leaves one out. */
  domains: string[];
  /** How often it may plan again after seeing results or a failure. */
  max_replans: number;
  /** Its `options`, which a model-free backend reads. */
  options: JsonObject;
}

export interface SupervisorAgent extends AgentBase {
  kind: 'supervisor';
  sub_agents: string[];
  /** Packs' root agents, which are the built-in lead's children too. One that did not load is passed over. */
  joined?: string[];
  strategy: 'router' | 'sequential';
  synthesize: boolean;
  /** Whether it hands everything to a child that alone can take the inputs, with no call of its own. */
  direct: boolean;
  max_delegations: number;
}

/** An agent elsewhere, reached over A2A. */
export interface RemoteAgent extends AgentBase {
  kind: 'remote';
  /** The URL of its card, or an origin that has one at the well-known path. */
  card: string;
  /** The environment variable that holds its bearer token. */
  token_env?: string;
  /** For each exchange. */
  timeout_sec: number;
  /** Whether what it is handed may leave this machine. */
  send_files: boolean;
}

export type AgentKind = 'llm' | 'function' | 'pipeline' | 'planner' | 'supervisor' | 'remote';

export type Agent = LlmAgent | FunctionAgent | PipelineAgent | PlannerAgent | SupervisorAgent | RemoteAgent;
