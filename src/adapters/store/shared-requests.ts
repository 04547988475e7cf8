import type { ModelRequest } from '../../core/contracts/model.ts';
import { firstDifference, isList, isObject } from '../../core/values/json.ts';
import type { EffectEntry, Entry } from './journal-format.ts';

/** A request is written whole again after so many that are not, which bounds what a small journal can stand for. */
const MAX_CHAIN = 200;
const LISTS = ['messages', 'tools'] as const;

interface Base {
  path: string;
  request: ModelRequest;
  /** How many requests lie between it and a whole one. */
  chain: number;
}

/** Each round of a tool loop repeats the one before, so its entry holds only what differs from that `base`. */
export class RequestShortener {
  /** By path, without the count of a repeat. */
  readonly #latest = new Map<string, Base>();

  shorten(entry: EffectEntry<'model'>): EffectEntry<'model'> {
    const { path, request } = entry;
    const place = path.replace(/#\d+$/, '');
    const base = this.#latest.get(place);
    const chain = base && base.chain < MAX_CHAIN ? base.chain + 1 : 0;
    if (base || request.tools) this.#latest.set(place, { path, request, chain });
    if (!base || chain === 0) return entry;
    const short: Record<string, unknown> = { ...request };
    for (const key of LISTS) if (request[key]) short[key] = shortened(request[key], base.request[key] ?? []);
    return { ...entry, request: short, base: base.path } as unknown as EffectEntry<'model'>;
  }
}

/** Makes each request whole again, given a journal's entries in order. */
export class RequestRestorer {
  /** By path. Each serves once. */
  readonly #bases = new Map<unknown, Base>();

  /** Undefined if the entry does not fit its base. */
  restore(stored: Entry): Entry | undefined {
    if (stored.type !== 'effect' || stored.kind !== 'model') return stored;
    const { base: basePath, ...entry } = stored as EffectEntry<'model'> & { base?: unknown };
    let chain = 0;
    if (basePath !== undefined) {
      const base = this.#bases.get(basePath);
      this.#bases.delete(basePath);
      const request = base && base.chain < MAX_CHAIN && restored(entry.request, base.request);
      if (!request) return undefined;
      entry.request = request;
      chain = base.chain + 1;
    }
    this.#bases.set(entry.path, { path: entry.path, request: entry.request, chain });
    return entry;
  }
}

/** A number stands for so many items, which the base has at the same positions. */
function shortened(items: readonly object[], base: readonly object[]): (object | number)[] {
  const parts: (object | number)[] = [];
  let same = 0;
  for (let index = 0; index < items.length; index++) {
    if (index < base.length && !firstDifference(items[index], base[index])) same++;
    else {
      if (same > 0) parts.push(same);
      parts.push(items[index]!);
      same = 0;
    }
  }
  return same > 0 ? [...parts, same] : parts;
}

function restored(short: unknown, base: unknown): ModelRequest | undefined {
  if (!isObject(short) || !isObject(base)) return undefined;
  const request: Record<string, unknown> = { ...short };
  for (const key of LISTS) {
    if (short[key] === undefined) continue;
    request[key] = restoredList(short[key], base[key]);
    if (!request[key]) return undefined;
  }
  return request as unknown as ModelRequest;
}

function restoredList(parts: unknown, base: unknown): unknown[] | undefined {
  if (!isList(parts)) return undefined;
  const items: unknown[] = [];
  for (const part of parts) {
    if (typeof part !== 'number') items.push(part);
    else {
      const end = items.length + part;
      if (!isList(base) || !Number.isInteger(part) || part < 1 || end > base.length) return undefined;
      while (items.length < end) items.push(base[items.length]);
    }
  }
  return items;
}
