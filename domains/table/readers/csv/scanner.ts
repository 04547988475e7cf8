import type { Buffer } from 'node:buffer';
import type { LineRange } from './csv-options.ts';
import { resized } from './resized.ts';

export interface Source {
  utf8: Buffer;
  /** One ASCII character, or '' for none. */
  delimiter: string;
  quote: string;
  skipLines: readonly LineRange[];
}

export type QuoteFault = 'unclosed_quote' | 'text_after_quote';

const LF = 0x0a;
const CR = 0x0d;
const SPACE = 0x20;
const NO_BYTE = -1;
const EACH_BYTE = 0x01010101;
const HIGH_BITS = 0x80808080 | 0;

/**
 * Walks the records of delimited text without allocating. After `next`, field `i` is the bytes from
 * `starts[i]` to `ends[i]`. They keep their enclosing quotes only if they need `unescape`.
 */
export class Scanner {
  starts = new Uint32Array(64);
  ends = new Uint32Array(64);
  count = 0;
  /** Where the current record begins. */
  offset = 0;
  line = 0;
  fault: QuoteFault | undefined;

  private readonly source: Source;
  private readonly view: DataView;
  private readonly delimiter: number;
  private readonly quote: number;
  private position = 0;
  private nextLine = 1;
  private skips: LineRange[];

  constructor(source: Source) {
    this.source = source;
    this.view = viewOf(source);
    this.delimiter = source.delimiter ? source.delimiter.charCodeAt(0) : NO_BYTE;
    this.quote = source.quote ? source.quote.charCodeAt(0) : NO_BYTE;
    this.skips = source.skipLines.toSorted((a, b) => b[0] - a[0]);
  }

  /** Reads the record at an `offset` seen before. Lines mean nothing afterwards. */
  readAt(offset: number): void {
    this.position = offset;
    this.readRecord();
  }

  next(): boolean {
    if (this.skips.length > 0) this.passSkippedLines();
    if (this.position >= this.source.utf8.length) return false;
    this.readRecord();
    return true;
  }

  isBlank(): boolean {
    return this.isBlankFrom(0);
  }

  isBlankFrom(first: number): boolean {
    const bytes = this.source.utf8;
    for (let field = first; field < this.count; field++) {
      for (let at = this.starts[field]!; at < this.ends[field]!; at++) if (bytes[at]! > SPACE) return false;
    }
    return true;
  }

  text(field: number): string {
    return unescape(
      this.source.utf8.toString('utf8', this.starts[field], this.ends[field]),
      this.source.quote,
    );
  }

  /** The record's fields, trimmed. */
  cells(): string[] {
    return Array.from({ length: this.count }, (_, field) => this.text(field).trim());
  }

  private readRecord(): void {
    const { delimiter, quote } = this;
    const bytes = this.source.utf8;
    const length = bytes.length;
    let at = (this.offset = this.position);
    let field = 0;
    this.line = this.nextLine;
    this.fault = undefined;
    for (; ; at++) {
      if (field === this.starts.length) this.grow();
      while (at < length && bytes[at] === SPACE) at++;
      if (at < length && bytes[at] === quote) at = this.readQuoted(at, field);
      else {
        this.starts[field] = at;
        this.ends[field] = at = this.endOfUnquoted(at);
      }
      field++;
      if (at >= length || bytes[at] !== delimiter) break;
    }
    const endsInSpaces = delimiter === SPACE && field > 1 && this.starts[field - 1] === at;
    this.count = endsInSpaces ? field - 1 : field;
    this.passLineEnd(at);
  }

  private endOfUnquoted(at: number): number {
    const { view, delimiter } = this;
    const lastWord = this.source.utf8.length - 4;
    // Four bytes at a time: the lowest bit of `found` marks the first delimiter or control character.
    while (at <= lastWord) {
      const word = view.getInt32(at, true);
      const unlike = word ^ Math.imul(delimiter, EACH_BYTE);
      const found = (((unlike - EACH_BYTE) & ~unlike) | ((word - (CR + 1) * EACH_BYTE) & ~word)) & HIGH_BITS;
      if (found === 0) at += 4;
      else {
        at += (31 - Math.clz32(found & -found)) >> 3;
        const byte = view.getUint8(at);
        if (byte === delimiter || byte === LF || byte === CR) return at;
        at++;
      }
    }
    while (!this.endsField(at)) at++;
    return at;
  }

  /** Returns where the field ends. A faulty one is read as far as makes sense, so that the scan goes on. */
  private readQuoted(open: number, field: number): number {
    const bytes = this.source.utf8;
    let kept = 0;
    let lines = 0;
    let close = open + 1;
    for (; close < bytes.length; close++) {
      const byte = bytes[close];
      if (byte === this.quote) {
        if (bytes[close + 1] !== byte) break;
        kept = 1;
        close++;
      } else if (byte === LF || (byte === CR && bytes[close + 1] !== LF)) lines++;
    }
    if (close >= bytes.length) return this.readFaulty(open, field, 'unclosed_quote');

    let end = close + 1;
    while (!this.endsField(end) && bytes[end]! <= SPACE) end++;
    // A quote that opens a field on a later line was taken for this one's end.
    if (!this.endsField(end))
      return this.readFaulty(open, field, lines ? 'unclosed_quote' : 'text_after_quote');
    this.starts[field] = open + 1 - kept;
    this.ends[field] = close + kept;
    this.nextLine += lines;
    return end;
  }

  private readFaulty(open: number, field: number, fault: QuoteFault): number {
    const end = this.endOfUnquoted(open);
    this.fault ??= fault;
    this.starts[field] = open + 1;
    this.ends[field] = end;
    return end;
  }

  private endsField(at: number): boolean {
    const bytes = this.source.utf8;
    if (at >= bytes.length) return true;
    const byte = bytes[at];
    return byte === this.delimiter || byte === LF || byte === CR;
  }

  private passLineEnd(at: number): void {
    const bytes = this.source.utf8;
    this.position = at + (at + 1 < bytes.length && bytes[at] === CR && bytes[at + 1] === LF ? 2 : 1);
    this.nextLine++;
  }

  private passSkippedLines(): void {
    const bytes = this.source.utf8;
    for (let range; (range = this.skips.at(-1)) && range[0] <= this.nextLine; this.skips.pop()) {
      while (this.nextLine <= range[1] && this.position < bytes.length) {
        let at = this.position;
        while (at < bytes.length && bytes[at] !== LF && bytes[at] !== CR) at++;
        this.passLineEnd(at);
      }
    }
  }

  private grow(): void {
    this.starts = resized(this.starts, 2 * this.starts.length);
    this.ends = resized(this.ends, 2 * this.ends.length);
  }
}

export function unescape(field: string, quote: string): string {
  return quote && field.startsWith(quote) ? field.slice(1, -1).replaceAll(quote + quote, quote) : field;
}

export function viewOf({ utf8 }: Source): DataView {
  return new DataView(utf8.buffer, utf8.byteOffset, utf8.length);
}
