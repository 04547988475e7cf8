import { isRecalled } from '../../core/agents/step-lines.ts';
import type { InputRecord, StepRecord } from '../../core/contracts/run.ts';
import { count } from '../../core/grounding/count.ts';
import { ancestorsOf, patternOf, plainName } from '../../core/runtime/paths.ts';
import { droppedRows, warningsOf } from '../../core/runtime/step-facts.ts';
import { groupBy } from '../../core/values/group-by.ts';
import { firstDifference, leaves, own } from '../../core/values/json.ts';
import { effectsOf, loadOf } from '../record/effects.ts';
import type { EndedRun } from '../record/ended.ts';
import { parentOf } from '../record/paths.ts';
import { lineageIn } from './lineage.ts';

/** A choice that a number rests on, and that the data did not make. */
export interface Assumption {
  kind: 'question' | 'reading' | 'constant' | 'repair' | 'default' | 'missing' | 'warning';
  /** The input's name, or the path of the agent or step. */
  at: string;
  text: string;
}

export function assumptionsOf(
  run: EndedRun,
  steps: readonly StepRecord[],
  inputs: readonly InputRecord[],
): Assumption[] {
  const around = new Set(steps.flatMap(({ path }) => ancestorsOf(path)));
  const isAbove = ({ path }: { path: string }): boolean => around.has(path);
  // A model's constants are recorded on the step that called a pipeline, not on those inside it.
  const callers = [...around].reverse().flatMap((path) => lineageIn(run).stepAt(path) ?? []);
  const understood = run.outcome.agents.filter(isAbove).flatMap(({ path, backend, plans }): Assumption[] => {
    const objective = backend !== 'fabric' && plans.at(-1)?.objective;
    return objective
      ? [{ kind: 'question', at: path, text: `Rules took the question as: ${objective}` }]
      : [];
  });
  const all = [
    ...understood,
    ...inputs.flatMap((input) => [...ofInput(run, input)]),
    ...[...new Set([...callers, ...steps])].flatMap((step) => [...ofStep(run, step)]),
  ];
  // Each iteration of a step assumes the same.
  return [...groupBy(all, ({ at, text }) => `${patternOf(at)} ${text}`).values()].map(([first]) => first!);
}

function* ofInput(run: EndedRun, { name, file, notes }: InputRecord): Iterable<Assumption> {
  const loaded = loadOf(run, name);
  for (const note of notes) yield { kind: 'reading', at: name, text: `In ${file ?? name}: ${note}` };
  for (const warning of loaded?.warnings ?? [])
    yield { kind: 'warning', at: name, text: `${file ?? name} gave a warning: ${warning}` };
}

function* ofStep(run: EndedRun, step: StepRecord): Iterable<Assumption> {
  const { id, path: at, constants } = step;
  if (constants) {
    const text = `The model chose ${constants.join(' and ')} in ${id}; the question does not say so.`;
    yield { kind: 'constant', at, text };
  }
  if (step.status === 'rolled_back') yield { kind: 'warning', at, text: `${id} was rolled back afterwards.` };
  if (step.kind === 'tool' && !isRecalled(step) && isCalledByModel(run, step))
    yield { kind: 'constant', at, text: `A model chose the arguments of ${plainName(at)}.` };
  if (step.kind) return;
  if (step.status === 'repaired') {
    const [failure] = effectsOf(run, 'compute', at).flatMap(({ outcome }) =>
      'error' in outcome ? [outcome.error] : [],
    );
    const text = `A model changed the params of ${id} after it failed${failure ? `: ${failure.message}` : '.'}`;
    yield { kind: 'repair', at, text };
  }
  const defaults = defaultsOf(run, step);
  if (defaults.length > 0)
    yield { kind: 'default', at, text: `By default, ${id} used ${defaults.join(', ')}.` };
  const dropped = droppedRows(step);
  if (dropped > 0)
    yield { kind: 'missing', at, text: `${id} left out ${count(dropped, 'row')} for missing values.` };
  for (const warning of warningsOf(step))
    yield { kind: 'warning', at, text: `${id} gave a warning: ${warning}` };
}

function isCalledByModel(run: EndedRun, { path }: StepRecord): boolean {
  return effectsOf(run, 'model', parentOf(path)).length > 0 && /_\d+$/.test(path);
}

/** A default that is empty asks for nothing, and so assumes nothing. */
function defaultsOf({ spec }: EndedRun, { component, params }: StepRecord): string[] {
  const declared = own(spec.skills, component)?.params ?? {};
  return Object.entries(params)
    .filter(([name, value]) => !firstDifference(value, own(declared, name)?.default))
    .filter(([, value]) => [...leaves(value)].some(([, leaf]) => leaf !== null && leaf !== ''))
    .map(([name, value]) => `${name} = ${JSON.stringify(value)}`);
}
