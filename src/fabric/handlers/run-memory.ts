import { sha256 } from '../../adapters/store/hash.ts';
import type { MemoryStore } from '../../adapters/store/memory.ts';
import type { KeyedMemory, MemoryChange, RunMemory, Shelf } from '../../core/contracts/memory.ts';
import { FabricError } from '../../core/errors/fabric-error.ts';
import { isObject } from '../../core/values/json.ts';
import { toJson } from './to-json.ts';

/** The call of a tool that is using the memory. */
export interface Caller {
  idempotencyKey: string;
  signal: AbortSignal;
}

/** State and facts as code sees them. Without a `caller`, a repeated change is made again. */
export function runMemory(memory: MemoryStore, maxDepth: number, caller?: Caller): RunMemory {
  const counts = new Map<string, number>();
  // A change is known by what it touches, not by its values, which a second attempt may work out anew.
  const change = (shelf: Shelf, made: MemoryChange, touched: string | string[]): Promise<void> => {
    if (!caller) return memory.change(shelf, made);
    // A tool that ran out of time may still be running, and the run has gone on without it.
    caller.signal.throwIfAborted();
    const what = JSON.stringify([caller.idempotencyKey, shelf, touched]);
    counts.set(what, (counts.get(what) ?? 0) + 1);
    return memory.change(shelf, made, sha256(`${what}#${counts.get(what)}`));
  };
  const keyed = (shelf: Shelf): KeyedMemory => ({
    read: async () => (await memory.recall(shelf)).values,
    async write(values) {
      const set = toJson(values, [], maxDepth);
      if (!isObject(set)) {
        throw FabricError.of('execution', {
          type: 'dict_type',
          msg: 'What is written must be an object, by key.',
        });
      }
      await change(shelf, { set }, Object.keys(set));
    },
    append: async (key, item) => change(shelf, { append: toJson(item, [key], maxDepth), to: key }, key),
  });
  return {
    state: keyed({ store: '', scope: 'conversation', holds: 'state' }),
    facts: (store, scope = 'conversation') => keyed({ store, scope, holds: 'facts' }),
  };
}
