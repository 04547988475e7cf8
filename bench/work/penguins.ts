// The small question that several cases ask.
import type { JsonObject, RunResult } from '../../src/index.ts';
import { benchPath } from '../harness/bench.ts';

export const PENGUINS = benchPath('../node_modules/@observablehq/sample-datasets/penguins.csv');
export const QUESTION = 'Does body mass differ by species?';
export const ASK = ['ask', QUESTION, PENGUINS, '--no-cache'];

export function readAnova({ steps }: RunResult): unknown {
  const fit = steps.find(({ component }) => component === 'anova')!.result as JsonObject;
  const { f, p } = (fit.table as { species: { f: number; p: number } }).species;
  const { groups, tukey, levene_f, levene_p, shapiro_resid_w } = fit;
  return { f, p, groups, tukey, levene_f, levene_p, shapiro_resid_w };
}
