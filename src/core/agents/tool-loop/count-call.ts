import type { ErrorReport } from '../../errors/fabric-error.ts';
import { budgetError } from '../../runtime/budget.ts';
import { perform, type Place, type Run } from '../../runtime/place.ts';

const made = new WeakMap<Run, { calls: number }>();

/** Takes one of the run's `max_tool_calls`. Who gets the last depends on timing, so the journal's word stands. */
export async function countCall(place: Place): Promise<ErrorReport | undefined> {
  const { run } = place;
  const limit = run.spec.budget.max_tool_calls;
  const tally = made.get(run) ?? { calls: 0 };
  made.set(run, tally);
  const problems = tally.calls++ < limit ? [] : budgetError('max_tool_calls', limit).details;
  const decided = await perform(place, 'verdict', { problems }, 'count');
  if ('error' in decided) return decided.error;
  return decided.value.length > 0 ? budgetError('max_tool_calls', limit) : undefined;
}
