import { matchesOf } from './matches.ts';
import type { Span } from './references.ts';

/** A word, a number or a mark that no name reaches across. */
export interface Word extends Span {
  text: string;
  stem: string;
}

/** A run of words that spells one or more names. `from` and `to` count words. */
export interface Mention extends Span {
  from: number;
  to: number;
  names: readonly string[];
}

const WORD = /\p{N}+(?:[.,]\p{N}+)*|\p{L}+|[,;|\ufffc]|(?<!\bvs)[.!?](?=\s)|\n(?!\p{L})/gu;
const MAX_NAME_WORDS = 24;

export function wordsOf(prose: string): Word[] {
  return matchesOf(WORD, prose).map(({ 0: text, index }) => ({
    text,
    stem: stemOf(text),
    start: index,
    end: index + text.length,
  }));
}

/** Folds case and English plurals. */
export function stemOf(word: string): string {
  const lower = word.toLowerCase();
  if (lower.length < 4) return lower;
  return lower
    .replace(/ies?$/, 'y')
    .replace(/(ss|x|ch|sh)es$/, '$1')
    .replace(/([^s])s$/, '$1');
}

interface Node {
  next: Map<string, Node>;
  names: string[];
}

/** Finds names in prose whatever their case, number and punctuation: "Body mass" is `body_mass`. */
export class NameIndex {
  readonly #root: Node = { next: new Map(), names: [] };

  add(name: string, spelling: string): void {
    const words = wordsOf(spelling);
    if (words.length === 0 || words.length > MAX_NAME_WORDS) return;
    let node = this.#root;
    for (const { stem } of words) {
      if (!node.next.has(stem)) node.next.set(stem, { next: new Map(), names: [] });
      node = node.next.get(stem)!;
    }
    if (!node.names.includes(name)) node.names.push(name);
  }

  /** From left to right, the longest name winning. */
  find(words: readonly Word[]): Mention[] {
    const mentions: Mention[] = [];
    for (let from = 0; from < words.length;) {
      const mention = this.#longestAt(words, from);
      if (mention) mentions.push(mention);
      from = mention?.to ?? from + 1;
    }
    return mentions;
  }

  #longestAt(words: readonly Word[], from: number): Mention | undefined {
    let longest: Mention | undefined;
    let node: Node | undefined = this.#root;
    for (let at = from; at < words.length && (node = node.next.get(words[at]!.stem)); at++) {
      if (node.names.length === 0) continue;
      longest = { from, to: at + 1, start: words[from]!.start, end: words[at]!.end, names: node.names };
    }
    return longest;
  }
}
