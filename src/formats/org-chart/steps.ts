import type { Json, Key } from '../../core/values/json.ts';
import { keysOf, pathsIn } from './references.ts';
import type { Chart, Step } from './schema.ts';

export interface PlacedStep {
  step: Step;
  loc: Key[];
  /** The number of the top-level step that it is, or is in. */
  top: number;
}

/** Every step, nested ones too, in the order written. */
export function stepsOf({ workflow }: Chart): PlacedStep[] {
  return workflow.steps.flatMap((step, top) => [...within({ step, loc: ['workflow', 'steps', top], top })]);
}

function* within(placed: PlacedStep): Iterable<PlacedStep> {
  const { step, loc, top } = placed;
  yield placed;
  if ('steps' in step)
    for (const [index, inner] of step.steps.entries())
      yield* within({ step: inner, loc: [...loc, 'steps', index], top });
  if (step.type !== 'condition') return;
  yield* within({ step: step.then, loc: [...loc, 'then'], top });
  if (step.else) yield* within({ step: step.else, loc: [...loc, 'else'], top });
}

/** The key by which a step names its role, and that role. */
export function roleIn(step: Step): [key: string, role: string] | undefined {
  if (step.type === 'review') return ['reviewer', step.reviewer];
  if (step.type === 'approve') return ['approver', step.approver];
  return 'role' in step ? ['role', step.role] : undefined;
}

/** What a step sends, by key. */
export function templatesOf(step: Step): Record<string, Json> {
  if (step.type === 'assign') return { task: step.task, input: step.input ?? null };
  return 'subject' in step ? { subject: step.subject ?? null } : {};
}

/** The paths into the input that steps send to roles. */
export function inputPaths(chart: Chart): string[] {
  const paths = stepsOf(chart).flatMap(({ step }) => [...pathsIn(templatesOf(step))].map(({ path }) => path));
  return [...new Set(paths)].filter((path) => keysOf(path)[0] === 'input');
}

/** The declared inputs that no step reads. Null stands for the whole input, when none is declared or read. */
export function unusedInputs(chart: Chart): string[] | null {
  const read = inputPaths(chart).map(keysOf);
  const declared = Object.keys(chart.workflow.input);
  if (declared.length === 0 && read.length === 0) return null;
  return declared.filter((name) => !read.some(([, key = name]) => key === name));
}
