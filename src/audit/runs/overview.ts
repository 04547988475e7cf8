import type { Journal } from '../../adapters/store/journal-reader.ts';
import type { RunRequest, RunStatus, Usage } from '../../core/contracts/run.ts';
import { valueAt } from '../../core/values/json.ts';
import { usageOf } from '../record/effects.ts';

/** A run in one line. */
export interface Overview {
  run_id: string;
  head: string;
  /** A journal with no closing line is `running` while a process holds it, and else `crashed`. */
  status: RunStatus | 'running' | 'crashed';
  /** What was asked, or else what was run. */
  question: string;
  /** The name of the workflow that was run. */
  workflow?: string;
  /** The questions that a paused run waits on. */
  waiting_for?: string[];
  started_at: string;
  ms: number;
  usage: Usage;
}

export function overviewOf({ start, effects, end, head }: Journal, isRunning: () => boolean): Overview {
  const entries = [...effects.values()];
  const { target } = start.request;
  const pending = end?.outcome.pending;
  return {
    run_id: start.run_id,
    head,
    status: end?.outcome.status ?? (isRunning() ? 'running' : 'crashed'),
    question: questionOf(start.request),
    ...(target.kind === 'tree' && target.name && { workflow: target.name }),
    ...(pending && { waiting_for: pending.map(({ text }) => text) }),
    started_at: start.started_at,
    ms: end?.at ?? entries.reduce((latest, { at, ms }) => Math.max(latest, at + ms), 0),
    usage: end?.outcome.usage ?? usageOf(entries),
  };
}

export function questionOf({ question, target }: RunRequest): string {
  if (question) return question;
  if ('name' in target && target.name) return `run ${target.name}`;
  const objective = target.kind === 'plan' ? valueAt(target.plan, ['objective']) : undefined;
  return typeof objective === 'string' && objective ? objective : 'run a plan';
}
