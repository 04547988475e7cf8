import type { StepRecord, StepStatus } from '../contracts/run.ts';
import type { Catalogue, Skill } from '../contracts/skill.ts';
import { count } from '../grounding/count.ts';
import { formatValue, shorten } from '../grounding/formats.ts';
import { patternOf, repeatsOf } from '../runtime/paths.ts';
import { droppedRows, rowCounts } from '../runtime/step-facts.ts';
import { groupBy } from '../values/group-by.ts';
import { firstDifference, isList, isObject, own, type Json, type JsonObject } from '../values/json.ts';

const MAX_PARAM_CHARS = 400;
/** Retries and calls of one tool are told one by one up to this many. Iterations never are. */
const MAX_REPEATS_LISTED = 3;
const MAX_PLAIN_LINES = 30;
const MAX_LINES = 50;

const SUBJECTS = { model: "a model's reply", value: "the program's own code", ask: "a person's answer" };

const ENDINGS: [StepStatus, string][] = [
  ['failed', 'failed'],
  ['skipped', 'skipped'],
  ['repaired', 'repaired by a model'],
  ['rolled_back', 'rolled back'],
];

/** The steps that share a line, and what it calls them. */
export interface StepGroup {
  label: string;
  steps: StepRecord[];
}

/** A group goes by its id unless another has the same. */
export function groupSteps(steps: readonly StepRecord[]): StepGroup[] {
  const together = new Map(
    repeatsOf(steps)
      .filter((same) => same.length > MAX_REPEATS_LISTED || same[0]!.path.includes('['))
      .flatMap((same) => same.map((step) => [step, same] as const)),
  );
  const groups = [...new Set(steps.map((step) => together.get(step) ?? [step]))];
  const byId = groupBy(groups, ([first]) => first!.id);
  return groups.map((same) => {
    const { id, path } = same[0]!;
    const place = same.length > 1 ? patternOf(path) : path;
    return { label: byId.get(id)!.length === 1 ? id : place, steps: same };
  });
}

/** A line for each group. A long list keeps its start, and then only the lines that hold a caveat. */
export function describeSteps(skills: Catalogue, groups: readonly StepGroup[]): string[] {
  const lines: string[] = [];
  let unlisted = 0;
  for (const { label, steps } of groups) {
    if (lines.length >= (steps.some(hasCaveat) ? MAX_LINES : MAX_PLAIN_LINES)) {
      unlisted += steps.length;
      continue;
    }
    const text = steps.length > 1 ? describeRepeats(skills, steps) : describeStep(skills, steps[0]!);
    const { kind, component } = steps[0]!;
    lines.push(label === component && !kind ? text : `${label}: ${text}`);
  }
  return unlisted > 0 ? [...lines, `The trace has ${count(unlisted, 'more step')}.`] : lines;
}

/** A tool may share its name with a skill, and is not that skill. */
export function skillOf(skills: Catalogue, { kind, component }: StepRecord): Skill | undefined {
  return kind ? undefined : own(skills, component);
}

/** What does a step's work: a skill's name, `the tool lookup`, `a model's reply`. */
export function subjectOf({ kind, component }: Pick<StepRecord, 'kind' | 'component'>): string {
  if (!kind) return component;
  return kind === 'tool' ? `the tool ${component}` : SUBJECTS[kind];
}

function hasCaveat(step: StepRecord): boolean {
  return step.status !== 'ok' || droppedRows(step) > 0;
}

function describeStep(skills: Catalogue, step: StepRecord): string {
  const call = describeCall(skills, step, step.params);
  if (step.status === 'failed') return `${call} failed.`;
  if (step.status === 'skipped')
    return `${call} was skipped. ${step.error?.message ?? 'A condition did not hold.'}`;

  const [rowsIn, rowsOut] = [rowCounts(step.inputs), rowCounts(step.outputs)];
  const dropped = droppedRows(step);
  return sentence(
    call,
    rowsIn.length > 0 && `${rowsIn.map((rows) => count(rows, 'row')).join(' and ')} in`,
    rowsOut.length > 0 && `${rowsOut.map((rows) => formatValue(rows)).join(' and ')} out`,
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
