import type { Profile } from '../contracts/artifact.ts';
import type { PlanStep } from '../contracts/plan.ts';
import type { FabricSpec } from '../contracts/settings.ts';
import type { Skill } from '../contracts/skill.ts';
import type { ErrorDetail } from '../errors/fabric-error.ts';
import type { JsonObject } from '../values/json.ts';
import type { Expected, ExpectedInputs } from './binding.ts';

export interface Inspection {
  skill: Skill;
  /** Without those that were refused; `complete` is false if a required one is among them. */
  params: JsonObject;
  complete: boolean;
  inputs: Readonly<Record<string, Profile | undefined>>;
  modelWritten: boolean;
}

/** Checks what only packs' code can: port constraints, columns, paths. Located from the step. */
export type Inspect = (
  step: Inspection,
) => Promise<{ problems: ErrorDetail[]; outputs: Record<string, Profile> }>;

/** What a plan is checked against. */
export interface Checking {
  spec: Pick<FabricSpec, 'skills' | 'limits'>;
  inputs: ExpectedInputs;
  inspect: Inspect;
  isModelWritten(step: PlanStep): boolean;
  /** The user's own words, whose numbers a plan may use. */
  question: string;
  /** The components that the plan may name; all of them if absent. */
  offered?: readonly string[] | undefined;
  /** Steps outside the plan that it may refer to. */
  earlier?: readonly string[] | undefined;
  /** Set inside a pipeline: the pipelines around these steps, outermost first, and its params. */
  pipeline?: { stack: readonly string[]; skill: Skill; params: JsonObject };
}

/** A step's outputs by port; undefined where they cannot be known, as when its component is unknown. */
export type Outputs = Readonly<Record<string, Expected>> | undefined;

export interface Checked {
  problems: ErrorDetail[];
  outputs: Outputs;
}

/** The outputs of each step that is in scope, by its id. `everyId` also holds those that are not. */
export class KnownSteps extends Map<string, Outputs> {
  constructor(
    steps: Iterable<readonly [string, Outputs]>,
    readonly everyId: ReadonlySet<string>,
  ) {
    super(steps);
  }
}
