import type { Catalogue, PipelineSkill, Port, Skill } from '../../core/contracts/skill.ts';
import type { WrittenStep } from '../../core/contracts/written-step.ts';
import type { ErrorDetail } from '../../core/errors/fabric-error.ts';
import { suggest } from '../../core/errors/suggest.ts';
import { allSteps, bodiesOf, isCall } from '../../core/plan/groups.ts';
import { planOf } from '../../core/plan/lower.ts';
import { areFlat, draftSteps, withoutNullFields } from '../../core/plan/shape.ts';
import { mapValues, own, valueAt, type JsonObject } from '../../core/values/json.ts';
import { explainStrayKey } from './fields.ts';

const UNKNOWN: Port = { type: 'any', required: true, constraints: {} };
const RESULT: Port = { ...UNKNOWN, type: 'json' };

export function readSteps(
  data: JsonObject,
): Pick<PipelineSkill, 'steps' | 'flow'> & { problems: ErrorDetail[] } {
  const { steps: flow, problems } = draftSteps(valueAt(withoutNullFields(data), ['steps']), 'person');
  return {
    steps: [...allSteps(flow)].map(({ step }) => step).filter(isCall),
    ...(!areFlat(flow) && { flow }),
    problems: problems.map((problem) => explainStrayKey(problem, data)),
  };
}

/** A binding that leads nowhere, or in a circle, is `any`: checking the pipeline reports it. */
export function withOutputTypes(skill: Skill, skills: Catalogue): Skill {
  if (skill.runtime !== 'pipeline') return skill;
  const { steps } = planOf(skill);
  return { ...skill, outputs: mapValues(skill.bindings, (source) => portAt(steps, source, skills, [skill])) };
}

function portAt(
  steps: readonly WrittenStep[],
  source: string,
  skills: Catalogue,
  trail: readonly Skill[],
): Port {
  const [id, port = ''] = source.split('.');
  if (port === 'result') return RESULT;
  const step = steps.find((candidate) => candidate.id === id);
  if (!step) return UNKNOWN;
  if ('parallel' in step) return portAt(step.parallel, own(step.outputs ?? {}, port) ?? '', skills, trail);
  if (!isCall(step)) {
    const ends = bodiesOf(step).map((body) =>
      portAt(body.steps, `${body.steps.at(-1)?.id}.${port}`, skills, trail),
    );
    return ends[0] && ends.every(({ type }) => type === ends[0]!.type) ? ends[0] : UNKNOWN;
  }
  const component = own(skills, step.component);
  if (!component || trail.includes(component)) return UNKNOWN;
  if (component.runtime !== 'pipeline') return own(component.outputs, port) ?? UNKNOWN;
  return portAt(planOf(component).steps, own(component.bindings, port) ?? '', skills, [...trail, component]);
}

export function* checkComponents(
  skill: Skill,
  known: ReadonlySet<string>,
  disabled: ReadonlySet<string>,
): Iterable<ErrorDetail> {
  if (skill.runtime !== 'pipeline') return;
  for (const { loc, step } of allSteps(planOf(skill).steps, ['steps'])) {
    if (!isCall(step) || known.has(step.component) || step.unread?.includes('component')) continue;
    const { component } = step;
    yield {
      loc: [...loc, 'component'],
      type: 'unknown_component',
      msg: `There is no component "${component}".`,
      hint: disabled.has(component) ? 'Its SKILL.md says "enabled: false".' : suggest(component, known),
    };
  }
}
