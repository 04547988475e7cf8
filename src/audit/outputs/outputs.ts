import type { CodeRegistry } from '../../adapters/code/registry.ts';
import type { RunOutcome, StepRecord, ValueRecord } from '../../core/contracts/run.ts';
import { FabricError } from '../../core/errors/fabric-error.ts';
import { suggest } from '../../core/errors/suggest.ts';
import type { RunRecord } from '../../adapters/store/run-record.ts';
import { workshopFor } from '../record/workshop.ts';

export interface Output {
  /** As the plan names it, else `step.port`. */
  name: string;
  record: ValueRecord;
}

type Outcome = Pick<RunOutcome, 'outputs' | 'steps'>;

export function namedOutputs({ outputs }: Outcome): Output[] {
  return Object.entries(outputs).map(([name, record]) => ({ name, record }));
}

/** The outputs that no later step turns into another of their type. What a pipeline makes on its way is not among them. */
export function resultOutputs({ steps }: Outcome): Output[] {
  const originOf = ({ from }: ValueRecord): string =>
    JSON.stringify('path' in from ? [from.path, from.port] : from);
  const paths = new Set(steps.map(({ path }) => path));
  const isInner = ({ path }: StepRecord): boolean =>
    [...path.matchAll(/\//g)].some(({ index }) => paths.has(path.slice(0, index)));
  const outer = steps.filter((step) => !isInner(step));
  // A table that is only drawn or tested is still the last of its kind.
  const replaced = ({ inputs, outputs }: StepRecord): ValueRecord[] =>
    Object.values(inputs).filter(({ type }) => Object.values(outputs).some((output) => output.type === type));
  const taken = new Set(outer.flatMap(replaced).map(originOf));
  const results = outer.filter(
    ({ outputs }) => !Object.values(outputs).some((one) => taken.has(originOf(one))),
  );
  return results.flatMap((step) => outputsOf(step, steps));
}

/** `name` is one that the plan gives, `step.port`, or a step with one output. */
export function findOutput(outcome: Outcome, name: string): Output {
  const { steps } = outcome;
  const all = [...namedOutputs(outcome), ...steps.flatMap((step) => outputsOf(step, steps))];
  const ofStep = all.filter((one) => one.name.startsWith(`${name}.`));
  const found = all.find((one) => one.name === name) ?? (ofStep.length === 1 ? ofStep[0] : undefined);
  if (found) return found;
  const hint = suggest(
    name,
    all.map((one) => one.name),
  );
  throw FabricError.of('usage', { type: 'unknown_output', msg: `The run has no output "${name}".`, hint });
}

/** Gives outputs' values. Large ones are not stored, so they are computed again and checked by hash. */
export function valuesOf(run: RunRecord, code: CodeRegistry): (output: Output) => Promise<unknown> {
  const { artifacts } = workshopFor(run, code);
  return ({ record: { type, hash, value = null } }) =>
    artifacts.get(hash === undefined ? { type, value } : { type, hash });
}

/** A step goes by its path if another, in another plan, has its id. */
function outputsOf({ id, path, outputs }: StepRecord, steps: readonly StepRecord[]): Output[] {
  const prefix = steps.some((other) => other.id === id && other.path !== path) ? path : id;
  return Object.entries(outputs)
    .filter(([port]) => port !== 'result')
    .map(([port, record]) => ({ name: `${prefix}.${port}`, record }));
}
