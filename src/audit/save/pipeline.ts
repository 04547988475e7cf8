import type { PlanStep } from '../../core/contracts/plan.ts';
import type { InputRecord } from '../../core/contracts/run.ts';
import { bindPorts } from '../../core/plan/binding.ts';
import { inputSource, parseSource } from '../../core/plan/references.ts';
import { mapValues, own } from '../../core/values/json.ts';
import type { EndedRun } from '../record/ended.ts';
import { nameOf } from '../record/paths.ts';
import { isFlat } from '../trace/shapes.ts';
import { acceptedPlans, finalParams, recordOf, type AcceptedPlan } from './accepted-plans.ts';
import { cannotSave } from './refusal.ts';
import { claimName, renameSource, renameStep, type Renames } from './rename.ts';
import { supplyOf } from './wiring.ts';

/** The name that a run's first table goes by, whatever its file is called. */
const ONLY_INPUT = 'data';

export interface Pipeline {
  /** Each port, with the input that fed it in the run. */
  ports: Map<string, InputRecord>;
  steps: PlanStep[];
  outputs: Record<string, string>;
}

/** A run's plans as one pipeline. Throws if a pipeline could not do what the run did. */
export function pipelineOf(run: EndedRun): Pipeline {
  const plans = acceptedPlans(run);
  checkSavable(run, plans);
  const renames = renamesFor(plans);
  const wired = plans.flatMap((plan) =>
    plan.plan.steps.map((step) => {
      const renamed = renameStep(asItRan(run, plan, step), renames.get(plan)!);
      return {
        ...renamed,
        inputs: mapValues(renamed.inputs ?? {}, (source) => rewire(run, plan, source, renames)),
      };
    }),
  );

  const ports = portsFor(run, wired);
  const portOf = new Map([...ports].map(([port, { name }]) => [inputSource(name), inputSource(port)]));
  const steps = wired.map((step) => ({
    ...step,
    inputs: mapValues(step.inputs, (source) => portOf.get(source) ?? source),
  }));
  return { ports, steps, outputs: outputsOf(renames) };
}

function checkSavable(run: EndedRun, plans: readonly AcceptedPlan[]): void {
  const { status, errors, steps } = run.outcome;
  const again = 'Save a run that ended well.';
  const { target } = run.journal.start.request;
  if (target.kind === 'tree') {
    const name = target.name ? `the workflow "${target.name}"` : 'a workflow';
    throw cannotSave(
      `The run is of ${name}, whose code a pipeline cannot hold.`,
      'It can be run again as it is, with "heddle run <file>#<export>".',
    );
  }
  if (status === 'cancelled' || status === 'paused')
    throw cannotSave(`The run was ${status}.`, `Finish it with "heddle resume ${run.id}", then save it.`);
  if (!plans.every(({ plan }) => isFlat(plan))) {
    const hint = "Copy its steps into a pipeline's SKILL.md, which takes them as they are.";
    throw cannotSave('The plan has groups of steps or a policy for failures, which are not saved.', hint);
  }
  if (plans.length === 0) {
    const cause =
      errors[0]?.message ??
      (steps.length > 0 ? 'A model chose its tool calls one by one.' : 'None of its agents makes plans.');
    throw cannotSave(`The run has no accepted plan. ${cause}`, errors.length > 0 ? again : undefined);
  }
  const records = plans.flatMap(({ owner, plan }) =>
    plan.steps.flatMap(
      ({ id }) => recordOf(run, owner, id) ?? steps.filter(({ path }) => path.startsWith(`${owner}/`)),
    ),
  );
  const faulty = records.find((step) => step.status === 'failed') ?? records.find((step) => step.error);
  if (faulty) throw cannotSave(`The step ${faulty.path} did not finish: ${faulty.error?.message}`, again);
}

/** Ids change only where two plans use the same. */
function renamesFor(plans: readonly AcceptedPlan[]): Map<AcceptedPlan, Renames> {
  const ids = plans.flatMap(({ plan }) => plan.steps.map(({ id }) => id));
  const taken = new Set(ids);
  const renamesOf = ({ owner, plan }: AcceptedPlan): Renames =>
    new Map(
      plan.steps
        .filter(({ id }) => ids.indexOf(id) !== ids.lastIndexOf(id))
        .map(({ id }) => [id, claimName(`${nameOf(owner)}_${id}`, taken)]),
    );
  return new Map(plans.map((plan) => [plan, renamesOf(plan)]));
}

/** Every binding is stated, so that none depends on what a file is called. */
function asItRan(run: EndedRun, { owner, inputs }: AcceptedPlan, step: PlanStep): PlanStep {
  const ports = own(run.spec.skills, step.component)?.inputs ?? {};
  const params = finalParams(run, step, recordOf(run, owner, step.id));
  return { ...step, params, inputs: bindPorts(ports, step.inputs ?? {}, inputs) };
}

function rewire(
  run: EndedRun,
  plan: AcceptedPlan,
  text: string,
  renames: Map<AcceptedPlan, Renames>,
): string {
  const source = parseSource(text);
  if (!source || !('input' in source)) return text;
  const others = [...renames.keys()].filter((other) => other !== plan);
  const supply = supplyOf(run, plan, source.input, others);
  if ('input' in supply) return inputSource(supply.input);
  return renameSource(`${supply.step}.${supply.port}`, renames.get(supply.plan)!);
}

function portsFor({ outcome }: EndedRun, steps: readonly PlanStep[]): Pipeline['ports'] {
  const sources = new Set(steps.flatMap(({ inputs = {} }) => Object.values(inputs)));
  const used = outcome.inputs.filter(({ name }) => sources.has(inputSource(name)));
  const taken = new Set<string>();
  return new Map(used.map((input) => [used.length === 1 ? ONLY_INPUT : claimName(input.name, taken), input]));
}

function outputsOf(renames: ReadonlyMap<AcceptedPlan, Renames>): Pipeline['outputs'] {
  const taken = new Set(['result']);
  const outputs = [...renames].flatMap(([{ plan }, ids]) =>
    Object.entries(plan.outputs ?? {})
      .filter(([, source]) => !source.startsWith(inputSource('')))
      .map(([name, source]) => [claimName(name, taken), renameSource(source, ids)] as const),
  );
  return Object.fromEntries(outputs);
}
