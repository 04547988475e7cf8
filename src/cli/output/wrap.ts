import { createRequire } from 'node:module';
import type * as StringWidth from 'string-width';
import type * as WrapAnsi from 'wrap-ansi';

const MAX_PROSE_WIDTH = 100;
const MIN_WIDTH = 10;

/** ASCII, and the letters and signs of statistics, which take one column each. */
const NARROW = /^[ -~²³±×α-ω–—−─]*$/;

// Loaded on first use: they start ICU's segmenter, which most output has no need of.
let stringWidth: typeof StringWidth | undefined;
let wrapAnsi: typeof WrapAnsi | undefined;

export function widthOf(text: string): number {
  if (NARROW.test(text)) return text.length;
  stringWidth ??= createRequire(import.meta.url)('string-width') as typeof StringWidth;
  return stringWidth.default(text);
}

/** The line, broken at spaces if it is wider than `columns`. */
export function fit(line: string, columns: number): string {
  if (widthOf(line) <= columns) return line;
  wrapAnsi ??= createRequire(import.meta.url)('wrap-ansi') as typeof WrapAnsi;
  return wrapAnsi.default(line, columns);
}

/** Breaks lines only at spaces, so that no number is ever split. */
export function wrap(text: string, width: number): string {
  if (width === Infinity) return text;
  const columns = Math.max(MIN_WIDTH, Math.min(width, MAX_PROSE_WIDTH));
  return text
    .split('\n')
    .map((line) => fit(line, columns))
    .join('\n');
}

/** Puts `marker` before the first line, and lines up the others under its text. */
export function hang(marker: string, text: string): string {
  return marker + text.replace(/\n(?=.)/g, `\n${' '.repeat(widthOf(marker))}`);
}

export function wrapAfter(marker: string, text: string, width: number): string {
  return hang(
    marker,
    wrap(text, Math.min(width, width === Infinity ? width : MAX_PROSE_WIDTH) - widthOf(marker)),
  );
}

export function pad(text: string, width: number, side: 'left' | 'right' = 'left'): string {
  const gap = ' '.repeat(Math.max(0, width - widthOf(text)));
  return side === 'left' ? text + gap : gap + text;
}

export function widest(texts: readonly string[]): number {
  return texts.reduce((most, text) => Math.max(most, widthOf(text)), 0);
}

/** Terms in one column, with what is said of each beside it. */
export function definitions(pairs: readonly (readonly [string, string])[], width: number): string {
  const column = widest(pairs.map(([term]) => term));
  return pairs.map(([term, text]) => wrapAfter(`  ${pad(term, column)}  `, text, width).trimEnd()).join('\n');
}
