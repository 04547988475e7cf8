import type { JsonObject } from '../values/json.ts';
import type { Agent } from './agent.ts';
import type { Catalogue } from './skill.ts';

/** What one run may spend, across its whole tree of agents. Null means no cap. */
export interface Budget {
  max_depth: number;
  max_agent_runs: number;
  max_delegations: number;
  max_llm_calls: number;
  max_tool_calls: number;
  max_parallel: number;
  max_tokens: number | null;
  max_cost_usd: number | null;
  max_wall_time_sec: number | null;
}

export const DEFAULT_BUDGET: Budget = {
  max_depth: 5,
  max_agent_runs: 60,
  max_delegations: 25,
  max_llm_calls: 60,
  max_tool_calls: 200,
  max_parallel: 4,
  max_tokens: null,
  max_cost_usd: null,
  max_wall_time_sec: null,
};

/** Sizes past which input is refused. `limits:` in fabric.md changes them. */
export interface Limits {
  input_bytes: number;
  spec_bytes: number;
  json_depth: number;
  expression_chars: number;
  pipeline_nesting: number;
  plan_steps: number;
  join_rows: number;
}

export const DEFAULT_LIMITS: Limits = {
  input_bytes: 1_073_741_824,
  spec_bytes: 1_048_576,
  json_depth: 100,
  expression_chars: 4000,
  pipeline_nesting: 8,
  plan_steps: 50,
  join_rows: 50_000_000,
};

/** What fabric.md declares of one alias, under `llm.models`. */
export interface ModelTraits {
  structured_output?: 'json_schema' | 'json_object' | 'none';
  tools?: boolean;
  images?: boolean;
  stream?: boolean;
  context_tokens?: number;
  /** US dollars per million tokens. */
  price?: { input: number; output: number };
}

/** Never holds the endpoint or its key, since it is recorded with every run. */
export interface LlmSettings {
  planner_model: string;
  interpreter_model: string;
  repair_model: string;
  temperature: number;
  timeout_s: number;
  /** Total attempts at one valid reply. */
  max_correction_attempts: number;
  max_reply_tokens: number;
  json_mode: boolean;
  /** How many raw rows of each input a planner is shown. */
  sample_rows: number;
  models: Record<string, ModelTraits>;
}

export const DEFAULT_LLM: LlmSettings = {
  planner_model: 'local-planner',
  interpreter_model: 'local-writer',
  repair_model: 'local-fast',
  temperature: 0.1,
  timeout_s: 180,
  max_correction_attempts: 3,
  max_reply_tokens: 4096,
  json_mode: true,
  sample_rows: 0,
  models: {},
};

/** Everything that a fabric's Markdown declares, as plain JSON. A run records it whole. */
export interface FabricSpec {
  root: string;
  agents: Readonly<Record<string, Agent>>;
  skills: Catalogue;
  /** The description of each Agent Skill that planners may look up, by name. */
  agent_skills?: Readonly<Record<string, string>>;
  /** Only their names: how to reach one is never recorded. */
  mcp_servers?: readonly string[];
  /** By domain: its pack's PLANNING.md, which planners are shown once for all its skills. */
  domains: Readonly<Record<string, string>>;
  /** Output schemas by name, as JSON Schema. */
  schemas: Readonly<Record<string, JsonObject>>;
  budget: Budget;
  limits: Limits;
  llm: LlmSettings;
  /** Set by a server: the folders, relative to the working directory, that any step's paths must be under. */
  confined_to?: readonly string[];
}
