import type { State } from '../../../core/contracts/program.ts';
import { valueAt } from '../../../core/values/json.ts';
import { dataOf, SELF_REPORTED, workerIn, type Reply, type Worker } from '../reply.ts';
import { actionFor, nameOfSignal, weakest, type Signal, type Thresholds } from './policy.ts';
import { readVerdict, scoreOf } from './verdict.ts';

/** Where an oracle's signal is found: in a tool's result, in a reviewer's reply, or already in the plan. */
export type Source = { tool: string; source: string } | { review: string; by: string } | { signal: Signal };

/** The better attempt so far. `scores` has those of all attempts, in order. */
export type Scored = {
  reply: Reply;
  signals: Signal[];
  score: number | null;
  scores: (number | null)[];
  consulted: Worker[];
  next: 'retry' | 'escalate' | 'keep';
};

type Outcome = 'accepted' | 'below_accept' | 'escalated' | 'partly_checked' | 'unchecked';

/** A reply, with what the policy made of it. */
export type Judged = Reply & {
  policy: { outcome: Outcome; role: string; scores: (number | null)[]; signals: Signal[] };
};

/** Scores the attempt `work`, and keeps it if it beats the one before. */
export function scoreAttempt(state: State, given: { limits: Thresholds; sources: Source[] }): Scored {
  const { limits, sources } = given;
  const reply = state.work as Reply;
  const before = (state.previous ?? undefined) as Scored | undefined;
  const signals = sources.length > 0 ? sources.map((source) => signalOf(source, state)) : [ownSignal(reply)];
  const score = weakest(signals)?.score ?? null;
  const reviews = sources.flatMap((source) => ('review' in source ? (state[source.review] ?? []) : []));
  const kept = before && !beats(signals, before.signals) ? before : { reply, signals, score };
  const action = actionFor(kept.score, limits);
  return {
    ...kept,
    scores: [...(before?.scores ?? []), score],
    consulted: [
      ...(before?.consulted ?? []),
      ...(reply.consulted ?? []),
      ...(reviews as Reply[]).map(workerIn),
    ],
    next: before && action === 'retry' ? 'keep' : action,
  };
}

/** A retry cannot win because the oracle that faulted the first attempt gave no score the second time. */
function beats(now: readonly Signal[], before: readonly Signal[]): boolean {
  const lowest = Math.min(...now.map(({ score }, index) => score ?? before[index]!.score ?? 1));
  return lowest > (weakest(before)?.score ?? 0);
}

function ownSignal({ text, confidence }: Reply): Signal {
  const score = confidence ?? readVerdict(text).stated;
  const detail = score === null ? 'The reply states no confidence.' : 'Nothing else checked the work.';
  return { source: SELF_REPORTED, score, detail };
}

function signalOf(source: Source, state: State): Signal {
  if ('signal' in source) return source.signal;
  if ('tool' in source)
    return (
      (state[source.tool] as Signal | null) ?? { source: source.source, score: null, detail: 'It failed.' }
    );
  const label = { source: 'reviewer', by: source.by };
  const review = state[source.review] as Reply | null;
  if (!review) return { ...label, score: null, detail: 'The reviewer failed to reply.' };
  const { verdict, stated, score, feedback } = readVerdict(review.text);
  // The confidence of a refusal in JSON is no score for the work.
  if (!verdict && valueAt(dataOf(review), ['approved']) === false)
    return { ...label, score: scoreOf('reject', stated), detail: feedback };
  return { ...label, score, detail: score === null ? 'The reviewer gave no verdict.' : feedback };
}

/** The assignment's result: the better attempt, or the supervisor's reply in its place. */
export function settle(state: State, limits: Thresholds): Judged {
  const scored = state.attempt as Scored;
  const { reply, signals, scores, consulted } = scored;
  const taken = (state.escalation ?? undefined) as Reply | undefined;
  const policy = {
    outcome: taken ? 'escalated' : outcomeOf(scored, limits),
    role: reply.role,
    scores,
    signals,
  } as const;
  const warnings = [...(reply.warnings ?? []), ...warningsOf(scored, limits, taken)];
  if (taken)
    return { ...taken, task: reply.task, consulted: [workerIn(reply), ...consulted], policy, warnings };

  const judged: Judged = { ...reply, consulted, policy, warnings };
  // What the role said of itself must not stand in for an oracle that gave no score.
  delete judged.confidence;
  delete judged.confidence_source;
  const lowest = weakest(signals);
  if (!lowest) return judged;
  const silent = signals.filter(({ score }) => score === null).map(({ source }) => source);
  const caveat = silent.length > 0 ? ` (no score from ${[...new Set(silent)].join(', ')})` : '';
  return { ...judged, confidence: lowest.score!, confidence_source: lowest.source + caveat };
}

function outcomeOf({ score, signals }: Scored, { accept }: Thresholds): Outcome {
  if (score === null) return 'unchecked';
  if (score < accept) return 'below_accept';
  return signals.some((signal) => signal.score === null) ? 'partly_checked' : 'accepted';
}

function warningsOf(
  { reply, signals, next }: Scored,
  limits: Thresholds,
  taken: Reply | undefined,
): string[] {
  const work = `The work of "${reply.role}"`;
  const warnings = signals
    .filter(({ score }) => score === null)
    .map((signal) => `${work} has no score (${nameOfSignal(signal)}). ${signal.detail}`);
  const lowest = weakest(signals);
  if (!lowest) return warnings;
  const scored = `${work} scored ${rounded(lowest.score!)} (${nameOfSignal(lowest)})`;
  if (taken) warnings.push(`${scored}, so "${taken.role}" took it over.`);
  else if (next === 'escalate') warnings.push(`${scored}, and was kept, since the role reports to nobody.`);
  else if (lowest.score! < limits.accept)
    warnings.push(`${scored}, and was kept though below ${limits.accept}.`);
  return warnings;
}

export function rounded(score: number): number {
  return Number(score.toFixed(3));
}

/** What the role's record learns. History is left out, or a poor record could never mend. */
export function lessonOf(
  state: State,
  { accept }: Thresholds,
): { success: boolean; self_reported: boolean } | null {
  const { reply, signals } = state.attempt as Scored;
  const others = signals.filter(({ source }) => source !== 'history');
  const signal = weakest(others.length > 0 ? others : [ownSignal(reply)]);
  if (!signal) return null;
  const success = signal.score! >= accept;
  if (success && others.some(({ score }) => score === null)) return null;
  return { success, self_reported: signal.source === SELF_REPORTED };
}
