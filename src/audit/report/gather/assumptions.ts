import {
  describeConstants,
  describeUncomputed,
  describeUnderstandings,
} from '../../../core/agents/method.ts';
import { groupSteps } from '../../../core/agents/step-lines.ts';
import { count } from '../../../core/grounding/count.ts';
import { droppedRows } from '../../../core/runtime/step-facts.ts';
import type { Findings } from './unfinished.ts';

/** What the answer takes for granted, in the words of the run's method. */
export function assumptionsOf({ agents, steps, answer: { claims } }: Findings): string[] {
  const dropped = groupSteps(steps).flatMap(({ label, steps: same }) => {
    const rows = same.reduce((sum, step) => sum + droppedRows(step), 0);
    return rows > 0 ? `${label}: ${count(rows, 'row')} dropped for missing values.` : [];
  });
  return [
    ...describeUnderstandings(agents),
    ...describeConstants(steps, claims),
    ...describeUncomputed(claims),
    ...dropped,
  ];
}
