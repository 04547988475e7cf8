import type { Profile } from '../contracts/artifact.ts';
import type { PlanStep } from '../contracts/plan.ts';
import type { PipelineSkill, Skill } from '../contracts/skill.ts';
import type { CallStep, WrittenPlan, WrittenStep } from '../contracts/written-step.ts';
import { under, type ErrorDetail } from '../errors/fabric-error.ts';
import { nearNames, suggest } from '../errors/suggest.ts';
import { mapValues, own, valueAt, type Json, type JsonObject } from '../values/json.ts';
import type { Expected } from './binding.ts';
import { checkLinks, checkStepParams } from './check-params.ts';
import { checkGroup } from './check-group.ts';
import { checkPorts, expectSources } from './check-ports.ts';
import { KnownSteps, type Checked, type Checking, type Inspection } from './checking.ts';
import { dependenciesOf, readWithin } from './dependencies.ts';
import { allSteps, compensationOf, isCall } from './groups.ts';
import { planOf } from './lower.ts';
import { cycleIn, dependencyOrder } from './order.ts';
import { paramNameIn, takesParams } from './references.ts';
import { draftPlan, type Author } from './shape.ts';
import { RESERVED_IDS } from './tree-parts.ts';

/** Every problem that can be found in a plan before it runs, in the order of its steps. */
export async function checkPlan(raw: Json, checking: Checking, author: Author): Promise<ErrorDetail[]> {
  const draft = draftPlan(raw, author);
  const { problems } = await checkSteps(draft, checking);
  const position = ({ loc }: ErrorDetail): number =>
    typeof loc[1] === 'number' ? loc[1] : draft.steps.length;
  return [...draft.problems, ...problems].sort((a, b) => position(a) - position(b));
}

/** Checks a pipeline by itself, for any params and inputs. Problems are located in its frontmatter. */
export async function lintPipeline(
  skill: PipelineSkill,
  { spec, inspect }: Pick<Checking, 'spec' | 'inspect'>,
): Promise<ErrorDetail[]> {
  const params = mapValues(skill.params, (_, name) => `{{caller.result.${name}}}`);
  const checked = await checkSteps(planOf(skill), {
    spec,
    inspect,
    inputs: mapValues(skill.inputs, ({ type }) => ({ type })),
    question: '',
    isModelWritten: () => false,
    pipeline: { stack: [skill.name], skill, params },
  });
  return checked.problems;
}

async function checkSteps(plan: Omit<WrittenPlan, 'objective'>, checking: Checking): Promise<Checked> {
  const all = [...allSteps(plan.steps, ['steps'])];
  const earlier = (checking.earlier ?? []).map((id) => [id, undefined] as const);
  const known = new KnownSteps(earlier, new Set(all.map(({ step }) => step.id)));
  const problems = [...under(['steps'], await checkList(plan.steps, known, checking, false))];
  // Only groups give names of their own, so a flat plan may use any.
  for (const { loc, step } of plan.steps.every(isCall) ? [] : all) {
    if (![...RESERVED_IDS, 'do'].includes(step.id)) continue;
    const msg = `The id "${step.id}" is reserved in a plan with groups.`;
    problems.push({ loc: [...loc, 'id'], type: 'value_error', msg, hint: 'Choose another.' });
  }
  const bound = expectSources(plan.outputs ?? {}, known, checking);
  return { problems: [...problems, ...under(['outputs'], bound.problems)], outputs: bound.outputs };
}

/** Adds the steps to `known`. Unless they run in order, each may refer to any other. */
async function checkList(
  steps: readonly WrittenStep[],
  known: KnownSteps,
  checking: Checking,
  inOrder: boolean,
): Promise<ErrorDetail[]> {
  const problems: ErrorDetail[] = [];
  const taken = new Set(known.keys());
  const repeats = new Set<number>();
  for (const [index, { id }] of steps.entries()) {
    if (taken.has(id) && !id.startsWith('#')) repeats.add(index);
    taken.add(id);
    if (!inOrder && !known.has(id)) known.set(id, undefined);
    if (!repeats.has(index) || (RESERVED_IDS.includes(id) && inOrder)) continue;
    const msg = `Two steps have the id "${id}".`;
    problems.push({ loc: [index, 'id'], type: 'value_error', msg, hint: 'Give each its own.' });
  }
  const order = inOrder ? [...steps.keys()] : [...orderOf(steps, repeats, checking, problems), ...repeats];
  for (const index of order) {
    const step = steps[index]!;
    const checked = await checkStep(step, known, checking);
    known.set(step.id, repeats.has(index) ? undefined : checked.outputs);
    const undo = compensationOf(step);
    const undoing = undo ? (await checkStep(undo, known, checking)).problems : [];
    problems.push(...under([index], [...checked.problems, ...under(['compensate'], undoing)]));
  }
  return problems;
}

/** The steps' positions, each after those that it waits for. A cycle is added to `problems`. */
function orderOf(
  steps: readonly WrittenStep[],
  repeats: ReadonlySet<number>,
  { spec }: Checking,
  problems: ErrorDetail[],
): number[] {
  const maxChars = spec.limits.expression_chars;
  const nodes = steps.flatMap((step, index) => {
    const waits = [...dependenciesOf(step, maxChars), ...readWithin(step, maxChars)];
    return repeats.has(index) ? [] : [{ id: step.id, depends_on: waits, index }];
  });
  const { ordered, blocked } = dependencyOrder(nodes);
  const cycle = cycleIn(blocked);
  const start = blocked.find(({ id }) => id === cycle[0]);
  const msg = `The steps wait for each other in a cycle: ${cycle.join(' → ')}.`;
  if (start) problems.push({ loc: [start.index], type: 'value_error', msg });
  return [...ordered, ...blocked].map(({ index }) => index);
}

