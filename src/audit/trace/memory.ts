import type { EffectEntry } from '../../adapters/store/journal-format.ts';
import type { MemoryChange, Shelf, ShelfContents } from '../../core/contracts/memory.ts';
import { count } from '../../core/grounding/count.ts';
import { formatValue } from '../../core/grounding/formats.ts';
import { listSome } from '../../core/values/list-some.ts';

const MAX_LISTED = 6;

export function describeRecall({ request, outcome }: EffectEntry<'recall'>): string {
  return `recall ${nameOf(request.shelf)}${'value' in outcome ? `: ${sizeOf(outcome.value)}` : ''}`;
}

export function describeSearch({ request, outcome }: EffectEntry<'search'>): string {
  const { shelf, query, embedding } = request;
  const search = `search ${nameOf(shelf)} by ${embedding ? 'meaning' : 'words'} for ${JSON.stringify(query)}`;
  if ('error' in outcome) return search;
  const found = outcome.value.map(
    ({ document, part, score }) => `${document} part ${part} (score ${formatValue(score)})`,
  );
  return `${search}: ${listSome(found, MAX_LISTED) || 'nothing reached the threshold'}`;
}

export function describeRemember({ request: { shelf, change } }: EffectEntry<'remember'>): string {
  return `remember ${describeChange(change)} in ${nameOf(shelf)}`;
}

function nameOf({ store, scope, holds }: Shelf): string {
  return `the ${scope}'s ${holds}${store && store !== holds ? ` "${store}"` : ''}`;
}

function sizeOf({ values, exchanges }: ShelfContents): string {
  const keys = Object.keys(values);
  const parts = [listSome(keys, MAX_LISTED), exchanges.length > 0 && count(exchanges.length, 'exchange')];
  return parts.filter(Boolean).join(' and ') || 'nothing yet';
}

function describeChange(change: MemoryChange): string {
  if ('set' in change) return listSome(Object.keys(change.set), MAX_LISTED) || 'nothing';
  if ('append' in change) return `an item of ${change.to}`;
  return 'summary' in change ? 'a summary' : 'the exchange';
}
