import { Buffer, isAscii } from 'node:buffer';
import { recode, type Texts } from '../cells/cells.ts';
import { resized } from './resized.ts';
import { unescape, viewOf, type Source } from './scanner.ts';

const GOLDEN_RATIO = 0x9e3779b1 | 0;
/** Entries are decoded this many at a time. */
const BATCH = 1024;
/** Beyond this length, a call to decode an entry costs less than copying it. */
const SHORT_BYTES = 64;

/** Codes a column's cells by their bytes, so that each distinct one is decoded once. */
export class TextCollector {
  private readonly bytes: Buffer;
  private readonly view: DataView;
  private readonly quote: string;
  private codes: Int32Array;
  /** Each entry's start and end. */
  private entries = new Uint32Array(8);
  private size = 0;
  /** Open addressing: a code plus one, or 0 if free, and beside it the entry's hash. */
  private slots = new Int32Array(16);

  constructor(source: Source, rowCount: number) {
    this.bytes = source.utf8;
    this.view = viewOf(source);
    this.quote = source.quote;
    this.codes = new Int32Array(rowCount);
  }

  resize(rowCount: number): void {
    this.codes = resized(this.codes, rowCount);
  }

  add(row: number, start: number, end: number): void {
    this.codes[row] = start === end ? -1 : this.codeOf(start, end);
  }

  finish(): Texts {
    const dictionary = new Array<string>(this.size);
    for (let first = 0; first < this.size; first += BATCH) {
      const bounds = this.entries.subarray(2 * first, 2 * Math.min(this.size, first + BATCH));
      const texts = decodeShortAscii(this.bytes, bounds);
      for (let at = 0; at < bounds.length; at += 2)
        dictionary[first + at / 2] =
          texts?.[at / 2] ?? this.bytes.toString('utf8', bounds[at], bounds[at + 1]);
    }
    return recode({ codes: this.codes, dictionary }, (field) => unescape(field, this.quote));
  }

  private codeOf(start: number, end: number): number {
    const { view, slots } = this;
    let hash = end - start;
    let at = start;
    for (; at + 4 <= end; at += 4) hash = mix(hash ^ view.getInt32(at, true));
    for (; at < end; at++) hash = mix(hash ^ view.getUint8(at));
    hash &= 0x3fffffff;
    const mask = slots.length - 2;
    for (let slot = hash & mask; ; slot = (slot + 2) & mask) {
      const code = slots[slot]! - 1;
      if (code < 0) return this.insert(slot, start, end, hash);
      if (slots[slot + 1] === hash && this.holds(code, start, end)) return code;
    }
  }

  private holds(code: number, start: number, end: number): boolean {
    const { view, entries } = this;
    let other = entries[2 * code]!;
    if (entries[2 * code + 1]! - other !== end - start) return false;
    let at = start;
    for (; at + 4 <= end; at += 4, other += 4)
      if (view.getInt32(at, true) !== view.getInt32(other, true)) return false;
    for (; at < end; at++, other++) if (view.getUint8(at) !== view.getUint8(other)) return false;
    return true;
  }

  private insert(slot: number, start: number, end: number, hash: number): number {
    const code = this.size++;
    if (2 * code === this.entries.length) this.entries = resized(this.entries, 4 * code);
    this.entries[2 * code] = start;
    this.entries[2 * code + 1] = end;
    this.slots[slot] = code + 1;
    this.slots[slot + 1] = hash;
    if (this.size * 4 > this.slots.length) this.rehash();
    return code;
  }

  private rehash(): void {
    const old = this.slots;
    const slots = (this.slots = new Int32Array(old.length * 2));
    const mask = slots.length - 2;
    for (let from = 0; from < old.length; from += 2) {
      if (old[from] === 0) continue;
      let slot = old[from + 1]! & mask;
      while (slots[slot] !== 0) slot = (slot + 2) & mask;
      slots[slot] = old[from]!;
      slots[slot + 1] = old[from + 1]!;
    }
  }
}

/** Decodes many entries with one call, since a call for each is most of the cost of a column of ids. */
function decodeShortAscii(bytes: Buffer, bounds: Uint32Array): string[] | undefined {
  const joined = Buffer.allocUnsafe((bounds.length / 2) * SHORT_BYTES);
  let length = 0;
  for (let entry = 0; entry < bounds.length; entry += 2) {
    const end = bounds[entry + 1]!;
    if (length + end - bounds[entry]! > joined.length) return undefined;
    for (let at = bounds[entry]!; at < end; at++) joined[length++] = bytes[at]!;
  }
  if (!isAscii(joined.subarray(0, length))) return undefined;
  const text = joined.toString('latin1', 0, length);
  const texts: string[] = [];
  for (let entry = 0, at = 0; entry < bounds.length; entry += 2)
    texts.push(text.slice(at, (at += bounds[entry + 1]! - bounds[entry]!)));
  return texts;
}

function mix(hash: number): number {
  const product = Math.imul(hash, GOLDEN_RATIO);
  return product ^ (product >>> 15);
}
