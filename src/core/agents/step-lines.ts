import type { StepRecord, StepStatus } from '../contracts/run.ts';
import type { Catalogue, Skill } from '../contracts/skill.ts';
import { count } from '../grounding/count.ts';
import { formatValue, shorten } from '../grounding/formats.ts';
import { patternOf, plainName, plainPath, repeatsOf } from '../runtime/paths.ts';
import { droppedRows, rowCounts } from '../runtime/step-facts.ts';
import { groupBy } from '../values/group-by.ts';
import { firstDifference, isList, isObject, own, type Json, type JsonObject } from '../values/json.ts';
import { listSome } from '../values/list-some.ts';

const MAX_PARAM_CHARS = 400;
/** Retries and calls of one tool are told one by one up to this many. Iterations never are. */
const MAX_REPEATS_LISTED = 3;
const MAX_PLAIN_LINES = 30;
const MAX_LINES = 50;
const MAX_CLOSURES_LISTED = 12;

const SUBJECTS = { model: "a model's reply", value: "the workflow's own code", ask: "a person's answer" };

const ENDINGS: [StepStatus, string][] = [
  ['failed', 'failed'],
  ['skipped', 'skipped'],
  ['repaired', 'repaired by a model'],
  ['rolled_back', 'rolled back'],
];

type Work = Pick<StepRecord, 'kind' | 'component' | 'params'>;

/** The steps that share a line, and what it calls them. */
export interface StepGroup<Step = StepRecord> {
  label: string;
  steps: Step[];
}

/** A group goes by its name unless another has the same. */
export function groupSteps<Step extends { path: string }>(steps: readonly Step[]): StepGroup<Step>[] {
  const together = new Map(
    repeatsOf(steps)
      .filter((same) => same.length > MAX_REPEATS_LISTED || same[0]!.path.includes('['))
      .flatMap((same) => same.map((step) => [step, same] as const)),
  );
  const groups = [...new Set(steps.map((step) => together.get(step) ?? [step]))];
  const places = groups.map((same) => (same.length > 1 ? patternOf(same[0]!.path) : same[0]!.path));
  const byName = groupBy(places, plainName);
  return places.map((place, index) => {
    const name = plainName(place);
    return { label: byName.get(name)!.length === 1 ? name : plainPath(place), steps: groups[index]! };
  });
}

/** Plain values share one line. A long list keeps its start, and then only the lines that hold a caveat. */
export function describeSteps(skills: Catalogue, groups: readonly StepGroup[], listsValues = true): string[] {
  const lines: string[] = [];
  let unlisted = 0;
  const closures: string[] = [];
  for (const { label, steps } of groups) {
    if (steps.every(({ kind, status }) => kind === 'value' && status === 'ok')) {
      closures.push(steps.length > 1 ? `${label} (${count(steps.length, 'time')})` : label);
      continue;
    }
    if (lines.length >= (steps.some(hasCaveat) ? MAX_LINES : MAX_PLAIN_LINES)) {
      unlisted += steps.length;
      continue;
    }
    const text = steps.length > 1 ? describeRepeats(skills, steps) : describeStep(skills, steps[0]!);
    const { kind, component } = steps[0]!;
    lines.push(label === component && !kind ? text : `${label}: ${text}`);
  }
  if (listsValues && closures.length > 0)
    lines.push(`Values worked out on the way: ${listSome(closures, MAX_CLOSURES_LISTED)}.`);
  return unlisted > 0 ? [...lines, `The trace has ${count(unlisted, 'more step')}.`] : lines;
}

/** A tool may share its name with a skill, and is not that skill. */
export function skillOf(skills: Catalogue, { kind, component }: StepRecord): Skill | undefined {
  return kind ? undefined : own(skills, component);
}

/** Whether a step is only the record of something from memory, made so that a claim can lead to it. */
export function isRecalled({ kind, component, params }: Work): boolean {
  return (
    kind === 'tool' && ['passage', 'facts'].includes(component) && Object.keys(params).join() === 'store'
  );
}

