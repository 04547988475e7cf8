import type { EffectEntry } from '../../adapters/store/journal-format.ts';
import { describeDetail, type ErrorDetail } from '../../core/errors/fabric-error.ts';
import { own } from '../../core/values/json.ts';
import { check } from '../../fabric/handlers/check.ts';
import { phrase, planByRules } from '../../fabric/handlers/rules.ts';
import { isThreadFault } from '../../fabric/handlers/thread-faults.ts';
import { outcomeOf } from '../../fabric/handlers/workshop.ts';
import { different, finding } from './finding.ts';
import type { Replay } from './replay.ts';

// Advice is answered from the journal, but what it let through is worked out again. A refusal stands.

/** Code that is absent is reported by the step that needs it, which knows its package. */
const ABSENT_CODE = new Set(['unknown_component', 'missing_code', 'invalid_code', 'unknown_type']);

export async function recheckPlan(
  { workshop, compare }: Replay,
  { path, request, outcome }: EffectEntry<'check'>,
): Promise<void> {
  if ('error' in outcome || outcome.value.length > 0) return;
  const fresh = await outcomeOf(() => check(workshop, undefined, request));
  const problems = 'error' in fresh ? fresh.error.details : fresh.value;
  const problem = problems.find(({ type }) => !ABSENT_CODE.has(type));
  if (problem) compare.tolerate("the plan's check", [path], refusal('plan', problem));
}

/** `problems` are what the judge of replies finds now. */
export function recheckReply(
  { compare }: Replay,
  { path, request, outcome }: EffectEntry<'verdict'>,
  [problem]: readonly ErrorDetail[],
): void {
  if (problem && ('error' in outcome || outcome.value.length === 0)) {
    throw different([path], refusal("model's reply", problem));
  }
  compare.same([path], outcome, { value: request.problems });
}

function refusal(subject: string, problem: ErrorDetail): string {
  return `The record accepts this ${subject}, but here it is refused: ${describeDetail(problem)}`;
}

export async function replan(
  { workshop, compare, record }: Replay,
  { path, request, outcome }: EffectEntry<'rules'>,
): Promise<void> {
  if ('error' in outcome || 'cannot' in outcome.value.decision) return;
  const { rules } = outcome.value;
  if (!own(workshop.code.rules, rules)) {
    const packs = Object.entries(record.journal.start.versions.packs).map((pack) =>
      pack.filter(Boolean).join('@'),
    );
    const hint = `The run had these packs: ${packs.join(', ')}.`;
    throw finding('missing_code', [path], `The rules "${rules}" are not installed here.`, hint);
  }
  const fresh = await outcomeOf(() => planByRules(workshop, { ...request, rules: request.rules ?? rules }));
  compare.worded('how its rules read the question', [path], outcome, fresh);
}

export async function rephrase(
  { workshop, compare }: Replay,
  { path, request, outcome }: EffectEntry<'phrase'>,
): Promise<void> {
  if ('error' in outcome && isThreadFault(outcome.error))
    return compare.note(
      `${path} did not run to its end, so it was not worded again: ${outcome.error.message}`,
    );
  const fresh = await outcomeOf(() => phrase(workshop, request));
  if ('error' in outcome && 'error' in fresh) return;
  const hint = `The record was altered, or "${request.component}" now words its answer otherwise.`;
  compare.worded(`the wording of the answer of "${request.component}"`, [path], outcome, fresh, hint);
}
