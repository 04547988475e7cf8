import { skillOf } from '../../core/agents/step-lines.ts';
import type { CodeIdentity } from '../../core/contracts/component.ts';
import type { InputRecord, RunOutcome, StepRecord } from '../../core/contracts/run.ts';
import { Lineage } from '../../core/runtime/lineage.ts';
import type { Json } from '../../core/values/json.ts';
import { effectsOf, valuesOf } from '../record/effects.ts';
import type { EndedRun } from '../record/ended.ts';
import { feedersOf } from '../../core/runtime/step-facts.ts';

export interface LineageStep extends Omit<StepRecord, 'result' | 'error'> {
  version: string | null;
  /** Null for a step that runs no code of its own, such as a prompt. */
  code: CodeIdentity | null;
  /** The names that its closures read, such as `payload`, `item` or an earlier step's id. */
  reads?: string[];
  /** What a tool, a person or a closure gave. */
  result?: Json;
}

const lineages = new WeakMap<RunOutcome, Lineage>();

export function lineageIn({ outcome }: EndedRun): Lineage {
  if (!lineages.has(outcome)) lineages.set(outcome, new Lineage(outcome.steps));
  return lineages.get(outcome)!;
}

/** The lineage of an explanation's own steps. */
export function lineageAmong(steps: readonly LineageStep[]): Lineage {
  return new Lineage(steps.map((step) => ({ ...step, result: null })));
}

/** The step at `path` and all that it stands on, each after those that it uses. */
export function stepsAbove(run: EndedRun, path: string): StepRecord[] {
  const lineage = lineageIn(run);
  const steps = lineage.above([path]);
  const last = steps.filter((step) => step.path === path);
  return [
    ...feedersFirst(
      lineage,
      steps.filter((step) => step.path !== path),
    ),
    ...last,
  ];
}

/** The same steps, each after those that feed it and those inside it. */
export function feedersFirst(lineage: Lineage, steps: readonly StepRecord[]): StepRecord[] {
  const waiting = new Set(steps);
  const opened = new Set<string>();
  const ordered: StepRecord[] = [];
  const visit = (path: string): void => {
    const step = lineage.stepAt(path);
    if (!step || !waiting.delete(step)) return;
    for (const before of [...feedersOf(step), ...lineage.inside(path)]) visit(before);
    for (const group of lineage.groupsUsedBy(step).filter((one) => !opened.has(one))) {
      opened.add(group);
      lineage.inside(group).forEach(visit);
    }
    ordered.push(step);
  };
  for (const { path } of steps) visit(path);
  return ordered;
}

export function inputsOf({ outcome }: EndedRun, steps: readonly StepRecord[]): InputRecord[] {
  const sources = steps.flatMap(({ inputs }) => Object.values(inputs).map(({ from }) => from));
  return outcome.inputs.filter(({ name }) => sources.some((from) => 'input' in from && from.input === name));
}

export function codeOf(run: EndedRun, path: string): CodeIdentity | null {
  return valuesOf(effectsOf(run, 'compute', path)).at(-1)?.code ?? null;
}

export function describeStep(run: EndedRun, record: StepRecord): LineageStep {
  const { result, error, ...step } = record;
  const version = skillOf(run.spec.skills, record)?.version ?? null;
  const reads = new Set(valuesOf(effectsOf(run, 'evaluate', step.path)).flatMap(({ used }) => used));
  return {
    ...step,
    version,
    code: codeOf(run, step.path),
    ...(reads.size > 0 && { reads: [...reads] }),
    ...(step.kind && step.kind !== 'model' && { result }),
  };
}
