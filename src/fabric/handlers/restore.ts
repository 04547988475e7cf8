import type { EffectEntry, Entry } from '../../adapters/store/journal-format.ts';
import type { ErrorReport } from '../../core/errors/fabric-error.ts';
import { asCall, type Ledger } from '../../core/runtime/budget.ts';
import type { EffectKind } from '../../core/runtime/effects.ts';
import { compute } from './compute.ts';
import { load } from './load.ts';
import type { Workshop } from './workshop.ts';

/** An effect without its timing: all that is needed to make its values again. */
export type Recipe = { [Kind in EffectKind]: Omit<EffectEntry<Kind>, 'type' | 'at' | 'ms'> }[EffectKind];

/** Charges what recorded effects spent, and returns the milliseconds that they took the run to. */
export function restoreSpend(ledger: Ledger, entries: Iterable<Entry>): number {
  let elapsed = 0;
  let refusal: ErrorReport | undefined;
  for (const entry of entries) {
    if (entry.type === 'end') elapsed = Math.max(elapsed, entry.at);
    if (entry.type !== 'effect') continue;
    elapsed = Math.max(elapsed, entry.at + entry.ms);
    if (entry.kind === 'admit' && 'value' in entry.outcome) ledger.admit(entry.request.depth);
    if (tookToolCall(entry)) ledger.take('max_tool_calls');
    if (entry.kind !== 'model' && entry.kind !== 'embed') continue;
    if ('value' in entry.outcome) {
      ledger.take('max_llm_calls');
      ledger.charge(
        entry.kind === 'embed' ? asCall(entry.request) : entry.request,
        entry.outcome.value.usage,
      );
    } else if (isRefusal(entry.outcome.error)) refusal ??= entry.outcome.error;
  }
  if (refusal) ledger.exhaust(refusal);
  return elapsed;
}

function tookToolCall({ kind, outcome, unstarted }: EffectEntry): boolean {
  return kind === 'count' ? 'value' in outcome : (kind === 'function' || kind === 'tool') && !unstarted;
}

/** Whether the ledger turned a call away for lack of calls, tokens or money. */
function isRefusal({ details: [detail] }: ErrorReport): boolean {
  return detail?.type === 'budget_exceeded' && detail.loc.at(-1) !== 'max_wall_time_sec';
}

/** A journal holds no tables, only how they were made. One that is needed is made again. */
export function expectArtifacts(workshop: Workshop, entries: Iterable<Recipe>): void {
  const { artifacts } = workshop;
  for (const entry of entries) {
    if (entry.kind === 'load' && 'value' in entry.outcome) {
      artifacts.expect(entry.outcome.value.handle, () => load(workshop, entry.request));
    }
    if (entry.kind === 'compute' && 'value' in entry.outcome) {
      for (const handle of Object.values(entry.outcome.value.outputs)) {
        artifacts.expect(handle, () => compute(workshop, entry.request, entry.path));
      }
    }
  }
}
