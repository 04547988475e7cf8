import type { Formula } from '../../../core/contracts/formula.ts';
import { RESERVED_IDS } from '../../../core/plan/tree-parts.ts';
import { own, type Json } from '../../../core/values/json.ts';
import { formatKeyPath } from '../../../core/values/key-path.ts';
import type { ParallelStep, Step } from '../schema.ts';
import { pathsIn } from './references.ts';

/** Where a path leads, as far as that is known before the run. */
export interface Source {
  /** The start of the path that names it. */
  name: string;
  /** The step that gives the value: the one named, or one of its branches. */
  step: Step;
  /** The ids that lead down to that step. */
  trail: string[];
  /** The keys that are left to read in its output. */
  fields: string[];
}

export function nodeId({ id }: { id: string }): string {
  return RESERVED_IDS.includes(id) ? `${id}-step` : id;
}

/** A path is followed into a parallel step's branch, so that a computed value keeps its own origin. */
export function sourceOf(steps: readonly Step[], path: string): Source | undefined {
  const keys = path.split('.');
  const root = steps.find(({ id }) => id === keys[0]);
  if (!root || root.kind === 'branch' || keys[1] !== 'output') return undefined;
  const trail = [nodeId(root)];
  let step: Step = root;
  let length = 2;
  while (step.kind === 'parallel' && keys[length] === step.reduce.into) {
    const { strategy }: ParallelStep['reduce'] = step.reduce;
    const named: Step | undefined = step.branches.find(({ id }) => id === keys[length + 1]);
    const branch: Step | undefined = own({ barrier: named, replace: step.branches.at(-1) }, strategy);
    if (!branch) break;
    length += strategy === 'barrier' ? 2 : 1;
    trail.push(nodeId(branch));
    step = branch;
  }
  return { name: keys.slice(0, length).join('.'), step, trail, fields: keys.slice(length) };
}

/** Binds each output that the paths read to a pair: what is null if its step did not run, and the output. */
export function bindOutputs(earlier: readonly Step[], paths: readonly string[]): Record<string, Formula> {
  const sources = paths.flatMap((path) => sourceOf(earlier, path) ?? []);
  return Object.fromEntries(
    sources.map(({ name, step, trail }) => [name, { fill: [reference(trail), outputOf(step, trail)] }]),
  );
}

/** A formula for a template, with the names that its node must bind. */
export function fromTemplate(
  earlier: readonly Step[],
  template: Json,
): { formula: Formula; names: Record<string, Formula> } {
  const paths = pathsIn(template);
  const formula = paths.length > 0 ? { call: 'promptpack.resolve', with: template } : { value: template };
  return { formula, names: bindOutputs(earlier, paths) };
}

/** The values in `into`'s place, merged in the order that the branches are declared. */
function merged({ branches, reduce }: ParallelStep, trail: readonly string[]): Json {
  const outputs = branches.map(
    (branch) => [branch.id, outputOf(branch, [...trail, nodeId(branch)])] as const,
  );
  if (reduce.strategy === 'barrier') return Object.fromEntries(outputs);
  const list = outputs.map(([, output]) => output);
  return reduce.strategy === 'append' ? list : list.at(-1)!;
}

/** A template for the output of the step whose node is at `trail`. */
export function outputOf(step: Step, trail: readonly string[]): Json {
  if (step.kind === 'parallel') return Object.fromEntries([[step.reduce.into, merged(step, trail)]]);
  if (step.kind === 'branch') return null;
  return reference(step.kind === 'tool' ? trail : [...trail, 'reply']);
}

function reference([id, ...keys]: readonly string[]): string {
  return `{{${formatKeyPath([id!, 'result', ...keys])}}}`;
}