/** What does a step's work: a skill's name, `the tool lookup`, `a model's reply`. */
export function subjectOf(step: Work): string {
  const { kind, component } = step;
  if (isRecalled(step)) return component === 'passage' ? 'a retrieved passage' : 'remembered facts';
  if (!kind) return component;
  return kind === 'tool' ? `the tool ${component}` : SUBJECTS[kind];
}

function hasCaveat(step: StepRecord): boolean {
  return step.status !== 'ok' || droppedRows(step) > 0;
}

/** A check that blocks has done its work, although its step fails. */
function isBlock({ kind, error }: StepRecord): boolean {
  return kind === 'value' && Boolean(error?.details.some(({ type }) => type === 'validator_blocked'));
}

function describeStep(skills: Catalogue, step: StepRecord): string {
  const call = describeCall(skills, step, step.params);
  if (step.status === 'failed') return isBlock(step) ? 'a check blocked the text.' : `${call} failed.`;
  if (step.status === 'skipped') {
    // A reply or an answer that was never asked for is not what was skipped.
    const what = step.kind && step.kind !== 'tool' ? 'this step' : call;
    return `${what} was skipped. ${step.error?.message ?? 'A condition did not hold.'}`;
  }

  const [rowsIn, rowsOut] = [rowCounts(step.inputs), rowCounts(step.outputs)];
  const out = rowsOut.map((rows) => (rowsIn.length > 0 ? formatValue(rows) : count(rows, 'row')));
  const dropped = droppedRows(step);
  return sentence(
    call,
    rowsIn.length > 0 && `${rowsIn.map((rows) => count(rows, 'row')).join(' and ')} in`,
    out.length > 0 && `${out.join(' and ')} out`,
    dropped > 0 && `${formatValue(dropped)} dropped for missing values`,
    step.status === 'repaired' && 'params repaired by a model',
    step.status === 'rolled_back' && 'later rolled back',
  );
}

/** Only the params that were the same every time are shown. */
function describeRepeats(skills: Catalogue, steps: readonly StepRecord[]): string {
  const done = steps.filter(({ basis }) => basis);
  const first = done[0] ?? steps[0]!;
  const shared = Object.entries(first.params).filter(([name, value]) =>
    done.every(({ params }) => !firstDifference(own(params, name), value)),
  );
  const byStatus = groupBy(steps, ({ status }) => status);
  const dropped = steps.reduce((sum, step) => sum + droppedRows(step), 0);
  return sentence(
    describeCall(skills, first, Object.fromEntries(shared)),
    count(steps.length, 'time'),
    ...ENDINGS.map(
      ([status, words]) => byStatus.has(status) && `${formatValue(byStatus.get(status)!.length)} ${words}`,
    ),
    dropped > 0 && `${count(dropped, 'row')} in all dropped for missing values`,
  );
}

function describeCall(skills: Catalogue, step: StepRecord, given: JsonObject): string {
  const declared = skillOf(skills, step)?.params ?? {};
  const params = Object.entries(given)
    .filter(([name, value]) => value !== null && firstDifference(value, own(declared, name)?.default))
    .map(([name, value]) => `${name}: ${show(value)}`)
    .join('; ');
  return params ? `${subjectOf(step)} (${shorten(params, MAX_PARAM_CHARS)})` : subjectOf(step);
}

function sentence(...parts: (string | false)[]): string {
  return `${parts.filter(Boolean).join(', ')}.`;
}

function show(value: Json, isNested = false): string {
  const enclose = (text: string): string => (isNested ? `[${text}]` : text);
  if (isList(value)) return enclose(value.map((item) => show(item, true)).join(', '));
  if (!isObject(value)) return String(value);
  return enclose(
    Object.entries(value)
      .map(([key, item]) => `${key} = ${show(item, true)}`)
      .join(', '),
  );
}
