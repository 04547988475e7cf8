import type { Json, JsonObject } from '../values/json.ts';
import type { PlanStep } from './plan.ts';
import type { WrittenPlan, WrittenStep } from './written-step.ts';

export type JsonType = 'string' | 'number' | 'integer' | 'boolean' | 'array' | 'object' | 'null';

/** The part of JSON Schema that params are written in. */
export interface ValueSchema {
  type?: JsonType | JsonType[];
  description?: string;
  enum?: Json[];
  items?: ValueSchema;
  properties?: Record<string, ParamSpec>;
  additionalProperties?: ValueSchema | boolean;
  minimum?: number;
  maximum?: number;
  exclusiveMinimum?: number;
  exclusiveMaximum?: number;
  minItems?: number;
  maxItems?: number;
  /** `reference` demands a `{{step.result.path}}`, so that a model cannot type the value. */
  format?: 'path' | 'expression' | 'reference';
}

export interface ParamSpec extends ValueSchema {
  /** On an object, JSON Schema's list of required properties is accepted too. */
  required?: boolean | string[];
  default?: Json;
  example?: Json;
}

export interface Port {
  type: string;
  required: boolean;
  description?: string;
  /** Meaningful only to the artifact type. */
  constraints: JsonObject;
}

/** A body's sections, sorted by who is shown them. Empty text where there are none. */
export interface Guidance {
  planner: string;
  interpreter: string;
  repair: string;
}

interface SkillBase {
  name: string;
  version: string;
  description: string;
  title: string;
  domain: string;
  category: string;
  tags: string[];
  params: Record<string, ParamSpec>;
  inputs: Record<string, Port>;
  /** Without `result`, which every skill has. */
  outputs: Record<string, Port>;
  guidance: Guidance;
  /** The `## Answer` section: a template for the answer by rules. */
  answer?: string;
  /** The names of the files under `references/`, which are read only when asked for. */
  references: string[];
}

export interface CodeSkill extends SkillBase {
  runtime: 'code';
  /** Whether its module exports `read`, which looks at the world before it computes. */
  reads: boolean;
}

export interface PromptSkill extends SkillBase {
  runtime: 'prompt';
  prompt: { template: string; model?: string; temperature?: number; grounding: boolean };
}

export interface PipelineSkill extends SkillBase {
  runtime: 'pipeline';
  /** Every use of a component, at any depth. */
  steps: PlanStep[];
  /** The steps as written, where they are more than that flat list. */
  flow?: WrittenStep[];
  on_failure?: WrittenPlan['on_failure'];
  /** Output name to `step.port`. */
  bindings: Record<string, string>;
  /** Whether planners are offered it. */
  exposed: boolean;
}

export type Skill = CodeSkill | PromptSkill | PipelineSkill;

export type Catalogue = Readonly<Record<string, Skill>>;
