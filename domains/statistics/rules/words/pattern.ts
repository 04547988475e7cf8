import type { Kind, Mention } from './mention.ts';

export interface Match {
  /** The positions of the first mention matched, and of the one after the last. */
  start: number;
  end: number;
  /** The mentions that a named group took. */
  part(name: string): Mention[];
}

/**
 * A regular expression whose letters are kinds of mention: `count (by (?<key> column))?`.
 * Spaces mean nothing.
 */
export interface Pattern {
  /** Matches all of the mentions, so that none is dropped. */
  whole(mentions: readonly Mention[]): Match | undefined;
  at(mentions: readonly Mention[], start: number): Match | undefined;
  find(mentions: readonly Mention[]): Match | undefined;
}

type Compiled = Record<'whole' | 'sticky' | 'anywhere', RegExp>;

/** Words that hold a sentence together, and ask for nothing by themselves. */
export const GLUE: readonly Kind[] = [
  'is',
  'in',
  'of',
  'from',
  'to',
  'between',
  'with',
  'which',
  'rows',
  'comma',
];

const PRIVATE_USE = 0xe000;
const letters = new Map<string, string>();

function letterFor(kind: string): string {
  if (!letters.has(kind)) letters.set(kind, String.fromCharCode(PRIVATE_USE + letters.size));
  return letters.get(kind)!;
}

/** A pattern that passes over the kinds in `skipped` wherever it does not ask for them. */
export function pattern(template: string, skipped: readonly Kind[] = []): Pattern {
  // A question meets few of the patterns, so each is compiled on first use.
  let compiled: Compiled | undefined;
  const expressions = (): Compiled => (compiled ??= compile(template, skipped));
  const mayCover = ({ kind }: Mention): boolean => template.includes(kind) || skipped.includes(kind);
  const hasWildcard = /[.^]/.test(template);
  return {
    whole: (mentions) =>
      hasWildcard || mentions.every(mayCover) ? run(expressions().whole, mentions, 0) : undefined,
    at: (mentions, start) => run(expressions().sticky, mentions, start),
    find: (mentions) => run(expressions().anywhere, mentions, 0),
  };
}

function compile(template: string, skipped: readonly Kind[]): Compiled {
  // A kind never skips itself: a list could then match in exponentially many ways.
  const skip = (but?: string): string =>
    `[${skipped
      .filter((kind) => kind !== but)
      .map(letterFor)
      .join('')}]*`;
  const source = template
    .replace(/\(\?<\w+>|[a-z]+/g, (word) =>
      word.startsWith('(') ? word : `(?:${skip(word)}${letterFor(word)})`,
    )
    .replace(/\s+/g, '');
  return {
    whole: new RegExp(`(?:${source})${skip()}$`, 'dy'),
    sticky: new RegExp(source, 'dy'),
    anywhere: new RegExp(source, 'd'),
  };
}

/** A pattern for what a question asks, once its conditions are taken out. */
export function sentence(template: string): Pattern {
  return pattern(template, [...GLUE, 'show']);
}

function run(expression: RegExp, mentions: readonly Mention[], start: number): Match | undefined {
  expression.lastIndex = start;
  const found = expression.exec(mentions.map(({ kind }) => letterFor(kind)).join(''));
  if (!found) return undefined;
  return {
    start: found.index,
    end: found.index + found[0].length,
    part: (name) => mentions.slice(...(found.indices?.groups?.[name] ?? [0, 0])),
  };
}

/** The first of the patterns that matches all of the mentions. */
export function firstMatch(patterns: readonly Pattern[], mentions: readonly Mention[]): Match | undefined {
  return patterns.map((each) => each.whole(mentions)).find(Boolean);
}
