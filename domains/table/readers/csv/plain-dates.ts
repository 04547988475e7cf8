import type { Buffer } from 'node:buffer';
import type { Values } from '../cells/cells.ts';
import { startOfDay } from '../cells/date-text.ts';
import { isPlainlyMissing } from '../cells/missing.ts';
import { resized } from './resized.ts';

const SPACE = 0x20;
const MINUS = 0x2d;
const POINT = 0x2e;
const ZERO = 0x30;
const COLON = 0x3a;
const T = 0x54;
const Z = 0x5a;
const DATE_LENGTH = 'YYYY-MM-DD'.length;

/** Takes a column of ISO dates with no offset straight from the bytes, since timestamps seldom repeat. */
export class PlainDateCollector {
  private readonly bytes: Buffer;
  private values: Float64Array;
  private hasDate = false;
  failed = false;

  constructor(bytes: Buffer, rowCount: number) {
    this.bytes = bytes;
    this.values = new Float64Array(rowCount);
  }

  resize(rowCount: number): void {
    this.values = resized(this.values, rowCount);
  }

  add(row: number, start: number, end: number): void {
    if (this.failed) return;
    const instant = end - start < DATE_LENGTH ? NaN : this.day(start) + this.time(start + DATE_LENGTH, end);
    this.values[row] = instant;
    if (!Number.isNaN(instant)) this.hasDate = true;
    else this.failed = start < end && !isPlainlyMissing(this.bytes.toString('latin1', start, end));
  }

  finish(): Values | undefined {
    return this.failed || !this.hasDate ? undefined : { type: 'date', values: this.values };
  }

  private day(at: number): number {
    if (this.bytes[at + 4] !== MINUS || this.bytes[at + 7] !== MINUS) return NaN;
    const year = this.digits(at, 4);
    const month = this.digits(at + 5, 2);
    const day = this.digits(at + 8, 2);
    return year < 0 || month < 0 ? NaN : startOfDay(year, month, day);
  }

  /** Nothing, or `THH:MM:SS`, then perhaps milliseconds and a `Z`. */
  private time(at: number, end: number): number {
    const { bytes } = this;
    if (at === end) return 0;
    const length = end - at - (bytes[end - 1] === Z ? 1 : 0);
    if (length !== 9 && (length !== 13 || bytes[at + 9] !== POINT)) return NaN;
    if ((bytes[at] !== T && bytes[at] !== SPACE) || bytes[at + 3] !== COLON || bytes[at + 6] !== COLON)
      return NaN;
    const [hour, minute, second] = [this.digits(at + 1, 2), this.digits(at + 4, 2), this.digits(at + 7, 2)];
    const millisecond = length === 9 ? 0 : this.digits(at + 10, 3);
    if (Math.min(hour, minute, second, millisecond) < 0 || hour > 23 || minute > 59 || second > 59)
      return NaN;
    return ((hour * 60 + minute) * 60 + second) * 1000 + millisecond;
  }

  /** -1 if they are not all digits. */
  private digits(start: number, count: number): number {
    let value = 0;
    for (let at = start; at < start + count; at++) {
      const digit = this.bytes[at]! - ZERO;
      if (digit < 0 || digit > 9) return -1;
      value = value * 10 + digit;
    }
    return value;
  }
}
