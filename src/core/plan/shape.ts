import { z } from 'zod';
import { planStepSchema, sourceSchema } from '../contracts/plan.ts';
import {
  onFailureSchema,
  STEP_FORMS,
  stepSchemas,
  type StepForm,
  type WrittenStep,
} from '../contracts/written-step.ts';
import { under, type ErrorDetail } from '../errors/fabric-error.ts';
import { nearNames } from '../errors/suggest.ts';
import { validate } from '../errors/validate.ts';
import { isList, isObject, mapValues, type Json, type JsonObject, type Key } from '../values/json.ts';

/** As much of a plan as could be read. What is malformed in a step is left out, and named in its `unread`. */
export interface DraftPlan {
  steps: WrittenStep[];
  outputs: Record<string, string>;
  problems: ErrorDetail[];
}

/** A model's plan is flat and bounded. A person's may nest. */
export type Author = { maxSteps: number } | 'person';

const outputsSchema = z.record(z.string(), sourceSchema);
const FORMS = stepSchemas(z.unknown());
const LISTS: readonly string[] = ['steps', 'sequence', 'parallel', 'loop', 'do', 'otherwise', 'cases'];
/** The keys that give a group away when the one that names its form is missing. */
const TELLTALES: Readonly<Record<string, StepForm>> = {
  do: 'for_each',
  otherwise: 'cases',
  until: 'loop',
  max_iterations: 'loop',
};
const BLANKS: Readonly<Record<StepForm, JsonObject>> = {
  component: { component: '' },
  sequence: { sequence: [] },
  parallel: { parallel: [] },
  for_each: { for_each: [], do: [] },
  cases: { cases: [] },
  loop: { loop: [], max_iterations: 1 },
};

export function planSchema(author: Author): z.ZodObject {
  const steps = z.array(z.unknown()).min(1, 'A plan needs at least one step.');
  const plan = z.strictObject({ objective: z.string(), steps, outputs: outputsSchema.optional() });
  if (author === 'person') return plan.extend({ on_failure: onFailureSchema.optional() });
  const limit = `A plan may have at most ${author.maxSteps} steps (limits.plan_steps).`;
  return plan.extend({ steps: steps.max(author.maxSteps, limit) });
}

/** Models write null for a field that they have no use for, and YAML reads a bare key so. */
export function withoutNullFields(plan: Json): Json {
  if (!isObject(plan)) return plan;
  const fields = Object.fromEntries(Object.entries(plan).filter(([, value]) => value !== null));
  return mapValues(fields, (value, key) =>
    LISTS.includes(key) && isList(value) ? value.map(withoutNullFields) : value,
  );
}

export function draftPlan(raw: Json, author: Author): DraftPlan {
  const { problems } = validate(planSchema(author), raw);
  const plan = isObject(raw) ? raw : {};
  const fits = isList(plan.steps) && (author === 'person' || plan.steps.length <= author.maxSteps);
  const drafted = draftSteps(fits ? plan.steps : [], author);
  const outputs = drafted.steps.length > 0 ? validate(outputsSchema, plan.outputs).value : undefined;
  return { steps: drafted.steps, outputs: outputs ?? {}, problems: [...problems, ...drafted.problems] };
}

/** Reads each step apart, so that one malformed field hides no other problem. */
export function draftSteps(raw: Json | undefined, author: Author): Omit<DraftPlan, 'outputs'> {
  const problems: ErrorDetail[] = [];
  const draftList = (list: Json | undefined, loc: readonly Key[]): WrittenStep[] =>
    (isList(list) ? list : []).map((step, index) => draftStep(step, [...loc, index]));

  function draftStep(given: Json, loc: readonly Key[]): WrittenStep {
    const fields = isObject(given) ? given : {};
    const form = author === 'person' ? formOf(fields) : 'component';
    const found = validate(author === 'person' ? FORMS[form] : planStepSchema, given).problems;
    problems.push(...under(loc, author === 'person' ? found.map((one) => explainForm(one, form)) : found));
    const unread = isObject(given) ? unreadKeys(given, found, form) : ['component'];
    const sound = Object.entries(fields).filter(([key]) => !unread.includes(key));
    const drafts = sound.map(([key, value]) => [key, draftField(key, value, loc)]);
    const id = typeof fields.id === 'string' ? fields.id : `#${loc.at(-1)}`;
    return {
      ...BLANKS[form],
      ...Object.fromEntries(drafts),
      id,
      ...(unread.length > 0 && { unread }),
    } as WrittenStep;
  }

  function draftField(key: string, value: Json, loc: readonly Key[]): unknown {
    if (key !== 'cases') return LISTS.includes(key) ? draftList(value, [...loc, key]) : value;
    return (value as JsonObject[]).map(({ when, do: steps }, index) => ({
      when,
      do: draftList(steps, [...loc, key, index, 'do']),
    }));
  }

  return { steps: draftList(raw, ['steps']), problems };
}

function formOf(step: JsonObject): StepForm {
  const keys = Object.keys(step);
  const lists = keys.filter((key) => isList(step[key]) && key !== 'depends_on');
  return (
    STEP_FORMS.find((form) => keys.includes(form)) ??
    Object.entries(TELLTALES).find(([key]) => keys.includes(key))?.[1] ??
    (lists.flatMap((key) => nearNames(key, STEP_FORMS))[0] as StepForm | undefined) ??
    'component'
  );
}

function explainForm(problem: ErrorDetail, form: StepForm): ErrorDetail {
  const [key, ...below] = problem.loc;
  if (below.length > 0) return problem;
  if (problem.type === 'missing' && key === 'max_iterations')
    return { ...problem, hint: 'Every loop has a limit, even with "until".' };
  const isForm = problem.type === 'extra_forbidden' && STEP_FORMS.some((other) => other === key);
  return isForm
    ? { ...problem, hint: `This step has "${form}" already. Put one inside the other.` }
    : problem;
}

function unreadKeys(step: JsonObject, problems: readonly ErrorDetail[], form: StepForm): string[] {
  const unread = new Set(problems.map(({ loc }) => String(loc[0])));
  // A key that is not allowed may be a misspelling of any field that is absent.
  if (problems.some(({ type, loc }) => type === 'extra_forbidden' && loc.length === 1)) {
    const fields = form === 'component' ? ['component', 'params', 'inputs'] : ['start', 'as', 'outputs'];
    for (const field of fields) if (!(field in step)) unread.add(field);
  }
  return [...unread];
}

/** Whether the steps hold only what a model could have written: no group, retry, timeout or compensation. */
export function areFlat(steps: readonly WrittenStep[]): boolean {
  return steps.every((step) => Object.keys(step).every((key) => Object.hasOwn(planStepSchema.shape, key)));
}
