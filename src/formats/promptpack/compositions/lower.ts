import type { Formula } from '../../../core/contracts/formula.ts';
import type { PlanNode } from '../../../core/contracts/plan-tree.ts';
import { own, type JsonObject } from '../../../core/values/json.ts';
import type { PackLowering } from '../lowering.ts';
import type { Step } from '../schema.ts';
import { bindOutputs, sourceOf } from './outputs.ts';
import { pathsOf } from './predicate.ts';
import { INPUT, pathsIn } from './references.ts';
import { loadSchema } from './schemas.ts';
import { lastProducers, skipping } from './skipping.ts';
import { lowerStep } from './steps.ts';

const VARIABLES = 'composition-variables';

export interface CompositionCall {
  id: string;
  /** The user's message. */
  input: Formula;
  /** Further values for its prompts' templates. */
  variables?: Formula | undefined;
}

/** A composition's steps in their order. The result is its output. */
export function lowerComposition(lowering: PackLowering, name: string, call: CompositionCall): PlanNode {
  const composition = own(lowering.pack.compositions, name)!;
  const { steps, output } = composition;
  // Both are worked out before any step starts, whose id could hide a name that they read.
  const names = { [INPUT]: call.input, ...(call.variables && { [VARIABLES]: call.variables }) };
  const variables = call.variables && { fill: `{{${VARIABLES}.result}}` };
  const fieldsRead = fieldsReadIn(steps);
  const nodes = steps.map((step, index): PlanNode => {
    const earlier = steps.slice(0, index);
    return { ...lowerStep(step, { lowering, variables, earlier, fieldsRead }), ...skipping(step, earlier) };
  });

  const inputCheck = checkFor(lowering, composition.input_schema);
  const producers = output === undefined ? lastProducers(steps).map(({ id }) => id) : [output];
  const paths = producers.map((id) => `${id}.output`);
  const last = firstValue('the-output', paths, checkFor(lowering, composition.output_schema));
  return {
    kind: 'sequence',
    id: call.id,
    with: names,
    nodes: [
      ...(inputCheck ? [firstValue('the-input', ['input'], inputCheck)] : []),
      ...nodes,
      { ...last, with: bindOutputs(steps, paths) },
    ],
  };
}

function firstValue(id: string, paths: string[], check: JsonObject | undefined): PlanNode {
  return {
    kind: 'value',
    id,
    value: { call: 'promptpack.first_value', with: { paths, ...(check && { check }) } },
  };
}

function checkFor({ host }: PackLowering, file: string | undefined): JsonObject | undefined {
  if (file === undefined) return undefined;
  const { schema } = loadSchema(host.folder, file);
  return schema && { schema, file };
}

function fieldsReadIn(steps: readonly Step[]): Map<Step, Set<string>> {
  const read = new Map<Step, Set<string>>();
  for (const source of steps.flatMap(pathsReadBy).map((path) => sourceOf(steps, path))) {
    const field = source?.fields[0];
    if (source && field !== undefined)
      read.set(source.step, (read.get(source.step) ?? new Set<string>()).add(field));
  }
  return read;
}

function pathsReadBy(step: Step): string[] {
  if (step.kind === 'parallel') return step.branches.flatMap(pathsReadBy);
  if (step.kind === 'branch') return pathsOf(step.predicate);
  return pathsIn(step.kind === 'tool' ? step.args : (step.input ?? null));
}
