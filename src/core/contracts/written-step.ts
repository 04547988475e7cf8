import { z } from 'zod';
import type { Json, JsonObject } from '../values/json.ts';
import { idSchema, planStepSchema, sourceSchema, type Plan, type PlanStep } from './plan.ts';

interface Common extends Pick<PlanStep, 'id' | 'depends_on' | 'when' | 'rationale'> {
  retry?: { attempts: number; backoff_ms?: number };
  on_error?: 'fail' | 'continue';
  timeout_ms?: number;
  compensate?: Pick<PlanStep, 'component' | 'params' | 'inputs'>;
  /** Only in a plan with problems: the keys that were malformed, and so left out. */
  unread?: string[];
}

export interface CallStep extends PlanStep, Common {}

interface SequenceStep extends Common {
  sequence: WrittenStep[];
}

interface ParallelStep extends Common {
  parallel: WrittenStep[];
  tolerant?: boolean;
  outputs?: Record<string, string>;
}

export interface ForEachStep extends Common {
  for_each: Json;
  as?: string;
  do: WrittenStep[];
  tolerant?: boolean;
}

export interface CasesStep extends Common {
  cases: { when: string; do: WrittenStep[] }[];
  otherwise?: WrittenStep[];
}

export interface LoopStep extends Common {
  loop: WrittenStep[];
  max_iterations: number;
  until?: string;
  /** What `previous` is at first: a value under `result`, and a source for each other port. */
  start?: JsonObject;
}

export type GroupStep = SequenceStep | ParallelStep | ForEachStep | CasesStep | LoopStep;

/** A step as people write it, which may hold other steps. Models write only `PlanStep`s. */
export type WrittenStep = CallStep | GroupStep;

export const onFailureSchema = z.enum(['continue', 'fail_fast', 'rollback']);

export interface WrittenPlan extends Omit<Plan, 'steps'> {
  steps: WrittenStep[];
  on_failure?: z.output<typeof onFailureSchema>;
}

/** The key that says what kind of step it is. */
export const STEP_FORMS = ['component', 'sequence', 'parallel', 'for_each', 'cases', 'loop'] as const;

export type StepForm = (typeof STEP_FORMS)[number];

const common = planStepSchema.pick({ id: true, depends_on: true, when: true, rationale: true }).extend({
  retry: z.strictObject({ attempts: z.int().min(1), backoff_ms: z.int().min(0).optional() }).optional(),
  on_error: z.enum(['fail', 'continue']).optional(),
  timeout_ms: z.int().min(1).optional(),
  compensate: planStepSchema.pick({ component: true, params: true, inputs: true }).optional(),
});

/** The schema of each form, given that of the steps inside. */
export function stepSchemas(inner: z.ZodType): Record<StepForm, z.ZodObject> {
  const steps = z.array(inner).min(1, 'A group needs at least one step.');
  const tolerant = z.boolean().optional();
  return {
    component: planStepSchema.extend(common.shape),
    sequence: common.extend({ sequence: steps }),
    parallel: common.extend({
      parallel: steps,
      tolerant,
      outputs: z.record(z.string(), sourceSchema).optional(),
    }),
    for_each: common.extend({
      for_each: z.union([z.array(z.unknown()), z.string()]),
      as: idSchema.optional(),
      do: steps,
      tolerant,
    }),
    cases: common.extend({
      cases: z.array(z.strictObject({ when: z.string(), do: steps })).min(1),
      otherwise: steps.optional(),
    }),
    loop: common.extend({
      loop: steps,
      max_iterations: z.int().min(1),
      until: z.string().optional(),
      start: z.object({ result: z.unknown().optional() }).catchall(sourceSchema).optional(),
    }),
  };
}
