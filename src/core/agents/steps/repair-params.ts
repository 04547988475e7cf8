import type { StepNode } from '../../contracts/plan-tree.ts';
import type { Skill } from '../../contracts/skill.ts';
import { describeError, type ErrorReport } from '../../errors/fabric-error.ts';
import { inputSources } from '../../plan/references.ts';
import type { Call } from '../../runtime/executor.ts';
import { refsOf } from '../../runtime/outcome.ts';
import { perform, userWords } from '../../runtime/place.ts';
import { stateOf } from '../../runtime/scope.ts';
import { isObject, own, type JsonObject } from '../../values/json.ts';
import { converse } from '../converse.ts';
import { describeSkill } from '../prompts/catalogue.ts';
import { describeInputs } from '../prompts/inputs.ts';
import { roomFor, section, sections } from '../prompts/layout.ts';
import { readJsonReply } from '../reply-json.ts';

const TASK =
  'A step of an analysis failed. Reply with one JSON object, {"params": {…}}, holding all of its corrected params. ' +
  'Change as little as you can, and keep to what was asked. If no params can fix it, reply {"cannot": "<why>"}.';

/** A model's one fix of a failed step's params, checked like a plan; undefined if it has none. */
export async function repairParams(
  node: StepNode,
  skill: Skill,
  failure: { params: JsonObject; error: ErrorReport; objective: string },
  { inputs, place, resolver }: Call,
): Promise<JsonObject | undefined> {
  const { run } = place;
  const room = roomFor(place, 'repair', {}, 'inputs');
  const repaired = await converse<JsonObject | undefined>(place, {
    purpose: 'repair',
    tuning: { max_retries: 1 },
    system: sections(TASK, describeSkill(skill), section('Common mistakes', skill.guidance.repair)),
    prompt: sections(
      section('Objective', failure.objective),
      section('Inputs', await describeInputs(place, inputs, failure.objective, room)),
      section('Params', JSON.stringify(failure.params)),
      section('Error', describeError(failure.error)),
    ),
    json: { name: 'repair' },
    judge: async (reply) => {
      const read = readJsonReply(reply, run.spec.limits.json_depth);
      if ('problems' in read) return read;
      if ('cannot' in read.value) return { value: undefined };
      const { params: wrapped } = read.value;
      const params = isObject(wrapped) && !own(skill.params, 'params') ? wrapped : read.value;
      const step = {
        id: node.id,
        component: skill.name,
        params,
        inputs: inputSources(inputs),
      };
      const checked = await perform(place, 'check', {
        plan: { objective: '', steps: [step] },
        inputs: refsOf(inputs),
        model_written: true,
        question: userWords(run).join('\n'),
        earlier: stateOf(resolver.scope).names(),
      });
      if ('error' in checked) return checked;
      return checked.value.length > 0 ? { problems: checked.value } : { value: params };
    },
  });
  return 'value' in repaired ? repaired.value : undefined;
}
