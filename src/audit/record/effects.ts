import type { EffectEntry } from '../../adapters/store/journal-format.ts';
import { totalUsage } from '../../core/agents/summary.ts';
import type { Usage } from '../../core/contracts/run.ts';
import type { EffectKind, ValueOf } from '../../core/runtime/effects.ts';
import { groupBy } from '../../core/values/group-by.ts';
import { frameOf } from './paths.ts';
import type { RunRecord } from '../../adapters/store/run-record.ts';

const framesByJournal = new WeakMap<RunRecord['journal'], Map<string, EffectEntry[]>>();

/** In the journal's order. With `frame`, only that agent's or step's own. */
export function effectsOf<Kind extends EffectKind>(
  { journal }: RunRecord,
  kind: Kind,
  frame?: string,
): EffectEntry<Kind>[] {
  const entries = frame === undefined ? [...journal.effects.values()] : (framesOf(journal).get(frame) ?? []);
  return entries.filter((entry) => entry.kind === kind) as EffectEntry<Kind>[];
}

function framesOf(journal: RunRecord['journal']): Map<string, EffectEntry[]> {
  if (!framesByJournal.has(journal)) framesByJournal.set(journal, groupBy(journal.effects.values(), frameOf));
  return framesByJournal.get(journal)!;
}

/** The values of the effects that succeeded. */
export function valuesOf<Value>(
  entries: readonly { outcome: { value: Value } | { error: unknown } }[],
): Value[] {
  return entries.flatMap(({ outcome }) => ('value' in outcome ? [outcome.value] : []));
}

/** What reading the input called `name` gave, unless it failed. */
export function loadOf(run: RunRecord, name: string): ValueOf<'load'> | undefined {
  return valuesOf(effectsOf(run, 'load').filter(({ request }) => request.name === name))[0];
}

/** What the model calls among these effects spent. */
export function usageOf(entries: readonly EffectEntry[]): Usage {
  return totalUsage(
    entries.flatMap(({ kind, outcome }) =>
      (kind === 'model' || kind === 'embed') && 'value' in outcome ? [outcome.value.usage] : [],
    ),
  );
}
