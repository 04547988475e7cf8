import type { MemorySource, Shelf } from '../contracts/memory.ts';
import { evaluateText } from '../runtime/formula.ts';
import type { Place } from '../runtime/place.ts';
import type { Resolver } from '../runtime/scope.ts';
import { extractFacts, recallFacts } from './memory-facts.ts';
import { recallSummary, recallWindow } from './memory-history.ts';
import { indexExchange, recallPassages } from './memory-search.ts';
import { NOTHING, store, type MemorySite, type Recalled } from './memory-site.ts';

export type { MemorySite, Recalled };

/** What a memory has for this prompt. A failure is thrown, for `orFailure` to catch. */
export async function recall(
  source: MemorySource,
  site: MemorySite & { resolver: Resolver },
): Promise<Recalled> {
  const { place, prompt, resolver } = site;
  const shelf = shelfOf(source);
  if (!isReachable(shelf, place)) {
    if (!source.optional)
      place.frame.warnings.push(`The run has no conversation, so the memory "${shelf.store}" is not used.`);
    return NOTHING;
  }
  switch (source.kind) {
    case 'window':
      return recallWindow(shelf, source.turns, site);
    case 'summary':
      return recallSummary(shelf, source.keep_turns, site);
    case 'facts':
      return recallFacts(shelf, site);
    case 'search': {
      const query = source.query ? await evaluateText(source.query, resolver, place) : prompt;
      return recallPassages(shelf, source, query, place);
    }
  }
}

/** One source for each shelf, since an exchange is kept once however many memories read it. */
export function writersAmong(sources: readonly MemorySource[]): MemorySource[] {
  const writers = new Map<string, MemorySource>();
  for (const source of sources) {
    if (source.kind === 'facts' && source.extract === false) continue;
    const shelf = JSON.stringify(shelfOf(source));
    // What is stored with a vector can be found by its words too.
    if (!writers.has(shelf) || (source.kind === 'search' && source.embedding_model))
      writers.set(shelf, source);
  }
  return [...writers.values()];
}

/** Lets a memory keep what it needs of a finished exchange. */
export async function remember(source: MemorySource, site: MemorySite & { reply: string }): Promise<void> {
  const { place, prompt, reply } = site;
  const shelf = shelfOf(source);
  if (shelf.holds === 'documents' || !isReachable(shelf, place)) return;
  switch (source.kind) {
    case 'window':
    case 'summary':
      return store(place, shelf, { exchange: { prompt, reply } });
    case 'facts':
      return source.extract === false ? undefined : extractFacts(shelf, reply, site);
    case 'search':
      return indexExchange(shelf, source, `User: ${prompt}\n\nAssistant: ${reply}`, place);
  }
}

function shelfOf(source: MemorySource): Shelf {
  const holds = source.kind === 'search' ? (source.over ?? 'documents') : source.kind;
  return {
    store: source.store,
    holds,
    scope: holds === 'documents' ? 'tenant' : (source.scope ?? 'conversation'),
  };
}

/** Runs without a conversation may be different people's, so they do not share one. */
function isReachable({ scope }: Shelf, { run }: Place): boolean {
  return scope === 'tenant' || run.request.conversation !== undefined;
}
