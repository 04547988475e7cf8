import type { ErrorDetail } from '../../../core/errors/fabric-error.ts';
import { callable } from './check-prompts.ts';
import { checkStepReferences } from './check-step-references.ts';
import { cyclesAmong } from './cycles.ts';
import type { Declared } from './declared.ts';
import { mustDiffer, mustName, type Place } from './place.ts';
import { kindOf, Steps } from './steps.ts';

const STRATEGIES = ['barrier', 'append', 'replace'];

export function* checkCompositions(pack: Place, declared: Declared): Iterable<ErrorDetail> {
  for (const composition of pack.at('compositions').fields()) {
    const steps = new Steps(composition);
    const repeated = [
      ...mustDiffer(
        steps.all.map((step) => step.at('id')),
        'step',
      ),
    ];
    yield* repeated;
    for (const step of steps.all) yield* checkStep(step, declared);
    // Which step a name means is not known until every step has its own.
    if (repeated.length > 0 || !steps.ids) continue;
    yield* steps.mustGiveOutput(composition.at('output'));
    for (const link of steps.all.flatMap(linksOf)) yield* mustName(link, 'step', steps.ids);
    const cycles = [...findCycles(steps)];
    yield* cycles;
    if (cycles.length === 0) yield* checkOrder(steps);
    for (const step of steps.all) yield* checkStepReferences(step, steps);
  }
}

function* checkStep(step: Place, declared: Declared): Iterable<ErrorDetail> {
  const kind = kindOf(step);
  if (step.at('id').text === 'input') {
    yield step.at('id').finding('reserved_name', 'A step cannot be called "input": ${input} is the message.');
  }
  if (kind === 'prompt' || kind === 'agent')
    yield* mustName(step.at('prompt_task'), 'prompt', declared.prompts);
  if (kind === 'tool') yield* mustName(step.at('tool'), 'tool', declared.tools);
  if (kind === 'agent') {
    for (const tool of [...step.at('tools').items(), step.at('termination', 'tool_called')]) {
      yield* mustName(tool, 'tool', callable(declared));
    }
  }
  if (kind !== 'parallel') return;
  yield* mustName(step.at('reduce', 'strategy'), 'strategy', STRATEGIES);
  for (const branch of step
    .at('branches')
    .items()
    .filter((inner) => kindOf(inner) === 'branch')) {
    yield branch.at('kind').finding('misplaced_step', 'A "branch" step cannot be part of a "parallel" step.');
  }
}

function targetsOf(step: Place): Place[] {
  return kindOf(step) === 'branch' ? [step.at('then'), step.at('else')] : [];
}

function linksOf(step: Place): Place[] {
  return [...step.at('depends_on').items(), ...targetsOf(step)];
}

function* findCycles(steps: Steps): Iterable<ErrorDetail> {
  const needs = new Map(
    steps.top.map((step, index) => {
      const dependsOn = step.at('depends_on');
      const earlier = dependsOn.value === undefined ? [steps.top[index - 1]?.at('id')] : dependsOn.items();
      return [step.at('id').text!, earlier.flatMap((place) => place?.text ?? [])];
    }),
  );
  for (const step of steps.top) {
    for (const { text } of targetsOf(step)) needs.get(text ?? '')?.push(step.at('id').text!);
  }
  for (const cycle of cyclesAmong(needs)) {
    const hint =
      'A step waits for its "depends_on", else for the step before it, and for a branch that names it.';
    yield steps
      .named(cycle[0]!)!
      .finding('step_cycle', `These steps wait for each other: ${cycle.join(' → ')}.`, hint);
  }
}

function* checkOrder(steps: Steps): Iterable<ErrorDetail> {
  for (const step of steps.all) {
    for (const need of step.at('depends_on').items()) yield* steps.mustPrecede(need, need.text, step);
    for (const target of targetsOf(step)) {
      const chosen = steps.named(target.text);
      if (chosen && !steps.top.includes(chosen)) {
        yield target.finding(
          'misplaced_step',
          `${JSON.stringify(target.text)} is part of a "parallel" step, so it cannot be chosen alone.`,
        );
      } else if (chosen) yield* steps.mustPrecede(target, step.at('id').text, chosen);
    }
  }
}

export function* reviewCompositions(pack: Place): Iterable<ErrorDetail> {
  const evals = pack
    .at('evals')
    .items()
    .flatMap((declared) => declared.at('id').text ?? []);
  for (const step of pack
    .at('compositions')
    .fields()
    .flatMap((composition) => new Steps(composition).all)) {
    for (const id of step.at('modifiers', 'eval').items()) yield* mustName(id, 'eval', evals);
  }
}
