import { Buffer, isAscii } from 'node:buffer';
import { recode, type Texts } from '../cells/cells.ts';
import { resized } from './resized.ts';
import { unescape, viewOf, type Source } from './scanner.ts';

const GOLDEN_RATIO = 0x9e3779b1 | 0;
/** Entries are decoded this many at a time. */
const BATCH = 1024;
const MAX_BATCH_BYTES = 1 << 20;

/** Codes a column's cells by their bytes, so that each distinct one is decoded once. */
export class TextCollector {
  private readonly view: DataView;
  private readonly quote: string;
  private codes: Int32Array;
  /** The entries' bytes, end to end. Comparing with where each lies in the file would miss the CPU's cache. */
  private entries = new DataView(new ArrayBuffer(64));
  /** Where each entry starts, and so where the one before it ends. */
  private starts = new Uint32Array(8);
  private size = 0;
  /** Open addressing: a code plus one, or 0 if free, and beside it the entry's hash. */
  private slots = new Int32Array(16);

  constructor(source: Source, rowCount: number) {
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
    const { size, starts } = this;
    const bytes = Buffer.from(this.entries.buffer);
    for (let first = 0; first < size; first += BATCH) {
      const end = Math.min(size, first + BATCH);
      const base = starts[first]!;
      // One call for many entries, since a call for each is most of the cost of a column of ids.
      const batch = bytes.subarray(base, starts[end]);
      const joined = batch.length <= MAX_BATCH_BYTES && isAscii(batch) ? batch.toString('latin1') : undefined;
      for (let code = first; code < end; code++)
        dictionary[code] =
          joined?.slice(starts[code]! - base, starts[code + 1]! - base) ??
          bytes.toString('utf8', starts[code], starts[code + 1]);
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
    const { view, entries, starts } = this;
    let other = starts[code]!;
    if (starts[code + 1]! - other !== end - start) return false;
    let at = start;
    for (; at + 4 <= end; at += 4, other += 4)
      if (view.getInt32(at, true) !== entries.getInt32(other, true)) return false;
    for (; at < end; at++, other++) if (view.getUint8(at) !== entries.getUint8(other)) return false;
    return true;
  }

  private insert(slot: number, start: number, end: number, hash: number): number {
    const code = this.size++;
    this.keep(code, start, end);
    this.slots[slot] = code + 1;
    this.slots[slot + 1] = hash;
    if (this.size * 4 > this.slots.length) this.rehash();
    return code;
  }

  private keep(code: number, start: number, end: number): void {
    if (code + 1 === this.starts.length) this.starts = resized(this.starts, 2 * this.starts.length);
    let to = this.starts[code]!;
    const needed = to + end - start;
    if (needed > this.entries.byteLength) {
      const larger = new Uint8Array(Math.min(2 * needed, this.view.byteLength));
      larger.set(new Uint8Array(this.entries.buffer, 0, to));
      this.entries = new DataView(larger.buffer);
    }
    const { view, entries } = this;
    let at = start;
    for (; at + 4 <= end; at += 4, to += 4) entries.setInt32(to, view.getInt32(at, true), true);
    for (; at < end; at++, to++) entries.setUint8(to, view.getUint8(at));
    this.starts[code + 1] = needed;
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

function mix(hash: number): number {
  const product = Math.imul(hash, GOLDEN_RATIO);
  return product ^ (product >>> 15);
}
