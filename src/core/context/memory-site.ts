import type { Source } from '../contracts/answer.ts';
import type { MemoryChange, Shelf } from '../contracts/memory.ts';
import type { Message } from '../contracts/model.ts';
import type { Outcome } from '../runtime/effects.ts';
import { NodeFailure } from '../runtime/formula.ts';
import { perform, type Place } from '../runtime/place.ts';
import type { JsonObject } from '../values/json.ts';

/** The model's work that a memory serves. */
export interface MemorySite {
  place: Place;
  prompt: string;
  /** A model's whole reply. One that is empty or cut short is a failure. */
  complete(messages: Message[]): Promise<Outcome<string>>;
}

export interface Recalled {
  /** Goes before the messages. Empty when there is none. */
  text: string;
  /** Earlier exchanges, oldest first. */
  messages: Message[];
  /** What references may name, by id. */
  sources: Record<string, Source>;
  /** What the user said earlier. */
  quotable: string[];
}

export const NOTHING: Recalled = { text: '', messages: [], sources: {}, quotable: [] };

/** A failure fails the node, since an answer given without its memory would pass for one given with it. */
export function required<Value>(outcome: Outcome<Value>): Value {
  if ('error' in outcome) throw new NodeFailure(outcome.error);
  return outcome.value;
}

export async function store(place: Place, shelf: Shelf, change: MemoryChange): Promise<void> {
  required(await perform(place, 'remember', { shelf, change }));
}

/** Records what was recalled as a step of its own, so that a claim can lead to it. */
export function citable(
  { frame }: Place,
  component: 'passage' | 'facts',
  shelf: Shelf,
  result: JsonObject,
): [id: string, source: Source] {
  const earlier = frame.all().filter(({ step }) => step?.component === component);
  const id = `${component}_${earlier.length + 1}`;
  const own = frame.child(id);
  const facts = {
    path: own.path,
    component,
    basis: 'quoted',
    result,
    params: { store: shelf.store },
  } as const;
  own.step = { id, kind: 'tool', status: 'ok', ...facts, inputs: {}, outputs: {}, uses: [] };
  const fields = component === 'passage' ? { quotable: ['text'], numerals: 'numbers' } : { quotable: [] };
  return [id, { ...facts, views: {}, origins: [], ...fields }];
}
