import { checkParams, formattedValues, withDefaults } from '../contracts/params.ts';
import type { PlanStep } from '../contracts/plan.ts';
import type { Skill } from '../contracts/skill.ts';
import type { WrittenStep } from '../contracts/written-step.ts';
import { FabricError, under, type ErrorDetail } from '../errors/fabric-error.ts';
import { suggest } from '../errors/suggest.ts';
import { checkCondition } from '../expressions/condition.ts';
import { namesIn } from '../expressions/tree.ts';
import { leaves, own, valueAt, type Json, type JsonObject, type Key } from '../values/json.ts';
import { formatKeyPath } from '../values/key-path.ts';
import { unknownStep } from './check-ports.ts';
import type { Checking, KnownSteps } from './checking.ts';
import { checkConstants } from './constants.ts';
import { paramNameIn, referenceIn, referencesIn, substitute } from './references.ts';
import { paramIn, parseWhen } from './when.ts';

const USE_VALUES = 'Give it a name, as in "values": {"total": "{{step.result.value}}"}, and use that name.';

/** Checks a step's params, and returns the sound ones with defaults. Problems are located from the step. */
export function checkStepParams(
  step: PlanStep,
  skill: Skill,
  checking: Checking,
): { problems: ErrorDetail[]; params: JsonObject } {
  const written = step.params ?? {};
  const given = substitute(written, (text) => {
    const name = paramNameIn(text);
    return name && checking.pipeline ? (own(checking.pipeline.params, name) ?? null) : undefined;
  });
  const params = withDefaults(skill.params, given);
  const misused = [...checkPipelineParams(written, checking), ...checkFormats(skill, written, checking)];
  const refused = new Set(misused.map(({ loc }) => loc[0]));
  const invalid = checkParams(skill.params, params).filter(
    ({ loc, type }) =>
      !refused.has(loc[0]) && (type === 'extra_forbidden' || !referenceIn(valueAt(params, loc))),
  );
  for (const { loc } of invalid) refused.add(loc[0]);

  const sound = Object.fromEntries(Object.entries(params).filter(([name]) => !refused.has(name)));
  const problems = [...under(['params'], [...misused, ...invalid])];
  if (checking.isModelWritten(step)) problems.push(...checkConstants(skill, sound, checking.question));
  return { problems, params: sound };
}

function* checkPipelineParams(written: Json, checking: Checking): Iterable<ErrorDetail> {
  for (const [loc, value] of leaves(written)) {
    const name = paramNameIn(value);
    if (name !== undefined) yield* under(loc, checkParamName(name, checking));
  }
}

function* checkParamName(name: string, { pipeline }: Checking): Iterable<ErrorDetail> {
  if (!pipeline) {
    const msg = '"$params" can be used only in a pipeline.';
    yield { loc: [], type: 'param_ref_not_allowed', msg, hint: 'Write the value itself.' };
  } else if (!own(pipeline.skill.params, name)) {
    const hint = suggest(name, Object.keys(pipeline.skill.params));
    yield { loc: [], type: 'unknown_reference', msg: `The pipeline has no param "${name}".`, hint };
  }
}

/** Checks the references and `$params` in a value that is no component's param. */
export function checkValue(value: Json, steps: KnownSteps, checking: Checking): ErrorDetail[] {
  return [...checkPipelineParams(value, checking), ...checkReferences(value, steps)];
}

function* checkReferences(value: Json, steps: KnownSteps): Iterable<ErrorDetail> {
  for (const { loc, keys } of referencesIn(value)) yield* under(loc, checkReference(keys, steps));
}

function* checkFormats(skill: Skill, written: JsonObject, { spec }: Checking): Iterable<ErrorDetail> {
  const limit = spec.limits.expression_chars;
  for (const { loc, format, value } of formattedValues(skill.params, written)) {
    if (format === 'reference' && !referenceIn(value) && !paramNameIn(value)) {
      const msg = `Expected a reference such as "{{step.result.value}}", but got ${JSON.stringify(value)}.`;
      yield { loc, type: 'ungrounded_constant', msg, hint: 'Write a constant in the expression itself.' };
    }
    if (format !== 'expression' || typeof value !== 'string') continue;
    if (value.length > limit) {
      const msg = `The expression has more than ${limit} characters.`;
      yield {
        loc,
        type: 'limit_exceeded',
        msg,
        hint: 'Split it, or raise limits.expression_chars in fabric.md.',
      };
    } else if (value.replace(/"(?:[^"\\]|\\.)*"|'[^']*'/g, '').includes('{{')) {
      yield { loc, type: 'value_error', msg: 'An expression cannot hold a {{reference}}.', hint: USE_VALUES };
    }
  }
}

/** Checks what a step says of other steps: `depends_on`, references in params, and `when`. */
export function* checkLinks(step: WrittenStep, steps: KnownSteps, checking: Checking): Iterable<ErrorDetail> {
  for (const [index, id] of (step.depends_on ?? []).entries()) {
    if (!steps.has(id))
      yield { ...unknownStep(id, steps), loc: ['depends_on', index], type: 'unknown_dependency' };
  }
  if ('params' in step) yield* under(['params'], checkReferences(step.params ?? {}, steps));
  if (step.when !== undefined) yield* under(['when'], checkWhen(step.when, steps, checking));
}

function* checkReference(keys: readonly Key[], steps: KnownSteps): Iterable<ErrorDetail> {
  const [id = '', part, ...rest] = keys;
  if (!steps.has(String(id))) yield { loc: [], ...unknownStep(String(id), steps) };
  else if (part !== 'result') {
    const meant = formatKeyPath([id, 'result', ...(part === undefined ? [] : [part]), ...rest]);
    const msg = `${formatKeyPath(keys)} is not in a step's result.`;
    yield { loc: [], type: 'unknown_reference', msg, hint: `Did you mean ${meant}?` };
  }
}

export function checkWhen(when: string, steps: KnownSteps, checking: Checking): ErrorDetail[] {
  try {
    const condition = parseWhen(when, checking.spec.limits.expression_chars);
    return [
      ...checkCondition(condition),
      ...namesIn(condition).flatMap((keys) => {
        const param = paramIn(keys);
        return [...(param ? checkParamName(param, checking) : checkReference(keys, steps))];
      }),
    ];
  } catch (error) {
    if (FabricError.is(error)) return error.details;
    throw error;
  }
}
