import { sha256 } from '../../adapters/store/hash.ts';
import { MAX_ID_LENGTH, type PlanStep } from '../../core/contracts/plan.ts';
import type { RunResult, StepRecord } from '../../core/contracts/run.ts';
import { FabricError } from '../../core/errors/fabric-error.ts';
import { dependenciesOf } from '../../core/plan/dependencies.ts';
import type { JsonObject } from '../../core/values/json.ts';
import type { GivenFile } from './files.ts';

/** A file as the store keeps it. */
export interface KeptFile {
  hash: string;
  name: string;
  options: JsonObject;
}

/** A step that an earlier call finished, with all that it takes to run it again. */
export interface KeptStep {
  step: PlanStep;
  needs: KeptStep[];
  /** By port. */
  files: [string, KeptFile][];
  /** The hash of its result and outputs. */
  gave: string;
}

/**
 * The steps of one connection. A call that builds on one runs it again as part of its own plan, so that
 * each run holds its whole lineage and verifies by itself.
 */
export class History {
  readonly #steps = new Map<string, KeptStep>();
  #calls = 0;

  constructor(private readonly maxExpressionChars: number) {}

  get ids(): string[] {
    return [...this.#steps.keys()];
  }

  newId(component: string): string {
    const suffix = `_${++this.#calls}`;
    const id = component.slice(0, MAX_ID_LENGTH - suffix.length) + suffix;
    return this.#steps.has(id) ? this.newId(component) : id;
  }

  /** The earlier steps that `steps` stand on, each after those that it needs. */
  behind(steps: readonly PlanStep[]): KeptStep[] {
    const declared = new Set(steps.map(({ id }) => id));
    const found = new Map<string, KeptStep>();
    const visit = (kept: KeptStep): void => {
      const { id } = kept.step;
      if (found.get(id) === kept) return;
      for (const need of kept.needs) visit(need);
      // A step's id seeds its random numbers, so it cannot be renamed out of the way.
      if (declared.has(id) || found.has(id)) throw clash(id);
      found.set(id, kept);
    };
    for (const id of steps.flatMap((step) => dependenciesOf(step, this.maxExpressionChars))) {
      const kept = declared.has(id) ? undefined : this.#steps.get(id);
      if (kept) visit(kept);
    }
    return [...found.values()];
  }

  /** Keeps those of `steps` that finished. Each takes the place of any earlier step with its id. */
  keep(
    steps: readonly PlanStep[],
    behind: readonly KeptStep[],
    files: ReadonlyMap<string, GivenFile>,
    result: RunResult,
  ): void {
    const all = new Map(behind.map((kept) => [kept.step.id, kept]));
    const added = steps.flatMap((step): KeptStep[] => {
      const record = result.steps.find(({ path }) => path === step.id);
      if (record?.status !== 'ok') return [];
      return [{ step, needs: [], files: filesOf(record, files, result), gave: hashOf(record) }];
    });
    for (const kept of added) all.set(kept.step.id, kept);
    for (const kept of added) {
      kept.needs = dependenciesOf(kept.step, this.maxExpressionChars).flatMap((id) => all.get(id) ?? []);
      this.#steps.set(kept.step.id, kept);
    }
  }
}

/** A step that asks a model, or reads a folder, may not give twice what it gave once. */
export function changedSteps(behind: readonly KeptStep[], { steps }: RunResult): string[] {
  return behind.flatMap(({ step: { id }, gave }) => {
    const again = steps.find(({ path }) => path === id);
    const differs = again?.status === 'ok' && hashOf(again) !== gave;
    return differs ? [`${id} ran again for this call, and did not give what it gave before.`] : [];
  });
}

function hashOf({ result, outputs }: StepRecord): string {
  return sha256(JSON.stringify([result, outputs]));
}

function filesOf(
  { inputs }: StepRecord,
  files: ReadonlyMap<string, GivenFile>,
  result: RunResult,
): KeptStep['files'] {
  return Object.entries(inputs).flatMap(([port, { from }]): KeptStep['files'] => {
    const read = 'input' in from && result.inputs.find(({ name }) => name === from.input);
    if (!read) return [];
    const { name, options } = files.get(read.name)!;
    return [[port, { hash: read.hash, name, options }]];
  });
}

function clash(id: string): FabricError {
  return FabricError.of('plan', {
    type: 'value_error',
    msg: `This call stands on two different steps with the id "${id}".`,
    hint: 'Run one of them again under another id, or write all the steps in one plan.',
  });
}