async function checkStep(step: WrittenStep, known: KnownSteps, checking: Checking): Promise<Checked> {
  const links = [...checkLinks(step, known, checking)];
  if (!isCall(step)) {
    const checked = await checkGroup(step, { known, checking, checkList });
    return { problems: [...links, ...checked.problems], outputs: checked.outputs };
  }
  const { skills } = checking.spec;
  const isOffered = checking.offered?.includes(step.component) ?? true;
  const skill = isOffered ? own(skills, step.component) : undefined;
  if (skill) {
    const checked = await checkCall(step, skill, known, checking);
    return { ...checked, problems: [...checked.problems, ...links] };
  }

  const problems = [...checkPorts(step, undefined, known, checking).problems, ...links];
  if (step.unread?.includes('component')) return { problems, outputs: undefined };
  const names = checking.offered ?? Object.keys(skills);
  const msg = `There is no component "${step.component}".`;
  problems.unshift({
    loc: ['component'],
    type: 'unknown_component',
    msg,
    hint: suggest(step.component, names),
  });

  // A misspelt column is wrong whichever component was meant, so it need not wait for another round.
  const meant = own(skills, nearNames(step.component, names)[0] ?? '');
  const guessed = meant ? (await checkCall(step, meant, known, checking)).problems : [];
  return {
    problems: [...problems, ...guessed.filter(({ type }) => type === 'column_not_found')],
    outputs: undefined,
  };
}

async function checkCall(
  step: CallStep,
  skill: Skill,
  known: KnownSteps,
  checking: Checking,
): Promise<Checked> {
  const ports = step.unread?.includes('inputs')
    ? { problems: [], inputs: {} }
    : checkPorts(step, skill, known, checking);
  const { params, ...stated } = checkStepParams(step, skill, checking);
  const problems = [...(step.unread?.includes('params') ? [] : stated.problems), ...ports.problems];

  const absent = Object.keys(skill.params).filter(
    (name) =>
      !Object.hasOwn(params, name) &&
      (skill.params[name]!.required === true || valueAt(step.params, [name]) != null),
  );
  const inspection: Inspection = {
    skill,
    params,
    complete: stated.problems.length === 0 || absent.length === 0,
    inputs: mapValues(ports.inputs, ({ profile }) => profile),
    modelWritten: checking.isModelWritten(step),
  };
  const inspected = await checking.inspect(inspection);
  const found = inspected.problems;
  let profiles: Record<string, Profile | undefined> = inspected.outputs;
  if (skill.runtime === 'pipeline' && inspection.complete && ports.problems.length + found.length === 0) {
    const nested = await checkNested(skill, params, ports.inputs, step, checking);
    found.push(...nested.problems);
    profiles = mapValues(nested.outputs ?? {}, ({ profile }) => profile);
  }

  const followsOn = ({ loc }: ErrorDetail): boolean =>
    !inspection.complete && loc[0] === 'params' && absent.includes(String(loc[1]));
  return {
    problems: [...problems, ...found.filter((problem) => !followsOn(problem))],
    outputs: mapValues(skill.outputs, ({ type }, name) => ({ type, profile: own(profiles, name) })),
  };
}

async function checkNested(
  skill: PipelineSkill,
  params: JsonObject,
  inputs: Record<string, Expected>,
  caller: PlanStep,
  checking: Checking,
): Promise<Checked> {
  const stack = [...(checking.pipeline?.stack ?? []), skill.name];
  const limit = checking.spec.limits.pipeline_nesting;
  const isCycle = stack.indexOf(skill.name) < stack.length - 1;
  if (isCycle || stack.length > limit) {
    const problem = isCycle
      ? { type: 'cycle', msg: `A pipeline runs itself: ${stack.join(' → ')}.` }
      : { type: 'too_deep', msg: `Pipelines nest more than ${limit} deep (limits.pipeline_nesting).` };
    return { problems: [{ loc: ['component'], ...problem }], outputs: undefined };
  }
  const { problems, outputs } = await checkSteps(planOf(skill), {
    spec: checking.spec,
    inspect: checking.inspect,
    question: checking.question,
    inputs,
    isModelWritten: (step) => checking.isModelWritten(caller) && takesParams(step.params ?? {}),
    pipeline: { stack, skill, params },
  });
  const distinct = new Map(
    problems.map((problem) => relocate(problem, skill)).map((p) => [JSON.stringify(p), p]),
  );
  return { problems: [...distinct.values()], outputs };
}

/** A problem with a value that the caller passed belongs at the caller's param, where it can be fixed. */
function relocate(problem: ErrorDetail, skill: PipelineSkill): ErrorDetail {
  const [section, index, ...inside] = problem.loc;
  const { steps } = planOf(skill);
  const step = section === 'steps' ? steps[Number(index)] : undefined;
  if (!step) return { ...problem, loc: ['pipeline', ...problem.loc] };
  for (let depth = 1; depth <= inside.length; depth++) {
    const name = paramNameIn(valueAt(step as unknown as Json, inside.slice(0, depth)));
    if (name && own(skill.params, name)) return { ...problem, loc: ['params', name, ...inside.slice(depth)] };
  }
  return { ...problem, loc: ['pipeline', step.id, ...inside] };
}
