import type { InputRecord, StepRecord } from '../../core/contracts/run.ts';
import { ancestorsOf, plainName } from '../../core/runtime/paths.ts';
import { feedersOf } from '../../core/runtime/step-facts.ts';
import { feedersFirst, inputsOf, lineageIn } from '../why/lineage.ts';
import { describeInput, inputDifferences, stepDifferences } from './differences.ts';
import { lastAttempts, type Side } from './pairing.ts';
import { payloadDifferences } from './programs.ts';
import type { Difference } from './types.ts';

export interface Causes {
  /** In lineage order: inputs, then each step after those that it uses. */
  all: Difference[];
  /** The first difference that reaches any of these steps, each a path on its own side. */
  firstAbove(places: readonly { side: Side; path: string }[]): Difference | null;
}

export function causesOf(a: Side, b: Side): Causes {
  const byPart = new Map<InputRecord | StepRecord, Difference[]>();
  const note = (parts: readonly (InputRecord | StepRecord)[], differences: Difference[]): void => {
    for (const part of parts) byPart.set(part, differences);
  };
  for (const inputs of a.inputs) note(inputs, inputDifferences([a.run, b.run], inputs));
  for (const steps of a.steps) note(steps, stepDifferences([a, b], steps));
  for (const [side, label] of [
    [a, 'A'],
    [b, 'B'],
  ] as const) {
    for (const input of side.run.outcome.inputs.filter((one) => !side.inputs.has(one)))
      note(
        [input],
        [
          {
            kind: 'data',
            at: input.name,
            text: `Only ${label} has the input ${describeInput(input)}.`,
            has_effect: true,
          },
        ],
      );
    for (const step of unpairedSteps(side))
      note(
        [step],
        [
          {
            kind: 'plan',
            at: step.path,
            text: `Only ${label} has the step ${plainName(step.path)} (${step.component}).`,
            has_effect: true,
          },
        ],
      );
  }

  const parts = [...b.run.outcome.inputs, ...a.run.outcome.inputs, ...inLineageOrder(a, b)];
  const given = payloadDifferences(a.run, b.run);
  const all = [...new Set([...given, ...parts.flatMap((part) => byPart.get(part) ?? [])])];
  const ranks = new Map(all.map((difference, rank) => [difference, rank]));
  return {
    all,
    firstAbove(places) {
      const above = places.flatMap(({ side: { run }, path }) => {
        const steps = lineageIn(run).above([path]);
        return [...inputsOf(run, steps), ...steps].flatMap((part) => byPart.get(part) ?? []);
      });
      const reaching = [...given, ...above].sort((x, y) => ranks.get(x)! - ranks.get(y)!);
      return reaching.find(({ has_effect }) => has_effect) ?? reaching[0] ?? null;
    },
  };
}

/** A step that only calls a pipeline is left out, since the steps inside it are compared. */
function unpairedSteps({ run, steps }: Side): StepRecord[] {
  const holders = new Set(run.outcome.steps.flatMap(({ path }) => ancestorsOf(path)));
  const isCaller = ({ kind, path }: StepRecord): boolean => !kind && holders.has(path);
  return lastAttempts(run).filter((step) => !steps.has(step) && !isCaller(step));
}

/** Both runs' steps by depth. A pair counts as its deeper one, so that a step put in before it comes first. */
function inLineageOrder(...sides: Side[]): StepRecord[] {
  const depths = new Map(sides.flatMap((side) => [...depthsIn(side)]));
  const ranked = sides.flatMap(({ run, steps }) =>
    run.outcome.steps.map((step) => ({
      step,
      depth: Math.max(depths.get(step)!, depths.get(steps.get(step) ?? step)!),
    })),
  );
  return ranked.sort((x, y) => x.depth - y.depth).map(({ step }) => step);
}

/** The longest chain of steps that ends in each. */
function depthsIn({ run }: Side): Map<StepRecord | undefined, number> {
  const lineage = lineageIn(run);
  const depths = new Map<StepRecord | undefined, number>();
  const deepest = (paths: readonly string[]): number =>
    paths.reduce((most, path) => Math.max(most, depths.get(lineage.stepAt(path)) ?? 0), 0);
  const groupDepths = new Map<string, number>();
  const depthOfGroup = (group: string): number => {
    if (!groupDepths.has(group)) groupDepths.set(group, deepest(lineage.inside(group)));
    return groupDepths.get(group)!;
  };
  for (const step of feedersFirst(lineage, lineage.steps)) {
    const given = ancestorsOf(step.path).flatMap((outer) => lineage.stepAt(outer)?.uses ?? []);
    const above = [...feedersOf(step), ...given, ...lineage.inside(step.path)];
    depths.set(step, 1 + Math.max(deepest(above), ...lineage.groupsUsedBy(step).map(depthOfGroup)));
  }
  return depths;
}
