import type { RunEvent } from '../core/contracts/events.ts';
import type { RunResult, Usage } from '../core/contracts/run.ts';
import { isRefusal } from './judge.ts';

export interface Tally {
  runs: number;
  right: number;
  /** Plans that a model was asked for and wrote, however many attempts each took. */
  plans: number;
  plans_valid_at_once: number;
  /** Replies of any kind that the checks turned down. */
  corrections: number;
  /** Runs that declined the question, rightly or not. */
  refusals: number;
  usage: Usage;
}

export function tallyRun(result: RunResult, events: readonly RunEvent[], isRight: boolean): Tally {
  const plans = [...firstAttempts(events)];
  return {
    runs: 1,
    right: Number(isRight),
    plans: plans.length,
    plans_valid_at_once: plans.filter(Boolean).length,
    corrections: events.filter(({ type }) => type === 'reply_rejected').length,
    refusals: Number(isRefusal(result)),
    usage: result.usage,
  };
}

/** For each plan that a model wrote, whether its first attempt was valid. */
function* firstAttempts(events: readonly RunEvent[]): Iterable<boolean> {
  const rejectedAt = new Map<string, boolean>();
  for (const event of events) {
    if (event.type === 'model_called' && event.purpose === 'plan' && !rejectedAt.has(event.path))
      rejectedAt.set(event.path, false);
    if (event.type === 'reply_rejected' && event.purpose === 'plan') rejectedAt.set(event.path, true);
    if (event.type === 'plan_accepted' && rejectedAt.has(event.path)) {
      yield !rejectedAt.get(event.path);
      rejectedAt.delete(event.path);
    }
  }
  for (const wasRejected of rejectedAt.values()) if (wasRejected) yield false;
}

export function addTallies(tallies: readonly Tally[]): Tally {
  return {
    runs: sum(tallies, 'runs'),
    right: sum(tallies, 'right'),
    plans: sum(tallies, 'plans'),
    plans_valid_at_once: sum(tallies, 'plans_valid_at_once'),
    corrections: sum(tallies, 'corrections'),
    refusals: sum(tallies, 'refusals'),
    usage: addUsage(tallies.map(({ usage }) => usage)),
  };
}

function addUsage(all: readonly Usage[]): Usage {
  const used = all.filter(({ llm_calls: calls }) => calls > 0);
  const isPriced = used.length > 0 && used.every(({ cost_usd: cost }) => cost !== null);
  return {
    llm_calls: sum(used, 'llm_calls'),
    input_tokens: sum(used, 'input_tokens'),
    output_tokens: sum(used, 'output_tokens'),
    cost_usd: isPriced ? sum(used, 'cost_usd') : null,
    ...(used.some(({ estimated }) => estimated) && { estimated: true }),
  };
}

function sum<Name extends string>(items: readonly Record<Name, number | null>[], name: Name): number {
  return items.reduce((total, item) => total + (item[name] ?? 0), 0);
}
