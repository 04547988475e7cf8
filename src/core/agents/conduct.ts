import { MAX_ID_LENGTH, type Plan } from '../contracts/plan.ts';
import type { InputRecord, RunOutcome, RunTarget } from '../contracts/run.ts';
import { FabricError, type ErrorReport } from '../errors/fabric-error.ts';
import { withoutNullFields } from '../plan/shape.ts';
import { Frame } from '../runtime/frame.ts';
import type { Value, Values } from '../runtime/outcome.ts';
import { allOf, perform, type Place, type Run } from '../runtime/place.ts';
import { mapValues, type Json } from '../values/json.ts';
import { answerByRules } from './answers/by-rules.ts';
import { agentFailure, defaultKeys } from './kinds/assignment.ts';
import {
  checkOnce,
  errorsIn,
  fromOnlyStep,
  runPlan,
  statusOf,
  type CheckOptions,
  type Executed,
} from './kinds/run-plan.ts';
import { runAgent } from './run-agent.ts';
import { runTree } from './run-tree.ts';
import { summarizeRun, type Ending } from './summary.ts';

/** The name that the first table also goes by. */
const FIRST_TABLE = 'data';

/** One whole run. It depends on nothing but the spec, the request and what the port answers. */
export async function conduct(run: Run): Promise<RunOutcome> {
  const place: Place = { run, frame: new Frame(), interrupts: { stops: [] } };
  const records: InputRecord[] = [];
  let ending: Ending;
  try {
    const { inputs, errors } = await loadInputs(place, records);
    ending = errors.length > 0 ? agentFailure(...errors) : await runTarget(place, run.request.target, inputs);
  } catch (error) {
    if (!FabricError.is(error) || (error.category !== 'cancelled' && error.category !== 'paused'))
      throw error;
    const errors = error.category === 'paused' ? [] : [error.toJSON()];
    ending = { ...agentFailure(...errors), status: error.category };
  }
  return summarizeRun(place, records, ending);
}

async function loadInputs(
  place: Place,
  records: InputRecord[],
): Promise<{ inputs: Values; errors: ErrorReport[] }> {
  const { run, frame } = place;
  const loads = run.request.inputs.map((input) => {
    run.emit({ type: 'input_started', name: input.name, file: input.file });
    return perform(place, 'load', input, `load(${input.name})`);
  });
  const inputs = new Map<string, Value>();
  const errors: ErrorReport[] = [];
  for (const [index, loaded] of (await allOf(loads)).entries()) {
    if ('error' in loaded) {
      errors.push(loaded.error);
      continue;
    }
    const { name, file, hash } = run.request.inputs[index]!;
    const { handle, settings, notes, warnings } = loaded.value;
    const { rows, columns } = handle.profile;
    const size = columns && { rows: rows ?? 0, columns: columns.length };
    records.push({ name, file, hash, type: handle.type, ...size, settings, notes });
    frame.warnings.push(...warnings.map((warning) => `${file ?? name}: ${warning}`));
    inputs.set(name, { handle, from: { input: name } });
  }
  const table = [...inputs.values()].find(({ handle }) => handle.profile.columns);
  if (table && !inputs.has(FIRST_TABLE)) inputs.set(FIRST_TABLE, table);
  return { inputs: Object.fromEntries(inputs), errors };
}

function runTarget(place: Place, target: RunTarget, inputs: Values): Promise<Ending> {
  const { spec, request } = place.run;
  switch (target.kind) {
    case 'agent': {
      const agent = spec.agents[target.name]!;
      const at = { ...place, frame: place.frame.child(agent.name) };
      // Asked directly, even an `llm` agent is meant to read the files that came with the question.
      const keys =
        agent.kind === 'llm' && agent.inputs.length === 0 ? Object.keys(inputs) : defaultKeys(agent, inputs);
      return runAgent({ agent, instruction: request.question, board: inputs, depth: 0, place: at }, keys);
    }
    case 'skill': {
      const skill = spec.skills[target.name]!;
      const id = skill.name.slice(0, MAX_ID_LENGTH);
      const outputs = mapValues(skill.outputs, (_, port) => `${id}.${port}`);
      const plan = {
        objective: request.question,
        steps: [{ id, component: skill.name, params: target.params }],
        outputs,
      };
      return runWrittenPlan(place, plan, inputs, { relocate: fromOnlyStep });
    }
    case 'plan':
      return runWrittenPlan(place, withoutNullFields(target.plan), inputs, {
        modelWritten: target.model_written ?? false,
      });
    case 'tree':
      return runTree(place, target, inputs);
  }
}

async function runWrittenPlan(
  place: Place,
  raw: Json,
  inputs: Values,
  options: CheckOptions,
): Promise<Ending> {
  const refusal = await checkOnce(place, raw, inputs, options);
  if (refusal) return agentFailure(refusal);
  const { modelWritten = false } = options;
  const plan = raw as unknown as Plan;
  const objective = place.run.request.question || plan.objective;
  const policy = { objective, repair: false, onFailure: 'continue' } as const;
  return endingOf(place, await runPlan(place, plan, { inputs, modelWritten, policy }));
}

async function endingOf(place: Place, { parts, outputs }: Executed): Promise<Ending> {
  return {
    status: statusOf(parts),
    answer: await answerByRules(place, parts, outputs),
    outputs,
    errors: errorsIn(parts),
  };
}
