import { z } from 'zod';
import { budgetSchema } from '../../core/contracts/budget-schema.ts';
import {
  DEFAULT_BUDGET,
  DEFAULT_LIMITS,
  DEFAULT_LLM,
  type FabricSpec,
  type Limits,
} from '../../core/contracts/settings.ts';
import type { ErrorDetail } from '../../core/errors/fabric-error.ts';
import { isObject, mapValues, type JsonObject } from '../../core/values/json.ts';
import { flag, nearMisses, prose, pythonOnly, readFields, temperature, withoutNulls } from './fields.ts';
import { checkServers, serversSchema, type DeclaredServer } from './mcp-servers.ts';
import type { Findings } from './spec-text.ts';

export interface FabricSettings extends Pick<FabricSpec, 'budget' | 'limits' | 'llm'> {
  root?: string | undefined;
  skill_dirs: string[];
  packs: string[];
  roots?: string[] | undefined;
  mcp_servers?: Record<string, DeclaredServer> | undefined;
  base_url?: string | undefined;
  api_key?: string | undefined;
}

export interface ParsedFabric extends Findings {
  /** With problems, what could be read, over the defaults. Missing if the file is unreadable. */
  settings?: FabricSettings;
}

export const DEFAULT_SETTINGS: FabricSettings = {
  skill_dirs: [],
  packs: [],
  budget: DEFAULT_BUDGET,
  limits: DEFAULT_LIMITS,
  llm: DEFAULT_LLM,
};

const PYTHON_KEYS = ['pydantic_ai_output_mode'];
const count = z.int().min(0);
const size = z.int().min(1);
const price = z.number().min(0);

// These two have their own messages, which do not repeat the value: it may hold a secret.
export const baseUrl = z.url({
  protocol: /^https?$/,
  error: 'The base URL must look like http://localhost:4000/v1.',
});
const apiKey = z.string('Put the key in quotes.');

const traitsSchema = z.strictObject({
  structured_output: z.enum(['json_schema', 'json_object', 'none']).optional(),
  tools: flag.optional(),
  images: flag.optional(),
  stream: flag.optional(),
  context_tokens: size.optional(),
  price: z.strictObject({ input: price, output: price }).optional(),
});

const llmSchema = z.object({
  base_url: baseUrl,
  api_key: apiKey,
  planner_model: prose,
  interpreter_model: prose,
  repair_model: prose,
  temperature,
  timeout_s: z.number().positive(),
  max_correction_attempts: size,
  max_reply_tokens: size,
  json_mode: flag,
  sample_rows: count,
  models: z.record(z.string(), traitsSchema),
});

// Stricter than one run's budget: a fabric with no agent runs or no time could never answer.
const fabricBudgetSchema = budgetSchema.extend({
  max_agent_runs: size,
  max_tokens: count.nullable(),
  max_wall_time_sec: z.number().positive().nullable(),
});

export const fabricSchema = z.strictObject({
  root: prose.optional(),
  skill_dirs: z.array(prose).optional(),
  packs: z.array(prose).optional(),
  roots: z.array(prose).optional(),
  mcp_servers: serversSchema.optional(),
  budget: fabricBudgetSchema.partial().optional(),
  limits: z.strictObject(mapValues({ ...DEFAULT_LIMITS }, () => size.optional())).optional(),
  llm: z.preprocess(withoutNulls, llmSchema.partial()).optional(),
});

export function parseFabric(data: JsonObject): ParsedFabric {
  const { fields, problems } = readFields(fabricSchema, data);
  const { base_url, api_key, ...llm } = fields.llm ?? {};
  const settings: FabricSettings = {
    ...DEFAULT_SETTINGS,
    ...fields,
    ...(base_url && { base_url }),
    ...(api_key && { api_key }),
    budget: { ...DEFAULT_BUDGET, ...fields.budget },
    limits: { ...DEFAULT_LIMITS, ...(fields.limits as Partial<Limits>) },
    llm: { ...DEFAULT_LLM, ...llm },
  };
  return {
    settings,
    problems: [...problems.map(rename), ...checkServers(data.mcp_servers)],
    warnings: isObject(data.llm) ? [...checkLlm(data.llm)] : [],
  };
}

function rename(problem: ErrorDetail): ErrorDetail {
  if (problem.loc[0] !== 'agents') return problem;
  const hint = 'Give each its own agents/<name>/AGENT.md.';
  return { loc: problem.loc, type: 'agents_in_header', msg: 'Agents are not declared in fabric.md.', hint };
}

function* checkLlm(llm: JsonObject): Iterable<ErrorDetail> {
  for (const key of PYTHON_KEYS) if (Object.hasOwn(llm, key)) yield pythonOnly(['llm', key]);
  yield* nearMisses(llm, [...Object.keys(llmSchema.shape), ...PYTHON_KEYS], ['llm']);
  if (typeof llm.api_key === 'string' && /^(\$\{?[A-Z_]+\}?$|os\.environ\/)/.test(llm.api_key)) {
    const hint = 'Remove it and set HEDDLE_API_KEY.';
    yield { loc: ['llm', 'api_key'], type: 'not_expanded', msg: 'The key is sent as written.', hint };
  }
}
