import { findNumerals } from '../../core/grounding/numerals.ts';
import { readProse } from '../../core/grounding/prose.ts';
import type { Span } from '../../core/grounding/references.ts';

const WITHHELD = '…';
/** One that is not closed yet runs to the end. */
const REFERENCE = /\{\{[^]*?(?:\}\}|$)/g;
/** A word may turn out to start a number, as in "one point five", until this many more have begun. */
const WORDS_HELD = 3;
/** Text that stays held, such as a run of spaces, is next read when it has grown by this share. */
const GROWTH = 1 / 8;
const SHORT_CHARS = 200;

/** Passes on a text that comes in pieces, with `…` for each reference and whatever reads as a number. */
export class NumberWithholder {
  #pending = '';
  #heldChars = 0;

  /** What is now safe to show. */
  push(piece: string): string {
    this.#pending += piece;
    const isDue = this.#heldChars < SHORT_CHARS || this.#pending.length > this.#heldChars * (1 + GROWTH);
    return isDue && /\s/.test(piece) ? this.#release(WORDS_HELD) : '';
  }

  end(): string {
    return this.#release(0);
  }

  #release(wordsHeld: number): string {
    const text = this.#pending;
    const references = Array.from(text.matchAll(REFERENCE), ({ 0: found, index }) => ({
      start: index,
      end: index + found.length,
    }));
    const prose = readProse(text, references);
    const numbers = findNumerals(prose.text).map(({ start, end }) => ({
      start: prose.starts[start]!,
      end: prose.ends[end - 1]!,
    }));
    const hidden = [...references, ...numbers].sort((a, b) => a.start - b.start);
    const gaps = Array.from(prose.text.matchAll(/\s(?=\S)/g), ({ index }) => prose.ends[index]!);
    const free = gaps.slice(0, 1 - wordsHeld);
    const cut = wordsHeld === 0 ? text.length : (free.findLast((gap) => !splits(hidden, gap)) ?? 0);
    this.#pending = text.slice(cut);
    this.#heldChars = this.#pending.length;
    return masked(text.slice(0, cut), hidden);
  }
}

function splits(spans: readonly Span[], at: number): boolean {
  return spans.some(({ start, end }) => start < at && at < end);
}

function masked(text: string, hidden: readonly Span[]): string {
  let [shown, from] = ['', 0];
  for (const { start, end } of hidden.filter((span) => span.start < text.length)) {
    shown += text.slice(from, start) + WITHHELD;
    from = Math.max(from, end);
  }
  return shown + text.slice(from);
}
