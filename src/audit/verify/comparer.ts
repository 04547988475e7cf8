import { firstDifference, valueAt, type Json, type Key } from '../../core/values/json.ts';
import { formatKeyPath } from '../../core/values/key-path.ts';
import { different } from './finding.ts';

const SHOWN_CHARS = 100;
const LEAD_CHARS = 30;

/** Holds what is made again to what was recorded, and keeps the notes. */
export class Comparer {
  readonly #notes = new Map<string, string>();

  /** `otherRelease` names what made the run, when that is not what is installed. */
  constructor(readonly otherRelease: string | undefined) {}

  get notes(): string[] {
    return [...this.#notes.values()];
  }

  /** Only the first note on a topic is kept. */
  note(text: string, topic = text): void {
    if (!this.#notes.has(topic)) this.#notes.set(topic, text);
  }

  same(loc: readonly Key[], recorded: unknown, fresh: unknown, hint?: string): void {
    const found = differenceOf(recorded, fresh);
    if (found) throw different([...loc, ...found.keys], found.msg, hint);
  }

  /** As `same`, except that another release may put it otherwise. `topic` says what "it" is. */
  worded(topic: string, loc: readonly Key[], recorded: unknown, fresh: unknown, hint?: string): void {
    const found = differenceOf(recorded, fresh);
    if (found) this.tolerate(topic, [...loc, ...found.keys], found.msg, hint);
  }

  tolerate(topic: string, loc: readonly Key[], msg: string, hint?: string): void {
    if (this.otherRelease === undefined) throw different(loc, msg, hint);
    this.note(`Only ${this.otherRelease} can confirm ${topic}. At ${formatKeyPath(loc)}: ${msg}`, topic);
  }
}

export function differenceOf(recorded: unknown, fresh: unknown): { keys: Key[]; msg: string } | undefined {
  if (!firstDifference(recorded, fresh)) return undefined;
  // What is fresh is compared as the journal would have held it.
  const stored = JSON.parse(JSON.stringify(fresh ?? null)) as Json;
  const keys = firstDifference(recorded ?? null, stored);
  if (!keys) return undefined;
  const [was, is] = excerpts(valueAt(recorded as Json, keys), valueAt(stored, keys));
  return { keys, msg: `The record has ${was}, but here it is ${is}.` };
}

/** Long texts are shown from just before they part. */
function excerpts(...values: [Json | undefined, Json | undefined]): string[] {
  const [left = '', right = ''] = values.map((value) => JSON.stringify(value) ?? 'nothing');
  let shared = 0;
  while (shared < left.length && left[shared] === right[shared]) shared++;
  const from = Math.max(left.length, right.length) > SHOWN_CHARS ? Math.max(0, shared - LEAD_CHARS) : 0;
  return [left, right].map((text) => {
    const end = from + SHOWN_CHARS;
    return `${from > 0 ? '…' : ''}${text.slice(from, end)}${text.length > end ? '…' : ''}`;
  });
}
