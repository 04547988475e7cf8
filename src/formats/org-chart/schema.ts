import { z } from 'zod';
import type { Json } from '../../core/values/json.ts';

const METHODS = ['consensus', 'majority', 'merge', 'best', 'all'] as const;
export type Method = (typeof METHODS)[number];

export type Step =
  | { type: 'assign'; role: string; task: Json; input?: Json | undefined }
  | { type: 'parallel' | 'sequential'; steps: Step[] }
  | { type: 'review'; reviewer: string; subject?: Json | undefined }
  | { type: 'approve'; approver: string; subject?: Json | undefined }
  | { type: 'select'; role: string; criteria?: string | undefined }
  | { type: 'aggregate'; method: Method }
  | { type: 'condition'; check: string | boolean; then: Step; else?: Step | undefined };

const MAX_INSTANCES = 1000;

const text = z.string().optional();
const name = z.string().min(1);
const json = z.custom<Json>((value) => value !== undefined);
/** A key of the format that Heddle reads past. */
const unused = z.unknown().optional();
const share = z.number().min(0).max(1);
const count = z.int().min(0);
const names = z.preprocess((value) => (typeof value === 'string' ? [value] : value), z.array(name));

const oracle = z.looseObject({
  type: name,
  run: text,
  cwd: text,
  timeoutMs: z.number().positive().optional(),
  passConfidence: share.optional(),
  failConfidence: share.optional(),
  scorePattern: text,
  role: text,
  rubric: text,
  halfLifeDays: z.number().positive().optional(),
  minRuns: count.optional(),
  saturationRuns: count.optional(),
  maxRuns: count.optional(),
  drift: z.boolean().optional(),
  driftRecentN: count.optional(),
  driftThreshold: share.optional(),
  pool: z.boolean().optional(),
  poolFamily: text,
  poolWeight: share.optional(),
});
const oracles = z.strictObject({ oracles: z.array(oracle), combine: text });

/** Picks the form by its look, since a union would report the problems of the wrong one. */
const verify = z.unknown().transform((value, context) => {
  const isGroup = typeof value === 'object' && value !== null && 'oracles' in value;
  const parsed = (Array.isArray(value) ? z.array(oracle) : isGroup ? oracles : oracle).safeParse(value, {
    jitless: true,
    error: () => '',
  });
  if (!parsed.success) {
    context.issues.push(...(parsed.error.issues as z.core.$ZodRawIssue[]));
    return z.NEVER;
  }
  return parsed.data;
});

const role = z.strictObject({
  id: text,
  name: text,
  description: text,
  agentType: names.optional(),
  capabilities: names.default([]),
  expertise: names.default([]),
  reportsTo: name.optional(),
  singleton: z.boolean().default(false),
  minInstances: count.max(MAX_INSTANCES).default(1),
  maxInstances: count.optional(),
  agentConfig: unused,
  metadata: unused,
  threadConfig: z
    .strictObject({
      enabled: z.boolean().optional(),
      objective: text,
      approvalPreset: unused,
      workspace: unused,
      env: unused,
      policy: unused,
      metadata: unused,
    })
    .optional(),
  confidence: z
    .strictObject({
      accept: share.default(0.8),
      retryBelow: share.optional(),
      escalateBelow: share.optional(),
    })
    .optional(),
  verify: verify.optional(),
});

const rule = z.strictObject({
  from: names,
  to: names,
  topics: names.optional(),
  messageTypes: z.array(z.enum(['task', 'question', 'response', 'status'])).optional(),
  priority: z.number().optional(),
  broadcast: z.boolean().optional(),
});

const escalation = z.strictObject({
  defaultBehavior: z.enum(['route_to_reports_to', 'broadcast', 'surface_to_user']).optional(),
  topicRoutes: z.record(z.string(), name).optional(),
  timeoutMs: z.number().positive().optional(),
  maxDepth: count.optional(),
  onMaxDepth: z.enum(['surface_to_user', 'fail', 'return_best_effort']).optional(),
});

const step: z.ZodType<Step> = z.lazy(() =>
  z.discriminatedUnion('type', [
    z.strictObject({ type: z.literal('assign'), role: name, task: json, input: json.optional() }),
    z.strictObject({ type: z.literal('parallel'), steps: z.array(step).min(1) }),
    z.strictObject({ type: z.literal('sequential'), steps: z.array(step).min(1) }),
    z.strictObject({ type: z.literal('review'), reviewer: name, subject: json.optional() }),
    z.strictObject({ type: z.literal('approve'), approver: name, subject: json.optional() }),
    z.strictObject({ type: z.literal('select'), role: name, criteria: text }),
    z.strictObject({ type: z.literal('aggregate'), method: z.enum(METHODS) }),
    z.strictObject({
      type: z.literal('condition'),
      check: z.union([name, z.boolean()]),
      then: step,
      else: step.optional(),
    }),
  ]),
);

const input = z.preprocess(
  (value) => (typeof value === 'string' ? { type: value } : (value ?? {})),
  z.strictObject({
    type: text,
    description: text,
    default: json.optional(),
    required: z.boolean().optional(),
  }),
);

export const chartSchema = z.strictObject({
  name: text,
  version: z.union([z.string(), z.number()]).optional(),
  description: text,
  structure: z.strictObject({
    name: text,
    description: text,
    roles: z.record(
      z.string(),
      z.preprocess((value) => value ?? {}, role),
    ),
    routing: z.array(rule).default([]),
    escalation: escalation.optional(),
  }),
  workflow: z.strictObject({
    name: text,
    description: text,
    input: z.record(z.string(), input).default({}),
    steps: z.array(step).min(1),
    output: name.optional(),
  }),
  metadata: z.record(z.string(), z.unknown()).optional(),
  workspace: unused,
});

export type Chart = z.infer<typeof chartSchema>;
export type Role = z.infer<typeof role>;
export type Oracle = z.infer<typeof oracle>;
export type RoutingRule = z.infer<typeof rule>;
export type Input = z.infer<typeof input>;
