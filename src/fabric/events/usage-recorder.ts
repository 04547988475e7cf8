import { totalUsage } from '../../core/agents/summary.ts';
import type { EventOf, RunEvent } from '../../core/contracts/events.ts';
import type { Usage } from '../../core/contracts/run.ts';

type Call = EventOf<'model_finished'>;

export interface UsageRecorder {
  (event: RunEvent): void;
  /** Calls, tokens and cost so far. */
  total(): Usage;
  /** The same for each alias, each step or agent, or each run. */
  by(key: 'model' | 'path' | 'run_id'): Record<string, Usage>;
}

/** Counts each call once, however often its run is resumed. */
export function usageRecorder(): UsageRecorder {
  const calls = new Map<string, Call>();
  const usageOf = (keep: (call: Call) => boolean): Usage =>
    totalUsage([...calls.values()].filter(keep).map(({ usage }) => usage));
  const record = (event: RunEvent): void => {
    if (event.type === 'model_finished') calls.set(`${event.run_id}/${event.call}`, event);
  };
  const by: UsageRecorder['by'] = (key) => {
    const names = new Set([...calls.values()].map((call) => call[key]));
    return Object.fromEntries([...names].map((name) => [name, usageOf((call) => call[key] === name)]));
  };
  return Object.assign(record, { total: () => usageOf(() => true), by });
}
