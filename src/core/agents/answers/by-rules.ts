import type { Answer, Evidence, Source } from '../../contracts/answer.ts';
import type { Skill } from '../../contracts/skill.ts';
import { describeDetail } from '../../errors/fabric-error.ts';
import { groundAnswer } from '../../grounding/ground.ts';
import { listResult } from '../../grounding/template.ts';
import {
  isFinished,
  refsOf,
  type Finished,
  type NodeOutcome,
  type Parts,
  type Values,
} from '../../runtime/outcome.ts';
import { perform, type Place } from '../../runtime/place.ts';
import { own, valueAt } from '../../values/json.ts';
import { joinAnswers, NO_ANSWER, quoteAnswer } from './compose.ts';
import { namesAround, resultSteps, sourceOf, sourcesOf, valuesIn } from './evidence.ts';

/** The answer with no model: what each of the plan's result steps says of itself. */
export async function answerByRules(place: Place, parts: Parts, named?: Values): Promise<Answer> {
  const results = resultSteps(parts, named);
  const answers: Answer[] = [];
  for (const [id, part] of parts) if (results.has(id)) answers.push(await answerOfStep(place, id, part));
  return joinAnswers(answers);
}

export async function answerOfStep(place: Place, id: string, step: NodeOutcome): Promise<Answer> {
  const skill = own(place.run.spec.skills, step.component ?? '');
  if (step.parts && !(isFinished(step) && skill?.answer)) {
    return answerByRules(place, step.parts, isFinished(step) ? step.outputs : {});
  }
  if (!isFinished(step)) return NO_ANSWER;
  const said = valueAt(step.result, ['text']);
  if (skill?.runtime === 'prompt' && !skill.answer && typeof said === 'string')
    return quoteAnswer(said, step.path);

  const source = await sourceOf(place, step, true);
  const inner = step.parts ? await sourcesOf(place, step.parts, step.outputs) : {};
  const evidence: Evidence = {
    ...namesAround(place, valuesIn(new Map([[id, step]]))),
    sources: { [id]: source, ...inner },
    quotable: [],
  };
  const template = skill && (await templateFor(place, skill, id, step, source));
  if (template) {
    const { answer, problems } = groundAnswer(template, evidence, skill.answer ? 'prose' : 'code');
    if (problems.length === 0) return answer;
    const why = describeDetail(problems[0]!);
    place.frame.warnings.push(
      `The answer template of "${skill.name}" was refused, so its result is listed: ${why}`,
    );
  }
  return groundAnswer(listResult(id, source), { ...evidence, sources: { [id]: source } }, 'code').answer;
}

async function templateFor(
  place: Place,
  skill: Skill,
  id: string,
  step: Finished,
  source: Source,
): Promise<string | null> {
  if (skill.answer)
    return localize(skill.answer, skill.name, id, ['result', 'params', ...Object.keys(source.views)]);
  if (skill.runtime !== 'code') return null;
  const { params, result } = step;
  const request = {
    component: skill.name,
    id,
    params,
    result,
    inputs: refsOf(step.inputs),
    outputs: refsOf(step.outputs),
  };
  const phrased = await perform({ ...place, interrupts: { stops: [] } }, 'phrase', request);
  if ('value' in phrased) return phrased.value;
  place.frame.warnings.push(`"${skill.name}" could not word its answer: ${phrased.error.message}`);
  return null;
}

/** An `## Answer` section cannot know its step's id, so it writes `{{result.x}}` or `{{<skill>.result.x}}`. */
function localize(template: string, skill: string, id: string, parts: readonly string[]): string {
  return template.replace(/\{\{\s*(\w+)/g, (whole, first: string) => {
    if (parts.includes(first)) return `{{${id}.${first}`;
    return first === skill ? `{{${id}` : whole;
  });
}
