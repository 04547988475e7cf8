import pow from '@stdlib/math-base-special-pow';
import type { KeyedMemory } from '../../../core/contracts/memory.ts';
import type { ToolContext, ToolFunction } from '../../../core/contracts/program.ts';
import { valueAt } from '../../../core/values/json.ts';
import type { Oracle } from '../schema.ts';
import type { Signal } from './policy.ts';

const DAY_MS = 86_400_000;
const DEFAULT_MAX_RUNS = 200;

/** How one of a role's assignments went. `at` is in milliseconds. */
export type Past = { at: number; success: boolean; self_reported: boolean };

/** The share of successes, in which each counts half as much for every `halfLifeDays` of its age. */
export function scoreHistory(all: readonly Past[], oracle: Oracle): Signal {
  const { halfLifeDays = 30, minRuns = 3, maxRuns = DEFAULT_MAX_RUNS } = oracle;
  const past = all.toSorted((a, b) => b.at - a.at).slice(0, maxRuns);
  const needed = Math.max(minRuns, 1);
  if (past.length < needed) {
    const detail = `It needs ${needed} earlier assignments, and has ${past.length}.`;
    return { source: 'history', score: null, detail };
  }
  // Ages counted from the newest give the same share as ages from today, and cannot all underflow.
  const weigh = (some: readonly Past[]): number =>
    some.reduce((sum, { at }) => sum + pow(0.5, (past[0]!.at - at) / DAY_MS / halfLifeDays), 0);
  const successes = past.filter(({ success }) => success);
  const unchecked = past.filter((one) => one.self_reported).length;
  const caveat = unchecked > 0 ? ` The score of ${unchecked} was self-reported.` : '';
  const detail = `${successes.length} of ${past.length} earlier assignments were accepted.${caveat}`;
  return { source: 'history', score: weigh(successes) / weigh(past), detail };
}

/** A role's record is in the tenant's memory, so tenants never see each other's. */
function recordOf(store: string, { memory }: ToolContext): KeyedMemory {
  return memory.facts(store, 'tenant');
}

export function historyOracle(store: string, oracle: Oracle): ToolFunction {
  return async (_, context) =>
    scoreHistory(Object.values(await recordOf(store, context).read()) as Past[], oracle);
}

/** Adds an assignment to the record, and drops those too old for any of `oracles` to read. */
export function historyKeeper(store: string, oracles: readonly Oracle[]): ToolFunction {
  const most = Math.max(...oracles.map(({ maxRuns = DEFAULT_MAX_RUNS }) => maxRuns));
  return async (outcome, context) => {
    if (outcome === null) return null;
    const record = recordOf(store, context);
    const others = Object.entries((await record.read()) as Record<string, Past>)
      .filter(([key]) => key !== context.idempotencyKey)
      .sort(([, a], [, b]) => b.at - a.at);
    const past: Past = {
      at: Date.now(),
      success: valueAt(outcome, ['success']) === true,
      self_reported: valueAt(outcome, ['self_reported']) === true,
    };
    const dropped = others.slice(Math.max(most - 1, 0)).map(([key]) => [key, null] as const);
    await record.write({ ...Object.fromEntries(dropped), [context.idempotencyKey]: past });
    return outcome;
  };
}
